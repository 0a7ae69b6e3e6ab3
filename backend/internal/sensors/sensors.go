// Package sensors reads a machine's clock, temperature, throttling and energy from Linux's sysfs,
// and turns the readings of all machines of a run into its record.
package sensors

import (
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// mostClocks bounds the CPUs whose clock is read, as some kernels interrupt a CPU to ask it.
const mostClocks = 16

// Inventory says what a machine's sensors give.
type Inventory struct {
	// Missing says why each quantity is not given.
	Missing map[shared.Quantity]string `json:"missing,omitempty"`
	// Covers says whose energy is measured.
	Covers string `json:"covers,omitempty"`
}

var quantities = []shared.Quantity{shared.Clock, shared.Temperature, shared.Throttling, shared.Power}

// Empty reports whether there is nothing to read.
func (i *Inventory) Empty() bool { return len(i.Missing) == len(quantities) }

// Reading is one look at a machine's sensors. A zero clock or temperature could not be read.
type Reading struct {
	// Seconds is the time since the sensors were opened, and Joules the energy since then if Metered is set.
	Seconds float64 `json:"s"`
	Joules  float64 `json:"j,omitempty"`
	Metered bool    `json:"m,omitempty"`
	GHz     float64 `json:"ghz,omitempty"`
	Celsius float64 `json:"c,omitempty"`
	// Throttles holds what has held the CPUs back since the last reading.
	Throttles throttles `json:"t,omitempty"`
	// Mark is set on a reading that was asked for by [Record.Mark].
	Mark int `json:"mark,omitempty"`
}

// Set is the open sensors of a machine.
type Set struct {
	Inventory
	tree                 tree
	opened               time.Time
	clocks, thermometers []*gauge
	throttling           []throttleSensor
	meters               []*meter
}

// Open finds the sensors in a sysfs that concern some logical CPUs, or all if none is given.
func Open(sysfs fs.FS, cpus []int, now time.Time) *Set {
	s := &Set{Inventory: Inventory{Missing: map[shared.Quantity]string{}}, tree: tree{FS: sysfs}, opened: now}
	chips, folders := s.tree.chips(), s.tree.cpuFolders(cpus)
	for i := range min(len(folders), mostClocks) {
		s.clocks = append(s.clocks, s.tree.gauges(folders[i*len(folders)/min(len(folders), mostClocks)]+"/cpufreq/scaling_cur_freq")...)
	}
	if s.clocks == nil {
		s.Missing[shared.Clock] = "no cpufreq"
	}
	if s.thermometers = s.tree.thermometers(chips); s.thermometers == nil {
		s.Missing[shared.Temperature] = "no CPU sensor in hwmon or the thermal zones"
	}
	if s.throttling = s.tree.throttleSensors(chips, folders); s.throttling == nil {
		s.Missing[shared.Throttling] = "neither Intel's counters nor a Raspberry Pi's flags"
	}
	var why string
	if s.meters, s.Covers, why = s.tree.meters(chips); s.meters == nil {
		s.Missing[shared.Power] = why
	}
	return s
}

// Close closes the sensors' files.
func (s *Set) Close() {
	for _, file := range s.tree.files {
		_ = file.Close()
	}
}

// Read reads all sensors. It allocates nothing.
func (s *Set) Read(now time.Time) Reading {
	r := Reading{Seconds: now.Sub(s.opened).Seconds(), Metered: s.meters != nil}
	for _, m := range s.meters {
		joules, ok := m.read(r.Seconds)
		r.Joules, r.Metered = r.Joules+joules, r.Metered && ok
	}
	var kHz, clocks int64
	for _, g := range s.clocks {
		if value, ok := g.read(); ok && value > 0 {
			kHz, clocks = kHz+value, clocks+1
		}
	}
	r.GHz = float64(kHz) / float64(max(clocks, 1)) / 1e6
	for _, g := range s.thermometers {
		const hottest = 200_000 // beyond it lie drivers' codes for a fault
		if milli, ok := g.read(); ok && milli < hottest {
			r.Celsius = max(r.Celsius, float64(milli)/1000)
		}
	}
	for _, sensor := range s.throttling {
		r.Throttles |= sensor()
	}
	return r
}

func (t *tree) cpuFolders(cpus []int) (folders []string) {
	const prefix = "devices/system/cpu/cpu"
	if len(cpus) == 0 {
		return t.glob(prefix + "[0-9]*")
	}
	for _, cpu := range slices.Compact(slices.Sorted(slices.Values(cpus))) {
		folders = append(folders, prefix+strconv.Itoa(cpu))
	}
	return folders
}

// thermometers returns those of the CPU packages. Disks, boards and graphics cards have some too.
func (t *tree) thermometers(chips map[string][]string) []*gauge {
	var inputs []string
	// A package's sensor gives its hottest core. AMD's Tctl may have an offset, and then there is a Tdie.
	preferred := map[string]string{"coretemp": "Package", "k10temp": "Tdie", "zenpower": "Tdie", "cpu_thermal": ""}
	for _, name := range slices.Sorted(maps.Keys(preferred)) {
		for _, folder := range chips[name] {
			found := t.labelled(folder, "temp", preferred[name])
			if found == nil && name == "coretemp" {
				found = t.labelled(folder, "temp", "Core")
			}
			if found == nil {
				found = []string{folder + "/temp1_input"}
			}
			inputs = append(inputs, found...)
		}
	}
	if found := t.gauges(inputs...); found != nil {
		return found
	}
	inputs = nil
	for _, zone := range t.glob("class/thermal/thermal_zone*") {
		kind := strings.ToLower(t.text(zone + "/type"))
		if slices.ContainsFunc([]string{"cpu", "soc", "x86_pkg"}, func(prefix string) bool { return strings.HasPrefix(kind, prefix) }) {
			inputs = append(inputs, zone+"/temp")
		}
	}
	return t.gauges(inputs...)
}
