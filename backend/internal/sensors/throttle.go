package sensors

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// throttles is a set of reasons. Its bits are those of a Raspberry Pi's firmware.
type throttles uint8

const (
	underVoltage throttles = 1 << iota
	frequencyCap
	firmwareLimit
	temperatureLimit
)

func (t throttles) list() (all []shared.Throttle) {
	if t != firmwareLimit { // the firmware sets that bit along with its reason
		t &^= firmwareLimit
	}
	for bit, reason := range []shared.Throttle{shared.UnderVoltage, shared.FrequencyCap, shared.FirmwareLimit, shared.TemperatureLimit} {
		if t&(1<<bit) != 0 {
			all = append(all, reason)
		}
	}
	return all
}

// throttleSensor returns what has happened since it was last called, or made.
type throttleSensor func() throttles

func (t *tree) throttleSensors(chips map[string][]string, cpuFolders []string) (sensors []throttleSensor) {
	for _, name := range slices.Concat(t.glob("devices/platform/*firmware/get_throttled"), t.glob("devices/platform/soc*/*firmware/get_throttled")) {
		if g, err := t.gauge(name, 16); err == nil {
			return []throttleSensor{firmwareFlags(g)}
		}
	}
	for _, folder := range chips["rpi_volt"] {
		for _, g := range t.gauges(folder + "/in0_lcrit_alarm") {
			sensors = append(sensors, voltageAlarm(g))
		}
	}
	packages := map[string]bool{}
	for _, folder := range cpuFolders {
		counters := []string{folder + "/thermal_throttle/core_throttle_count"}
		if id := t.text(folder + "/topology/physical_package_id"); !packages[id] {
			// The count rises when throttling starts, and the time when it ends.
			counters = append(counters, folder+"/thermal_throttle/package_throttle_count", folder+"/thermal_throttle/package_throttle_total_time_ms")
			packages[id] = true
		}
		for _, g := range t.gauges(counters...) {
			sensors = append(sensors, thermalCounter(g))
		}
	}
	return sensors
}

// firmwareFlags has what holds now in its low bits, and from bit 16 on what has held at some time, perhaps before the run.
func firmwareFlags(g *gauge) throttleSensor {
	last, _ := g.read()
	return func() throttles {
		flags, ok := g.read()
		if !ok {
			return 0
		}
		fresh := flags &^ last
		last = flags
		return throttles((flags | fresh>>16) & 0xf)
	}
}

func voltageAlarm(g *gauge) throttleSensor {
	return func() throttles {
		if alarm, _ := g.read(); alarm > 0 {
			return underVoltage
		}
		return 0
	}
}

func thermalCounter(g *gauge) throttleSensor {
	last, known := g.read()
	return func() (found throttles) {
		if count, ok := g.read(); ok {
			if known && count > last {
				found = temperatureLimit
			}
			last, known = count, true
		}
		return found
	}
}
