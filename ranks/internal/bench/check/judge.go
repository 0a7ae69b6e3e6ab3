package check

import (
	"cmp"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

const (
	// latencyFactor is how many times the usual latency a link may have. Switches and sleeping CPUs easily double it.
	latencyFactor = 4
	// sampledLinks is how many slow links of one node are retested to blame its network side.
	sampledLinks = 3
	// excused is the finding of a link that is not judged, because one of its ends is bad or in doubt.
	excused findings.Finding = ""
)

// nodes tests every node and judges it against its like.
func (x examiner) nodes(described []shared.Node) []*subject {
	pairs := make([]pair, len(described))
	for host := range pairs {
		pairs[host] = pair{host, host}
	}
	var all []*subject
	like, members := likes(described), map[int][]*subject{}
	for host, first := range x.measure(firstTest, pairs) {
		s := newSubject(pairs[host], first, rates{1 - x.threshold, 1 - x.threshold, 1 - x.threshold})
		if s.like, all = like[host], append(all, s); !s.failed() {
			members[s.like] = append(members[s.like], s)
		}
	}
	for _, group := range members {
		if len(group) == 1 {
			group[0].finding = findings.Alone
			continue
		}
		usual := rates{median(column(group, 0)), median(column(group, 1)), median(column(group, 2))}
		for _, s := range group {
			if s.usual = usual; s.slow() {
				s.finding = findings.Unconfirmed
			}
		}
	}
	suspects := those(all, (*subject).suspect)
	x.confirm(suspects, all)
	for _, s := range suspects {
		if s.finding == findings.Slow && len(members[s.like]) < majority {
			s.finding = findings.Unconfirmed
		}
	}
	return all
}

// links tests rounds of links and judges them. It blames the nodes most of whose links are bad.
func (x examiner) links(described []shared.Node, nodes []*subject, rounds [][]pair) (all []*subject) {
	doubted := func(host int) bool { return nodes[host].finding.Blamed() || nodes[host].suspect() }
	for _, round := range rounds {
		for i, first := range x.measure(firstTest, round) {
			s := newSubject(round[i], first, rates{1 - x.threshold, 1 - x.threshold, 1.0 / latencyFactor})
			// A slow CPU slows its links. Only a blamed node explains changed messages.
			if a, b := s.pair[0], s.pair[1]; nodes[a].finding.Blamed() || nodes[b].finding.Blamed() || !s.failed() && (doubted(a) || doubted(b)) {
				s.finding = excused
			}
			all = append(all, s)
		}
	}
	compareLinks(all, models(described))

	// A node's network side is tried on a few of its links, which spares retesting them all.
	var sample []*subject
	hubs := mostlyBad(all, len(nodes))
	between := func(s *subject) int {
		if slices.Contains(hubs, s.pair[0]) && slices.Contains(hubs, s.pair[1]) {
			return 1
		}
		return 0
	}
	for _, host := range hubs {
		own := those(all, func(s *subject) bool { return s.suspect() && s.touches(host) && !slices.Contains(sample, s) })
		slices.SortStableFunc(own, func(a, b *subject) int { return between(a) - between(b) })
		sample = append(sample, own[:min(len(own), sampledLinks)]...)
	}
	x.confirm(sample, all)
	blameHubs(all, nodes)
	x.confirm(those(all, (*subject).suspect), all)
	blameHubs(all, nodes)
	return all
}

func (p pair) touches(host int) bool { return p[0] == host || p[1] == host }

// compareLinks gives each link the usual rates of those between the same CPU models, and suspects the slow ones.
func compareLinks(all []*subject, model []int) {
	members := map[int][]*subject{}
	for _, s := range all {
		a, b := model[s.pair[0]], model[s.pair[1]]
		if s.like = min(a, b)*len(model) + max(a, b); s.finding == findings.Healthy {
			members[s.like] = append(members[s.like], s)
		}
	}
	type way struct{ like, fromModel int }
	bandwidth, trips := map[way]float64{}, map[int]float64{}
	for like, group := range members {
		if len(group) < majority {
			for _, s := range group {
				s.finding = findings.Alone
			}
			continue
		}
		for _, from := range []int{like / len(model), like % len(model)} {
			bandwidth[way{like, from}] = typical(group, func(s *subject) (values []float64) {
				for end, host := range s.pair {
					if model[host] == from {
						values = append(values, s.rates[outRate+end])
					}
				}
				return values
			})
		}
		trips[like] = typical(group, func(s *subject) []float64 { return s.rates[tripRate:] })
	}
	for _, s := range all {
		s.usual = rates{bandwidth[way{s.like, model[s.pair[0]]}], bandwidth[way{s.like, model[s.pair[1]]}], trips[s.like]}
		if s.finding == findings.Healthy && s.slow() {
			s.finding = findings.Unconfirmed
		}
	}
}

// typical returns the median of the hosts' own medians. That of all links would not do: one bad host of three spoils most.
func typical(links []*subject, of func(*subject) []float64) float64 {
	byHost := map[int][]float64{}
	for _, s := range links {
		for _, host := range s.pair {
			byHost[host] = append(byHost[host], of(s)...)
		}
	}
	var medians []float64
	for _, values := range byHost {
		medians = append(medians, median(values))
	}
	return median(medians)
}

// mostlyBad returns the hosts more than half of whose links, and at least two, are blamed or suspected.
// The worst comes first, and its links do not count against its partners.
func mostlyBad(links []*subject, hosts int) (found []int) {
	for {
		links = those(links, func(s *subject) bool {
			return s.finding != excused && (found == nil || !s.touches(found[len(found)-1]))
		})
		bad, total := make([]int, hosts), make([]int, hosts)
		for _, s := range links {
			for _, host := range s.pair {
				if total[host]++; s.suspect() || s.finding.Blamed() {
					bad[host]++
				}
			}
		}
		worst := -1
		for host := range hosts {
			if bad[host] >= 2 && 2*bad[host] > total[host] && (worst < 0 || cmp.Or(bad[host]*total[worst]-bad[worst]*total[host], bad[host]-bad[worst]) > 0) {
				worst = host
			}
		}
		if worst < 0 {
			return found
		}
		found = append(found, worst)
	}
}

// blameHubs blames the nodes whose links are mostly bad, if retests bear that out, and excuses those links.
func blameHubs(links, nodes []*subject) {
	var blamed []int
	for _, host := range mostlyBad(links, len(nodes)) {
		own := those(links, func(s *subject) bool { return s.touches(host) })
		confirmed := len(those(own, func(s *subject) bool { return s.finding.Blamed() }))
		if confirmed >= 2 && confirmed > len(those(own, func(s *subject) bool { return s.finding == findings.Recovered })) {
			nodes[host].finding, blamed = findings.BadNetwork, append(blamed, host)
		}
	}
	for _, s := range links {
		if slices.ContainsFunc(blamed, s.touches) {
			s.finding = excused
		}
	}
}

// cover returns few hosts without which no blamed link is left. Of two equal ends it takes the later.
func cover(links []*subject, hosts int) (ends []int) {
	for bad := those(links, func(s *subject) bool { return s.finding.Blamed() }); len(bad) > 0; {
		counts, end := make([]int, hosts), 0
		for _, s := range bad {
			counts[s.pair[0]]++
			counts[s.pair[1]]++
		}
		for host, count := range counts {
			if count >= counts[end] {
				end = host
			}
		}
		ends, bad = append(ends, end), those(bad, func(s *subject) bool { return !s.touches(end) })
	}
	return ends
}
