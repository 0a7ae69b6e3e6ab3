package shared

import (
	"fmt"
	"slices"
	"strings"
)

// Sensors is what the machines of a run said about themselves. Its times are seconds since the
// ranks were started, on the clock of the run's owner.
type Sensors struct {
	// Step is the time that one value of a curve stands for.
	Step   float64 `json:"step,omitempty"`
	Curves []Curve `json:"curves,omitempty"`
	// Throttled holds the steps in which any host was throttled.
	Throttled []Period        `json:"throttled,omitempty"`
	Sections  []SensedSection `json:"sections,omitempty"`
	// Hosts has the first host of each machine that has any sensor, and Machines counts them with the others.
	Hosts    []SensedHost    `json:"hosts,omitempty"`
	Machines int             `json:"machines"`
	Missing  []MissingSensor `json:"missing,omitempty"`
}

// Quantity is what a sensor measures.
type Quantity string

// The quantities. Their curves are in GHz, °C and W, and throttling has none.
const (
	Clock       Quantity = "clock"
	Temperature Quantity = "temperature"
	Power       Quantity = "power"
	Throttling  Quantity = "throttling"
)

// Curve is one quantity over time: that of a host or, among many, their minimum, median or maximum.
type Curve struct {
	Quantity  Quantity `json:"quantity"`
	Host      string   `json:"host,omitempty"`
	Statistic string   `json:"statistic,omitempty"`
	Values    []Value  `json:"values"`
}

// Period is a stretch of a run.
type Period struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// SensedSection is what the sensors saw during a finished section.
type SensedSection struct {
	Name string `json:"name"`
	// Round counts from 1. Only a run with a duration has more than one.
	Round int `json:"round"`
	Period
	// Watts is the mean power of all machines together. It is 0 unless each was metered for long enough.
	Watts          float64    `json:"watts,omitempty"`
	Throttles      []Throttle `json:"throttles,omitempty"`
	ThrottledHosts int        `json:"throttledHosts,omitempty"`
}

// SensedHost sums up a machine over the whole run. A zero field was not measured.
type SensedHost struct {
	Name string `json:"name"`
	// GHz and Watts are means, and Celsius is the highest.
	GHz     float64 `json:"ghz,omitempty"`
	Celsius float64 `json:"celsius,omitempty"`
	Watts   float64 `json:"watts,omitempty"`
	Joules  float64 `json:"joules,omitempty"`
	// Covers says whose energy that is.
	Covers    string     `json:"covers,omitempty"`
	Throttles []Throttle `json:"throttles,omitempty"`
}

// MissingSensor says why so many machines, from Host on, do not give a quantity.
type MissingSensor struct {
	Quantity Quantity `json:"quantity"`
	Why      string   `json:"why"`
	Host     string   `json:"host"`
	Machines int      `json:"machines"`
}

// Throttle is a reason for which a CPU was held back.
type Throttle string

// The reasons. FirmwareLimit stands where the firmware names no other.
const (
	TemperatureLimit Throttle = "temperature limit"
	UnderVoltage     Throttle = "under-voltage"
	FrequencyCap     Throttle = "frequency cap"
	FirmwareLimit    Throttle = "firmware limit"
)

func (t Throttle) caveat() Caveat {
	what := map[Throttle]string{
		TemperatureLimit: "A CPU reached its temperature limit and slowed down",
		UnderVoltage:     "A host's supply voltage fell too low, which slows its CPU,",
		FrequencyCap:     "A host's firmware capped the CPU's clock",
		FirmwareLimit:    "A host's firmware slowed the CPU",
	}[t]
	return Caveat{Label: "throttled: " + string(t), About: what + " while this was measured."}
}

// ListThrottles joins reasons with commas.
func ListThrottles(all []Throttle) string {
	words := make([]string, len(all))
	for i, t := range all {
		words[i] = string(t)
	}
	return strings.Join(words, ", ")
}

// sense takes the latest state of the sensors, and puts their caveats on the scores of the round that is shown.
func (r *Result) sense(s *Sensors) {
	if r.Sensors = s; s == nil {
		return
	}
	for _, sensed := range s.Sections {
		section := r.Section(sensed.Name)
		if section == nil || sensed.Throttles == nil || sensed.Round != max(1, r.ShownRound) {
			continue
		}
		section.Figures = slices.Clone(section.Figures) // the section's event still holds the old ones
		for _, t := range sensed.Throttles {
			caveat := t.caveat()
			for i := range section.Figures {
				if f := &section.Figures[i]; f.Better != "" && !f.Value.IsZero() && !slices.Contains(f.Caveats, caveat) {
					f.Caveats = append(slices.Clip(f.Caveats), caveat)
				}
			}
		}
	}
}

// ThrottledHosts returns a sentence that names the hosts that were throttled, or "". The sensors may be nil.
func (s *Sensors) ThrottledHosts() string {
	if s == nil {
		return ""
	}
	const most = 12
	var hosts []string
	for _, h := range s.Hosts {
		if len(h.Throttles) > 0 {
			hosts = append(hosts, fmt.Sprintf("%s (%s)", h.Name, ListThrottles(h.Throttles)))
		}
	}
	if len(hosts) > most {
		hosts = append(hosts[:most:most], fmt.Sprintf("and %d more", len(hosts)-most))
	}
	return known(hosts != nil, "Throttled during the run: %s.", strings.Join(hosts, ", "))
}

// Gaps returns a sentence that says what is missing and why, or "".
func (s *Sensors) Gaps() string {
	var parts []string
	for _, m := range s.Missing {
		where := known(m.Machines < s.Machines, " on %s", m.Host+known(m.Machines > 1, " and %d more", m.Machines-1))
		parts = append(parts, fmt.Sprintf("%s%s (%s)", m.Quantity, where, m.Why))
	}
	return known(parts != nil, "Missing: %s.", strings.Join(parts, "; "))
}
