package doctor

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// mostSkew is far more than any time service leaves, and less than a clock without one drifts in a month.
const mostSkew = 5 * time.Second

// traits are what the hosts of a cluster should have in common. A value is "" where it is unknown.
var traits = []struct {
	name  string
	value func(h Host, all []Host) string
	why   string
	how   string
}{
	{"CPU", func(h Host, _ []Host) string {
		return ifKnown(h.System.CPU != "", fmt.Sprintf("%s, %s", h.System.CPU, shared.Count(h.System.Cores, "core")))
	}, "Ranks get equal work, so the slowest set the pace.", "Run each kind of host by itself."},
	{"memory", installedMemory,
		"The host with the least for each rank bounds the problems.", "If they should be alike, look for a failed module with `sudo dmidecode -t memory`."},
	{"kernel", func(h Host, _ []Host) string { return h.System.OSKernel },
		"Its scheduler and mitigations may differ too.", "Install one kernel on all hosts, and reboot; `uname -r` names it."},
	{"BIOS", func(h Host, _ []Host) string { return h.BIOS },
		"Its power and memory settings may differ too.", "Give hosts of one model one BIOS version, with the same settings."},
	{"MTU", func(h Host, _ []Host) string { return ifKnown(h.Network.MTU > 0, strconv.Itoa(h.Network.MTU)) },
		"Each pair of hosts uses the smaller.", "`sudo ip link set INTERFACE mtu SIZE`, with a size that the switch carries."},
	{"link speed", func(h Host, _ []Host) string { return h.Network.Speed() },
		"The slowest link sets the pace of collectives.", "`sudo ethtool INTERFACE` shows what was negotiated. Change the cable or the switch port of a slow one."},
}

func ifKnown(known bool, value string) string {
	if !known {
		return ""
	}
	return value
}

// installedMemory gives hosts within 3% of each other one value, since firmware keeps back differing amounts.
func installedMemory(h Host, all []Host) string {
	like := slices.IndexFunc(all, func(other Host) bool {
		return math.Abs(float64(other.System.Memory-h.System.Memory)) <= 0.03*float64(h.System.Memory)
	})
	if h.System.Memory <= 0 {
		return ""
	}
	return shared.Bytes(all[like].System.Memory)
}

// compare names the hosts that differ from the commonest kind.
func (r *Report) compare(hosts []Host) {
	for _, trait := range traits {
		values, counts, usual := make([]string, len(hosts)), map[string]int{}, ""
		for i, h := range hosts {
			if values[i] = trait.value(h, hosts); values[i] == "" {
				continue
			}
			if counts[values[i]]++; counts[values[i]] > counts[usual] {
				usual = values[i]
			}
		}
		for i, h := range hosts {
			f := fine()
			if values[i] == "" {
				f = Finding{Level: Unknown, Text: "The system does not show its " + trait.name + "."}
			} else if values[i] != usual {
				f = advice("Its "+trait.name+" differs from that of other hosts. "+trait.why, trait.how).
					seeing("%s, against %s on %s", values[i], usual, shared.Count(counts[usual], "host"))
			}
			r.add(h.Name, f.about("same "+trait.name))
		}
	}
}

func (h Host) clock() Finding {
	if h.Skew.Abs() <= mostSkew {
		return fine()
	}
	side := "ahead"
	if h.Skew < 0 {
		side = "behind"
	}
	return advice("Its clock is far from this machine's. Timings do not depend on that, but certificates and logs do.",
		"`sudo timedatectl set-ntp true`, on whichever is wrong.").seeing("%s %s", shared.Duration(h.Skew.Abs().Seconds()), side)
}
