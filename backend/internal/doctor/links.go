package doctor

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
)

const reachability = "reachability"

// failures lists the ways in which a call fails, with what each means.
var failures = []struct {
	Outcome
	meaning string
}{
	{timedOut, "connections time out, as when a firewall drops them"},
	{refused, "connections are refused, as when a firewall rejects them"},
	{unreachable, "there is no route, or a firewall prohibits the connections"},
	{stranger, "something takes the connections, but does not answer as flopdeck there would"},
	{stalled, "short messages pass but long ones vanish, as when a switch or a host has a smaller MTU"},
	{broken, "long messages are cut off or damaged"},
}

// mend returns the remedy for calls from one host to another that fail in some way.
func mend(outcome Outcome, from, to *Host) string {
	target, _ := netip.ParsePrefix(to.Network.Address)
	source, _ := netip.ParsePrefix(from.Network.Address)
	subnet, address, device := "127.0.0.0/8", "127.0.0.1", word(from.Network.Name, "INTERFACE")
	if source.IsValid() && target.IsValid() {
		subnet, address = source.Masked().String(), target.Addr().String()
	}
	firewall := fmt.Sprintf("Ranks listen on any free port, so admit the subnet: `sudo ufw allow from %[1]s` or\n"+
		"`sudo firewall-cmd --zone=trusted --add-source=%[1]s`; `sudo nft list ruleset` shows other rules. Or choose another network with `--iface`.", subnet)
	switch outcome {
	case unreachable:
		return "Check the cable and the caller's routes (`ip route`). " + firewall
	case stranger:
		return "Look for a proxy, or for a second machine with the address. Or choose another network with `--iface`."
	case stalled:
		return fmt.Sprintf("Give all hosts and switch ports one MTU, such as with `sudo ip link set %s mtu 1500`.\n"+
			"`ping -M do -s SIZE %s` finds the largest packet that passes.", device, address)
	case broken:
		return fmt.Sprintf("Look for errors in `ip -s link show %s`, and change the cable or the switch port.", device)
	}
	return firewall
}

// link is a call, by the names of its hosts.
type link struct{ from, to string }

// judgeLinks explains the failed calls with few findings: first by hosts that nobody reaches, then by
// hosts that reach nobody, and what is left by pairs.
func (r *Report) judgeLinks(hosts []Host) {
	named, callers, failed, troubled := map[string]*Host{}, map[string][]string{}, map[link]Outcome{}, map[string]bool{}
	for i := range hosts {
		named[hosts[i].Name] = &hosts[i]
	}
	for _, h := range hosts {
		for to, outcome := range h.Calls {
			if named[to] == nil { // it has left since, which explains any failure
				continue
			}
			if callers[to] = append(callers[to], h.Name); to != h.Name {
				r.Links++
			}
			if outcome != reached {
				failed[link{h.Name, to}], troubled[h.Name], troubled[to] = outcome, true, true
			}
		}
	}
	// explain reports those of some calls of a host that failed, in one finding for each way of failing.
	explain := func(host string, calls []link, text string) {
		for _, failure := range failures {
			var (
				others []string
				first  link
			)
			for _, l := range slices.Backward(calls) {
				if failed[l] != failure.Outcome {
					continue
				}
				if first = l; l.from == host {
					others = append(others, l.to)
				} else {
					others = append(others, l.from)
				}
				delete(failed, l)
			}
			if slices.Reverse(others); others != nil {
				f := problem(text+": "+failure.meaning+".", mend(failure.Outcome, named[first.from], named[first.to])).about(reachability)
				if first.from == host {
					r.add(host, f.seeing("to %s", hostlist.Compress(others)))
				} else {
					r.add(host, f.seeing("from %s", hostlist.Compress(others)))
				}
			}
		}
	}
	outcome := func(l link) Outcome { return named[l.from].Calls[l.to] }
	allFail := func(calls []link) bool {
		return len(calls) > 1 && !slices.ContainsFunc(calls, func(l link) bool { return outcome(l) == reached })
	}
	incoming, outgoing := map[string][]link{}, map[string][]link{}
	for _, h := range hosts {
		for _, from := range callers[h.Name] {
			l := link{from, h.Name}
			incoming[h.Name], outgoing[from] = append(incoming[h.Name], l), append(outgoing[from], l)
		}
	}
	for _, h := range hosts {
		if in, out := incoming[h.Name], outgoing[h.Name]; allFail(in) && allFail(out) {
			explain(h.Name, in, "No host reaches it, and it reaches none")
		} else if allFail(in) {
			explain(h.Name, in, "No host reaches it, though it reaches others")
		}
	}
	for _, h := range hosts {
		if in, out := incoming[h.Name], outgoing[h.Name]; allFail(out) && allFail(in) {
			for _, l := range out {
				delete(failed, l)
			}
		} else if allFail(out) {
			explain(h.Name, out, "It reaches no host, though others reach it")
		}
	}
	for _, h := range hosts {
		var oneWay, bothWays, rest []link
		for _, l := range incoming[h.Name] {
			switch back := (link{l.to, l.from}); {
			case failed[l] == "":
			case l == back:
				explain(h.Name, []link{l}, "It cannot reach itself, which `--transport tcp` needs")
			case outcome(back) == reached:
				oneWay = append(oneWay, l)
			case failed[back] == failed[l]:
				bothWays = append(bothWays, l)
				delete(failed, back)
			default:
				rest = append(rest, l)
			}
		}
		explain(h.Name, oneWay, "One way only: it reaches some hosts that cannot reach it")
		explain(h.Name, bothWays, "It and some hosts cannot reach each other")
		explain(h.Name, rest, "Some hosts cannot reach it")
	}
	for _, h := range hosts {
		switch {
		case h.Deaf != "":
			r.add(h.Name, problem("Its ranks would have no address to listen at.",
				"Give it an address on that network (`ip -brief address` lists them), or name a subnet or several interfaces: `--iface eth0,eno1`.").
				seeing("%s", h.Deaf).about(reachability))
		case troubled[h.Name]:
		case r.Links == 0 && len(r.Hosts) > 1 || callers[h.Name] == nil:
			r.add(h.Name, Finding{Level: Unknown, Topic: reachability, Text: "There was no other host to try it with."})
		default:
			r.add(h.Name, fine().about(reachability))
		}
	}
}
