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

// mend returns the remedy for calls from one host to another that fail in some way, by the fault of the caller or not.
func mend(outcome Outcome, from, to *Host, callersFault bool) string {
	target, _ := netip.ParsePrefix(to.Network.Address)
	source, _ := netip.ParsePrefix(from.Network.Address)
	subnet, device := "127.0.0.0/8", word(from.Network.Name, "INTERFACE")
	if source.IsValid() && target.IsValid() {
		subnet = source.Masked().String()
	}
	firewall := fmt.Sprintf("Ranks listen on any free port, so admit the subnet on %[2]s: `sudo ufw allow from %[1]s` or\n"+
		"`sudo firewall-cmd --zone=trusted --add-source=%[1]s`.\n", subnet, someHost)
	if callersFault {
		firewall = fmt.Sprintf("Let %s connect to any port of the others: `sudo ufw allow out to %s`.\n", someHost, target.Masked())
	}
	firewall += "`sudo nft list ruleset` shows the rules, at either end. Or choose another network with `--iface`."
	switch outcome {
	case unreachable:
		return "Check the cable, and `ip route` at both ends.\n" + firewall
	case stranger:
		return "Look for a proxy, or for a second machine with the address. Or choose another network with `--iface`."
	case stalled:
		return fmt.Sprintf("Give all hosts and switch ports one MTU, such as with `sudo ip link set %s mtu 1500`.\n"+
			"`ping -M do -s SIZE %s` from another host finds the largest packet that passes.", device, someHost)
	case broken:
		return fmt.Sprintf("Look for errors in `ip -s link show %s`, and change the cable or the switch port.", device)
	}
	return firewall
}

// link is a call from one host to another.
type link struct{ from, to *Host }

func (l link) outcome() Outcome { return l.from.Calls[l.to.Name] }
func (l link) back() link       { return link{l.to, l.from} }
func (l link) works() bool      { return l.outcome() == reached }

// allFail needs two calls, since one cannot show which end is at fault.
func allFail(calls []link) bool { return len(calls) > 1 && !slices.ContainsFunc(calls, link.works) }

// inquiry finds few findings that explain all failed calls.
type inquiry struct {
	*Report
	incoming, outgoing map[*Host][]link
	explained          map[link]bool
}

// judgeLinks blames first the hosts that nobody reaches, then those that reach nobody, and then pairs.
func (r *Report) judgeLinks(examined []Host) {
	q, hosts := inquiry{r, map[*Host][]link{}, map[*Host][]link{}, map[link]bool{}}, make([]*Host, len(examined))
	for i := range examined {
		hosts[i] = &examined[i]
	}
	// This leaves out the calls to a host that has left since, which explains any failure.
	for _, from := range hosts {
		for _, to := range hosts {
			if l := (link{from, to}); l.outcome() != "" {
				if q.incoming[to], q.outgoing[from] = append(q.incoming[to], l), append(q.outgoing[from], l); from != to {
					r.Links++
				}
			}
		}
	}
	for _, step := range []func(*Host){q.unreached, q.unreaching, q.pairs, q.rest} {
		for _, h := range hosts {
			step(h)
		}
	}
}

func (q inquiry) unreached(h *Host) {
	if in := q.incoming[h]; allFail(in) && allFail(q.outgoing[h]) {
		q.explain(h, in, "No host reaches it, and it reaches none")
	} else if allFail(in) {
		q.explain(h, in, "No host reaches it, though it reaches others")
	}
}

func (q inquiry) unreaching(h *Host) {
	out := q.outgoing[h]
	left := slices.DeleteFunc(slices.Clone(out), func(l link) bool { return q.explained[l] })
	switch {
	case allFail(out) && allFail(q.incoming[h]):
		for _, l := range out {
			q.explained[l] = true
		}
	// Calls that fail in different ways have causes of their own.
	case allFail(left) && !slices.ContainsFunc(left, func(l link) bool { return l.outcome() != left[0].outcome() }):
		q.explain(h, left, "It reaches no host, though others reach it")
	}
}

func (q inquiry) pairs(h *Host) {
	var oneWay, bothWays, others []link
	for _, l := range q.incoming[h] {
		switch {
		case l.works() || q.explained[l]:
		case l.from == h:
			q.explain(h, []link{l}, "It cannot reach itself, which `--transport tcp` needs")
		case l.back().works():
			oneWay = append(oneWay, l)
		case l.back().outcome() == l.outcome():
			bothWays, q.explained[l.back()] = append(bothWays, l), true
		default:
			others = append(others, l)
		}
	}
	q.explain(h, oneWay, "One way only: it reaches some hosts that cannot reach it")
	q.explain(h, bothWays, "It and some hosts cannot reach each other")
	q.explain(h, others, "Some hosts cannot reach it")
}

// rest judges a host that had no part in a failed call.
func (q inquiry) rest(h *Host) {
	calls := slices.Concat(q.incoming[h], q.outgoing[h])
	switch {
	case h.Deaf != "":
		q.add(h.Name, problem("Its ranks would have no address to listen at.",
			"Give it an address on that network (`ip -brief address` lists them), or name a subnet or several interfaces: `--iface eth0,eno1`.").
			seeing("%s", h.Deaf).about(reachability))
	case slices.ContainsFunc(calls, func(l link) bool { return !l.works() }):
	case len(calls) == 0 || q.Links == 0 && len(q.Hosts) > 1:
		q.add(h.Name, Finding{Level: Unknown, Topic: reachability, Text: "There was no other host to try it with."})
	default:
		q.add(h.Name, fine().about(reachability))
	}
}

// explain reports calls that all go to a host, or all come from it, in one finding for each way of failing.
func (q inquiry) explain(h *Host, calls []link, text string) {
	for _, failure := range failures {
		alike := slices.DeleteFunc(slices.Clone(calls), func(l link) bool { return l.outcome() != failure.Outcome })
		if len(alike) == 0 {
			continue
		}
		var callers, called []string
		for _, l := range alike {
			callers, called, q.explained[l] = append(callers, l.from.Name), append(called, l.to.Name), true
		}
		outward, seen := alike[0].to != h, "from "+hostlist.Compress(callers)
		if outward {
			seen = "to " + hostlist.Compress(called)
		}
		remedy := mend(failure.Outcome, alike[0].from, alike[0].to, outward)
		q.add(h.Name, problem(text+": "+failure.meaning+".", remedy).seeing("%s", seen).about(reachability))
	}
}
