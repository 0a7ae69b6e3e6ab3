package check

import (
	"math"
	"slices"
	"strconv"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

const findingsGroup, nodeGroup, linkGroup = "Findings", "Nodes", "Links"

var groups = []shared.Group{
	{Title: findingsGroup, About: "Holds each node and link against the median of similar ones. A suspect is tested again, beside a healthy one, before it is blamed."},
	{Title: nodeGroup, About: "Runs DGEMM, STREAM and HPL on each node by itself, with all its ranks."},
	{Title: linkGroup, About: "Times messages between the first ranks of two hosts, in one direction and then in the other."},
}

// The columns of a node's and a link's rates, in their order.
var (
	nodeColumns = []shared.Column{
		{Key: "DGEMM", Label: "DGEMM", Unit: "GFlop/s", Better: shared.Higher},
		{Key: "STREAM", Label: "STREAM", Unit: "GB/s", Better: shared.Higher},
		{Key: "HPL", Label: "HPL", Unit: "GFlop/s", Better: shared.Higher},
	}
	linkColumns = []shared.Column{
		{Key: "out", Label: "To peer", Unit: "MB/s", Better: shared.Higher},
		{Key: "back", Label: "From peer", Unit: "MB/s", Better: shared.Higher},
		{Key: "latency", Label: "Latency", Unit: "µs", Better: shared.Lower},
	}
	hostColumn    = shared.Column{Key: "host", Label: "Host"}
	peerColumn    = shared.Column{Key: "peerHost", Label: "Peer"}
	purposeColumn = shared.Column{Key: "test", Label: "Test"}
	findingColumn = shared.Column{Key: "finding", Label: "Finding", Varies: true}
	whyColumn     = shared.Column{Key: "why", Label: "Why"}
)

// short keeps five digits, since a large cluster has thousands of rates.
func short(x float64) shared.Value {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 5, 64), 64)
	return shared.Real(x)
}

// latency returns half a round trip in µs.
func latency(tripsPerSecond float64) float64 { return 0.5e6 / tripsPerSecond }

func nodeScores(r reading) []shared.Value {
	if r.failed() {
		return make([]shared.Value, len(r.rates))
	}
	return []shared.Value{short(r.rates[0]), short(r.rates[1]), short(r.rates[2])}
}

func linkScores(r reading) []shared.Value {
	r.rates[tripRate] = latency(r.rates[tripRate])
	return nodeScores(r)
}

func (t *test) nodeSection() shared.Section {
	f, s := bench.Figures{Group: nodeGroup}, t.sizes(slices.Max(t.ranks))
	for _, c := range nodeColumns {
		f.Add("Check_Median"+c.Key, "Median node "+c.Label, c.Unit, "The median of the nodes' "+c.Label+" rates, each with all its ranks.", bench.Higher, bench.Headline)
	}
	for _, c := range nodeColumns {
		f.Add("Check_Slowest"+c.Key, "Slowest node "+c.Label, c.Unit, "The lowest "+c.Label+" rate of a node whose results were right.", bench.Higher)
	}
	f.Add("Check_DGEMM_N", "Node DGEMM N", "", "The order of each rank's matrices.", bench.IsInt(s.dgemm), bench.Detail)
	f.Add("Check_STREAM_VectorSize", "Node STREAM Vector Size", "", "The elements in each vector of a rank, on the nodes with the most ranks. The rate is Triad's.", bench.IsInt(s.stream), bench.Detail)
	f.Add("Check_HPL_N", "Node HPL N", "", "The order of the system on the nodes with the most ranks.", bench.IsInt(s.hpl.N), bench.Detail)
	return shared.Section{Name: findings.NodeSection, Figures: f.List, Tables: []shared.Table{{
		Key: findings.Measurements, Title: "Tests of nodes", Group: nodeGroup, Detail: true,
		About:   "Every test in the order of time. Retests are of suspects and of their references.",
		Columns: append([]shared.Column{hostColumn, purposeColumn}, nodeColumns...),
	}}}
}

