package bandwidth

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

var group = shared.Group{
	Title: "Pairwise Bandwidth",
	About: "All pairs of ranks send messages back and forth at once, as in LLNL's test; MB is 10⁶ bytes.",
}

func scoreKey(transport string) string { return "Bandwidth_" + transport + "_MBs" }

func (t test) section() shared.Section {
	f := bench.Figures{Group: group.Title}
	for _, transport := range t.transports {
		f.Add(scoreKey(transport), "Pair Bandwidth, "+transport, "MB/s", "The average rate of a pair, at the size where that is highest.", bench.Higher, bench.Headline)
	}
	f.Add("Bandwidth_Start", "First size", "B", "The shortest message.", bench.IsInt(t.start))
	f.Add("Bandwidth_End", "Last size", "B", "No message is longer.", bench.IsInt(t.end))
	f.Add("Bandwidth_Step", "Step", "B", "The difference between one size and the next.", bench.IsInt(t.step))
	f.Add("Bandwidth_Roundtrips", "Round trips", "", "How often each size goes back and forth.", bench.IsInt(t.trips))
	f.Add("Bandwidth_Ranks", "Ranks", "", "Each rank of the first half is paired with one of the second.", bench.IsInt(t.ranks))

	size, transport := shared.Column{Key: "bytes", Label: "Message", Unit: "B"}, shared.Column{Key: "transport", Label: "Transport"}
	rates := []shared.Column{
		{Key: "best", Label: "Best", Unit: "MB/s", Better: shared.Higher},
		{Key: "avg", Label: "Average", Unit: "MB/s", Better: shared.Higher},
		{Key: "worst", Label: "Worst", Unit: "MB/s", Better: shared.Higher},
	}
	return shared.Section{Name: "Bandwidth", Figures: f.List, Tables: []shared.Table{
		{
			Key: "overall", Title: "All pairs", Group: group.Title,
			About:   "The mean over the pairs of each one's best, average and worst round trip. It is not their sum.",
			Columns: append([]shared.Column{transport, size}, rates...),
			Charts:  []shared.Chart{{Kind: shared.Lines, X: "bytes", Y: []string{"best", "avg", "worst"}, Split: []string{"transport"}}},
		},
		{
			Key: "pairs", Title: "Each pair", Group: group.Title,
			About:   "A pair's average, with a band from its worst to its best round trip.",
			Columns: append([]shared.Column{transport, size, {Key: "pair", Label: "Pair"}}, rates...),
			Charts:  []shared.Chart{{Kind: shared.Lines, X: "bytes", Y: []string{"avg"}, Low: "worst", High: "best", Split: []string{"transport", "pair"}}},
		},
	}}
}
