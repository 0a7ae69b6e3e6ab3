package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// standing is a node's line in the ranking.
type standing struct {
	*subject
	// bandwidth and linkShare are the medians of its links, each in its slower direction. They are 0 without links.
	bandwidth, linkShare float64
	differs, exclude     string
}

// worst returns the lowest of its rates as a part of the usual one.
func (s standing) worst() float64 {
	return min(s.share(0), s.share(1), s.share(2), cmp.Or(s.linkShare, s.share(0)))
}

// gravity sorts the worst findings first.
func gravity(f findings.Finding) int {
	return slices.Index([]bool{f == findings.Wrong, f.Blamed(), f.Doubted(), true}, true)
}

// rank returns the nodes, worst first.
func rank(described []shared.Node, nodes, links []*subject) []standing {
	bandwidths, shares := make([][]float64, len(nodes)), make([][]float64, len(nodes))
	for _, s := range links {
		for end, host := range s.pair {
			// The link to a bad partner says nothing of a sound host.
			if !s.failed() && (nodes[host].finding.Blamed() || !nodes[s.pair[1-end]].finding.Blamed()) {
				bandwidths[host] = append(bandwidths[host], min(s.rates[outRate], s.rates[backRate]))
				shares[host] = append(shares[host], min(s.share(outRate), s.share(backRate)))
			}
		}
	}
	all, usual, ends := make([]standing, len(nodes)), norms(described), cover(links, len(nodes))
	for host, node := range nodes {
		s := standing{subject: node, bandwidth: median(bandwidths[host]), linkShare: median(shares[host]), differs: usual[host].differences(&described[host])}
		if gravity(s.finding) == gravity(findings.Healthy) && usual[host].exceeds(&described[host]) {
			s.finding = findings.Lesser
		}
		if s.finding.Blamed() {
			s.exclude = findings.ForItself
		} else if slices.Contains(ends, host) {
			s.exclude = findings.ForLink
		}
		all[host] = s
	}
	slices.SortStableFunc(all, func(a, b standing) int {
		return cmp.Or(gravity(a.finding)-gravity(b.finding), cmp.Compare(a.worst(), b.worst()))
	})
	return all
}

// why names the rates that are wrong or slow.
func (s *subject) why(names [3]string) string {
	var reasons []string
	for i, name := range names {
		switch {
		case s.wrong[i]:
			reasons = append(reasons, name+" failed its check")
		case s.failed() || !s.slowIn(i):
		case s.pair[0] != s.pair[1] && i == tripRate:
			reasons = append(reasons, fmt.Sprintf("%s %.1f times the usual", name, 1/s.share(i)))
		default:
			reasons = append(reasons, fmt.Sprintf("%s at %d%%", name, percent(s.share(i))))
		}
	}
	return strings.Join(reasons, ", ")
}

// whyNetwork says what is wrong with the links of a host, leaving out those to nodes that are bad in themselves.
func whyNetwork(host int, nodes, links []*subject) string {
	own := those(links, func(s *subject) bool {
		return s.touches(host) && !slices.Contains([]findings.Finding{findings.Slow, findings.Wrong}, nodes[s.pair[0]+s.pair[1]-host].finding)
	})
	var reasons []string
	count := func(what string, is func(s *subject, end int) bool) {
		if n := len(those(own, func(s *subject) bool { return is(s, slices.Index(s.pair[:], host)) })); n > 0 {
			reasons = append(reasons, fmt.Sprintf("%s on %d of %d links", what, n, len(own)))
		}
	}
	count("changed messages", func(s *subject, _ int) bool { return s.failed() })
	count("slow sending", func(s *subject, end int) bool { return s.slowIn(outRate + end) })
	count("slow receiving", func(s *subject, end int) bool { return s.slowIn(backRate - end) })
	count("high latency", func(s *subject, _ int) bool { return s.slowIn(tripRate) })
	return strings.Join(reasons, ", ")
}

func text(s string) shared.Value {
	if s == "" {
		return shared.Value{}
	}
	return shared.Text(s)
}

// row returns the verdict of a subject's row, which hides its scores if it failed, and a share of its like's rates if it has one.
func (s *subject) row(share float64) (shared.Verdict, shared.Value) {
	switch {
	case s.failed():
		return shared.Failed, shared.Value{}
	case s.usual == rates{}:
		return "", shared.Value{}
	}
	return "", shared.Int(percent(share))
}

// conclude writes the findings, and fails their section if anything is blamed.
func (t *test) conclude(e *bench.Env) {
	ranking := e.Record(findings.Ranking, len(t.nodes))
	for _, s := range rank(t.described, t.nodes, t.links) {
		verdict, share := s.row(s.worst())
		network, why := shared.Value{}, s.why([3]string{"DGEMM", "STREAM", "HPL"})
		if s.bandwidth > 0 && !s.failed() {
			network = short(s.bandwidth)
		}
		if s.finding == findings.BadNetwork {
			why = whyNetwork(s.pair[0], t.nodes, t.links)
		}
		ranking.Add(verdict, slices.Concat([]shared.Value{t.name(s.pair[0]), text(string(s.finding)), share}, nodeScores(s.reading),
			[]shared.Value{network, text(why), text(s.differs), text(s.exclude)})...)
	}

	doubted := those(t.links, func(s *subject) bool { return s.finding.Blamed() || s.suspect() })
	slices.SortStableFunc(doubted, func(a, b *subject) int {
		return cmp.Or(gravity(a.finding)-gravity(b.finding), cmp.Compare(a.margin(), b.margin()))
	})
	table := e.Record(findings.DoubtedLinks, len(doubted))
	for _, s := range doubted {
		verdict, share := s.row(min(s.share(outRate), s.share(backRate)))
		table.Add(verdict, slices.Concat([]shared.Value{t.name(s.pair[0]), t.name(s.pair[1]), text(string(s.finding)), share}, linkScores(s.reading),
			[]shared.Value{text(s.why([3]string{"sending", "receiving", "latency"}))})...)
	}

	blamed := func(s *subject) bool { return s.finding.Blamed() }
	nodes, links := len(those(t.nodes, blamed)), len(those(t.links, blamed))
	e.SetInt("Check_BlamedNodes", nodes)
	e.SetInt("Check_BlamedLinks", links)
	e.SetInt("Check_Unconfirmed", len(those(slices.Concat(t.nodes, t.links), (*subject).suspect)))
	e.Judge(bench.Verdict(nodes+links == 0))
}