// sumUpNodes leaves out the nodes with wrong results, so that the others' rates stay scores.
func (t *test) sumUpNodes(e *bench.Env) {
	for i, c := range nodeColumns {
		values := column(t.nodes, i)
		if e.Judge(bench.Verdict(values != nil)); values != nil {
			e.SetReal("Check_Median"+c.Key, median(values))
			e.SetReal("Check_Slowest"+c.Key, slices.Min(values))
		}
	}
	m, ranks := t.machine, slices.Max(t.ranks)
	m.Cache = t.cache()
	for _, caveat := range m.CacheCaveat(8 * float64(ranks*t.sizes(ranks).stream)) {
		e.Caveat(caveat)
	}
}

func linkSection() shared.Section {
	f := bench.Figures{Group: linkGroup}
	f.Add("Check_MedianBandwidth", "Median link bandwidth", "MB/s", "The median of the links' bandwidths, with each direction counted.", bench.Higher, bench.Headline)
	f.Add("Check_SlowestBandwidth", "Slowest link bandwidth", "MB/s", "The lowest bandwidth of a link in either direction.", bench.Higher)
	f.Add("Check_MedianLatency", "Median link latency", "µs", "The median of the links' latencies, each half of its shortest round trip.", bench.Lower)
	f.Add("Check_SlowestLatency", "Slowest link latency", "µs", "The highest latency of a link.", bench.Lower)
	return shared.Section{Name: findings.LinkSection, Figures: f.List, Tables: []shared.Table{{
		Key: findings.Measurements, Title: "Tests of links", Group: linkGroup, Detail: true,
		About:   "Every test in the order of time. Retests are of suspects and of their references.",
		Columns: append([]shared.Column{hostColumn, peerColumn, purposeColumn}, linkColumns...),
	}}}
}

func (t *test) sumUpLinks(e *bench.Env) {
	bandwidths, trips := append(column(t.links, outRate), column(t.links, backRate)...), column(t.links, tripRate)
	if e.Judge(bench.Verdict(trips != nil)); trips != nil {
		e.SetReal("Check_MedianBandwidth", median(bandwidths))
		e.SetReal("Check_SlowestBandwidth", slices.Min(bandwidths))
		e.SetReal("Check_MedianLatency", latency(median(trips)))
		e.SetReal("Check_SlowestLatency", latency(slices.Min(trips)))
	}
}

func percent(share float64) int { return int(math.Round(100 * share)) }

func (t *test) findingsSection() shared.Section {
	f := bench.Figures{Group: findingsGroup}
	f.Add("Check_BlamedNodes", "Blamed nodes", "", "The nodes that are slow, give wrong results, or have mostly bad links.")
	f.Add("Check_BlamedLinks", "Blamed links", "", "The bad links between nodes whose other links are fine.")
	f.Add("Check_Unconfirmed", "Unconfirmed suspects", "", "The nodes and links that were slow, but that no majority, no steady reference or no time was left to confirm.")
	f.Add("Check_Nodes", "Nodes tested", "", "The hosts of the run.", bench.IsInt(len(t.ranks)), bench.Detail)
	f.Add("Check_Links", "Links tested", "", "The pairs of hosts that exchanged messages.", bench.IsInt(t.linkCount()), bench.Detail)
	f.Add("Check_Threshold", "Blame threshold", "%", "How far a rate may fall short of the median of similar nodes or links.", bench.Is(short(100*t.threshold)), bench.Detail)
	share := shared.Column{Key: "share", Label: "Worst rate", Unit: "% of median", Varies: true}
	return shared.Section{Name: findings.Section, Figures: f.List, Tables: []shared.Table{{
		Key: findings.Ranking, Title: "Nodes, worst first", Group: findingsGroup,
		About: "The best rates of each node, and the median of its links in their slower direction.",
		Columns: slices.Concat([]shared.Column{hostColumn, findingColumn, share}, nodeColumns, []shared.Column{
			{Key: "network", Label: "Links", Unit: "MB/s", Better: shared.Higher},
			whyColumn, {Key: "differs", Label: "What differs"}, {Key: "exclude", Label: "Exclude", Detail: true},
		}),
	}, {
		Key: findings.DoubtedLinks, Title: "Bad and doubted links", Group: findingsGroup, Detail: true,
		About:   "The links that are slow or change messages, though their ends are sound.",
		Columns: slices.Concat([]shared.Column{hostColumn, peerColumn, findingColumn, share}, linkColumns, []shared.Column{whyColumn}),
	}}}
}
