package sensors

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"
)

const (
	// mostWatts lies above the power of any one package. It tells a counter that wrapped from one that was reset.
	mostWatts = 2000
	// longestAverage is the most milliseconds over which a power meter may average, and still follow a section.
	longestAverage = 2000
)

// meter adds up the energy of a counter of microjoules, or of a gauge of microwatts.
type meter struct {
	*gauge
	ofPower bool
	// wrap is where the counter starts again, or 0 if it does not.
	wrap int64

	last                 int64
	seconds, microjoules float64
	started, broken      bool
}

// read returns the joules since the first reading.
func (m *meter) read(seconds float64) (joules float64, ok bool) {
	value, ok := m.gauge.read()
	if !ok || m.broken || value < 0 {
		return 0, false
	}
	switch elapsed := seconds - m.seconds; {
	case !m.started:
	case m.ofPower:
		m.microjoules += elapsed * (float64(m.last) + float64(value)) / 2
	case value >= m.last:
		m.microjoules += float64(value - m.last)
	default:
		gain := float64(m.wrap-m.last) + float64(value)
		if m.broken = m.wrap < m.last || gain > 1e6*mostWatts*(elapsed+1); m.broken {
			return 0, false
		}
		m.microjoules += gain
	}
	m.last, m.seconds, m.started = value, seconds, true
	return m.microjoules / 1e6, true
}

// meters returns those of the first source that can be read whole and what they cover, or else why there are none.
func (t *tree) meters(chips map[string][]string) (meters []*meter, covers, why string) {
	for _, source := range []meterSource{t.rapl(), t.amdEnergy(chips), t.powerMeter(chips)} {
		meters = nil
		for _, channel := range source.channels {
			g, err := t.gauge(channel.file, 10)
			if errors.Is(err, fs.ErrPermission) {
				source.flaw = "only root may read " + source.name
			} else if err != nil {
				source.flaw = source.name + " cannot be read"
			}
			meters = append(meters, &meter{gauge: g, ofPower: source.ofPower, wrap: channel.wrap})
		}
		if meters != nil && source.flaw == "" {
			return meters, source.covers, ""
		}
		why = cmp.Or(why, source.flaw)
	}
	return nil, "", cmp.Or(why, "no RAPL counter or power meter")
}

// meterSource is channels that add up without counting anything twice.
type meterSource struct {
	name, covers string
	channels     []channel
	ofPower      bool
	// flaw says why they are of no use.
	flaw string
}

type channel struct {
	file string
	wrap int64
}

// rapl leaves out the zones core and uncore, which are parts of a package, psys, which contains the
// packages, and intel-rapl-mmio, which repeats them. DRAM is listed under its package, but is no part of it.
func (t *tree) rapl() meterSource {
	source, packages := meterSource{name: "RAPL's energy_uj", covers: "the CPU packages"}, 0
	for _, zone := range t.glob("class/powercap/intel-rapl:*") {
		switch name := t.text(zone + "/name"); {
		case strings.HasPrefix(name, "package-"):
			packages++
		case name == "dram":
			source.covers = "the CPU packages and DRAM"
		default:
			continue
		}
		source.channels = append(source.channels, channel{zone + "/energy_uj", t.number(zone + "/max_energy_range_uj")})
	}
	if packages == 0 {
		return meterSource{}
	}
	return source
}

func (t *tree) amdEnergy(chips map[string][]string) meterSource {
	source := meterSource{name: "amd_energy", covers: "the CPU packages"}
	for _, folder := range chips["amd_energy"] {
		for _, file := range t.labelled(folder, "energy", "Esocket") {
			source.channels = append(source.channels, channel{file: file})
		}
	}
	return source
}

func (t *tree) powerMeter(chips map[string][]string) meterSource {
	source := meterSource{name: "the ACPI power meter", covers: "what the ACPI power meter sees", ofPower: true}
	folders := chips["power_meter"]
	if len(folders) > 1 {
		source.flaw = "its ACPI power meters may overlap"
	} else if len(folders) == 1 {
		folder := folders[0]
		if t.glob(folder+"/power1_average") == nil {
			folder += "/device"
		}
		source.channels = []channel{{file: folder + "/power1_average"}}
		if t.number(folder+"/power1_average_interval") > longestAverage {
			source.flaw = "the ACPI power meter averages over more than 2 s"
		}
	}
	return source
}
