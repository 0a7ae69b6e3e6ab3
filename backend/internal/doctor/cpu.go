package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	cpuFolder = "sys/devices/system/cpu"
	// otherLoad is the CPUs' worth of other work that would show in a run, where all ranks wait for the slowest.
	otherLoad = 0.5
)

// ticks returns how long the CPUs in use have been busy, and how long they have been counted.
func (p patient) ticks() (busy, all float64) {
	const idle, waiting, guest = 3, 4, 8 // the time of guests is in that of users already
	for line := range strings.Lines(p.text("proc/stat")) {
		name, counters, _ := strings.Cut(line, " ")
		if cpu, err := strconv.Atoi(strings.TrimPrefix(name, "cpu")); err != nil || !slices.Contains(p.CPUs, cpu) {
			continue
		}
		words := strings.Fields(counters)
		for i, word := range words[:min(guest, len(words))] {
			n, _ := amount(word)
			if all += n; i != idle && i != waiting {
				busy += n
			}
		}
	}
	return busy, all
}

func (p patient) load() Finding {
	busyBefore, allBefore := p.ticks()
	p.pause()
	busy, all := p.ticks()
	if all <= allBefore {
		return unreadable("proc/stat")
	}
	if cpus := float64(len(p.CPUs)) * (busy - busyBefore) / (all - allBefore); cpus >= otherLoad {
		return advice("Other work is using the CPUs, and all ranks wait for the slowest.", "End it, or wait for it: `ps -eo pcpu,pid,user,comm --sort=-pcpu | head` shows it.").
			seeing("%.1f of %s busy", cpus, shared.Count(len(p.CPUs), "CPU"))
	}
	return fine()
}

func (p patient) frequencyFile(cpu int, name string) string {
	return p.text(fmt.Sprintf("%s/cpu%d/cpufreq/%s", cpuFolder, cpu, name))
}

// governor gives the gravest finding of any CPU in use.
func (p patient) governor() Finding {
	worst, cpus := p.governorOf(-1), []int(nil)
	for _, cpu := range p.CPUs {
		switch f := p.governorOf(cpu); {
		case cpus == nil || slices.Index(levels, f.Level) < slices.Index(levels, worst.Level):
			worst, cpus = f, []int{cpu}
		case f == worst:
			cpus = append(cpus, cpu)
		}
	}
	if worst.Seen == "" {
		return worst
	}
	return worst.seeing("%s on CPUs %s", worst.Seen, shared.CPUList(cpus))
}

func (p patient) governorOf(cpu int) Finding {
	const remedy = "`echo performance | sudo tee /" + cpuFolder + "/cpu*/cpufreq/scaling_governor`"
	governor, driver := p.frequencyFile(cpu, "scaling_governor"), p.frequencyFile(cpu, "scaling_driver")
	// These drivers choose the clock themselves, and their powersave follows the load. In their
	// passive modes they are named intel_cpufreq and amd-pstate, and powersave is the lowest clock.
	active := driver == "intel_pstate" || strings.ReplaceAll(driver, "_", "-") == "amd-pstate-epp"
	switch preference := p.frequencyFile(cpu, "energy_performance_preference"); {
	case governor == "":
		return Finding{Level: Unknown, Text: "The system shows no control of the clock, as is usual in a virtual machine."}
	case governor == "performance" || active && preference == "performance":
		return fine()
	case active:
		return advice("The clock follows the load. This driver's powersave can reach full speed, but short tests and latencies may suffer.", remedy).
			seeing("%s", strings.TrimSpace(driver+" "+governor+" "+preference))
	case governor == "powersave":
		return problem("The governor holds the CPUs at their lowest clock.", remedy).seeing("%s", governor)
	case governor == "userspace":
		return advice("The clock is whatever a program has set.", remedy).seeing("%s", governor)
	}
	return advice("The clock follows the load, so short tests and latencies may suffer.", remedy).seeing("%s", governor)
}

func (p patient) turbo() Finding {
	const text, intel, general = "Turbo is switched off, so figures are steadier but lower.", cpuFolder + "/intel_pstate/no_turbo", cpuFolder + "/cpufreq/boost"
	const firmware = " If that is refused, switch it on in the BIOS."
	anyCPU := func(value string) bool {
		return slices.ContainsFunc(p.CPUs, func(cpu int) bool { return p.frequencyFile(cpu, "boost") == value })
	}
	switch {
	case p.text(intel) == "1":
		return advice(text, "`echo 0 | sudo tee /"+intel+"`."+firmware)
	case p.text(general) == "0":
		return advice(text, "`echo 1 | sudo tee /"+general+"`."+firmware)
	case anyCPU("0"):
		return advice(text, "`echo 1 | sudo tee /"+cpuFolder+"/cpu*/cpufreq/boost`."+firmware)
	case p.text(intel) == "0" || p.text(general) == "1" || anyCPU("1"):
		return fine()
	}
	return Finding{Level: Unknown, Text: "The system shows no switch for it."}
}

func (p patient) kernels() Finding {
	switch p.Kernel {
	case "":
		return Finding{Level: Unknown, Text: "The host did not name its kernels."}
	case "portable":
		return advice("Only the portable kernels run on this CPU, so DGEMM, HPL and FFT understate it.",
			"The others need AVX2, FMA and BMI2, or arm64. Give a virtual machine its host's CPU (`-cpu host` in QEMU), and a Raspberry Pi a 64-bit system.")
	}
	return fine()
}
