// Package findings names the parts of a result of the suite "check". It serves the ranks, which write that result,
// and the backend's reports and the dashboard, which read it.
package findings

import "github.com/flopdeck/flopdeck/shared"

// The sections. The first two have a table of Measurements, and the last the Ranking and the DoubtedLinks.
const (
	NodeSection = "CheckNodes"
	LinkSection = "CheckLinks"
	Section     = "CheckFindings"
)

// The tables.
const (
	Measurements = "measurements"
	Ranking      = "ranking"
	DoubtedLinks = "links"
)

// Finding is what became of a node or a link.
type Finding string

// The findings.
const (
	// Wrong means that a result failed its numerical check, or that a message arrived changed.
	Wrong Finding = "wrong results"
	Slow  Finding = "slow"
	// BadNetwork is a node most of whose links are bad.
	BadNetwork Finding = "bad network"
	// Unconfirmed was slow, but there was no majority, no steady reference or no time to confirm it.
	Unconfirmed Finding = "unconfirmed"
	// Lesser is a node of the usual speed that has fewer cores or less memory than others with its CPU.
	Lesser Finding = "less hardware"
	// Alone has no like to be compared with.
	Alone Finding = "no like"
	// Recovered was slow at first, and not when it was tested again.
	Recovered Finding = "recovered"
	Healthy   Finding = "ok"
)

// Blamed reports whether a finding fails the check.
func (f Finding) Blamed() bool { return f == Wrong || f == Slow || f == BadNetwork }

// Doubted reports whether a finding deserves a look, though it does not fail the check.
func (f Finding) Doubted() bool { return f == Unconfirmed || f == Lesser || f == Alone }

// The reasons in the Ranking's column "exclude".
const (
	ForItself = "node"
	ForLink   = "link"
)

// Table returns a table of a section, which is empty if the result lacks it.
func Table(p *shared.Plan, section, key string) shared.Table {
	if s := p.Section(section); s != nil && s.Table(key) != nil {
		return *s.Table(key)
	}
	return shared.Table{}
}

// Excluded returns the hosts of a ranking to leave out of later runs, and those among them that are only one end of a bad link.
func Excluded(ranking *shared.Table) (all, ends []string) {
	for _, c := range ranking.Cases {
		host, reason := ranking.Value(c, "host").String(), ranking.Value(c, "exclude").String()
		if reason != "" {
			all = append(all, host)
		}
		if reason == ForLink {
			ends = append(ends, host)
		}
	}
	return all, ends
}

// AnyBlamed reports whether a result is that of a check that has blamed a node or a link.
func AnyBlamed(p *shared.Plan) bool {
	s := p.Section(Section)
	return s != nil && s.Verdict == shared.Failed
}

// Verdict sums up the finished section of the findings.
func Verdict(s *shared.Section) string {
	count := func(key, noun string) string { return shared.Count(s.Value(key).Int(), noun) }
	blamed := "nothing"
	if s.Verdict == shared.Failed {
		blamed = count("Check_BlamedNodes", "node") + " and " + count("Check_BlamedLinks", "link")
	}
	verdict := "Tested " + count("Check_Nodes", "node") + " and " + count("Check_Links", "link") + ", and blamed " + blamed + "."
	if s.Value("Check_Unconfirmed").Int() > 0 {
		verdict += " " + count("Check_Unconfirmed", "suspect") + " could not be confirmed."
	}
	return verdict
}
