package beff

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

// Groups head the test's figures.
var Groups = []shared.Group{
	{Title: "RandomRing Latency/Bandwidth", About: "All ranks exchange messages with two neighbours at once, in rings of random order."},
	{Title: "NaturalRing Latency/Bandwidth", About: "The same exchange with the ranks in their own order, so that neighbours are close."},
	{Title: "PingPong Latency/Bandwidth", About: "One pair of ranks at a time sends a message back and forth, while the others wait."},
}

func section() shared.Section {
	f := bench.Figures{Group: Groups[0].Title}
	f.Add("RandomlyOrderedRingLatency_usec", "RandomRing Latency", "µs", "The time of an 8-byte message in a random ring.", bench.Lower, bench.Headline)
	f.Add("RandomlyOrderedRingBandwidth_GBytes", "RandomRing Bandwidth", "GB/s", "What each rank sends per second in a random ring of long messages.", bench.Higher, bench.Headline)
	f.Group = Groups[1].Title
	f.Add("NaturallyOrderedRingLatency_usec", "NaturalRing Latency", "µs", "The time of an 8-byte message in the natural ring.", bench.Lower)
	f.Add("NaturallyOrderedRingBandwidth_GBytes", "NaturalRing Bandwidth", "GB/s", "What each rank sends per second in the natural ring of long messages.", bench.Higher)
	f.Group = Groups[2].Title
	for _, s := range [][3]string{{"Max", "Maximum", "highest"}, {"Min", "Minimum", "lowest"}, {"Avg", "Average", "mean"}} {
		f.Add(s[0]+"PingPongLatency_usec", s[1]+" PingPong Latency", "µs", "Half the round trip of 8 bytes: the "+s[2]+" over the pairs.", bench.Lower)
		f.Add(s[0]+"PingPongBandwidth_GBytes", s[1]+" PingPong Bandwidth", "GB/s", "The rate of a long message: the "+s[2]+" over the pairs.", bench.Higher)
	}
	return shared.Section{Name: "LatencyBandwidth", Figures: f.List, Tables: []shared.Table{
		{
			Key: "pingpong", Title: "Ping-pong by message size", Group: Groups[2].Title, Detail: true,
			About: "A probe decides how many pairs fit the time budget.",
			Columns: []shared.Column{
				{Key: "bytes", Label: "Message", Unit: "B"}, {Key: "pairs", Label: "Pairs"},
				{Key: "minTime", Label: "Min time", Unit: "µs"}, {Key: "avgTime", Label: "Mean time", Unit: "µs"}, {Key: "maxTime", Label: "Max time", Unit: "µs"},
				{Key: "minRate", Label: "Min rate", Unit: "GB/s"}, {Key: "avgRate", Label: "Mean rate", Unit: "GB/s"}, {Key: "maxRate", Label: "Max rate", Unit: "GB/s"},
				{Key: "probe", Label: "Probe", Unit: "µs", Detail: true}, {Key: "budget", Label: "Budget", Unit: "s", Detail: true},
				{Key: "estimate", Label: "Estimate per pair", Unit: "µs", Detail: true}, {Key: "affordable", Label: "Affordable pairs", Detail: true},
				{Key: "clients", Label: "Affordable clients", Detail: true}, {Key: "stride", Label: "Stride", Detail: true},
				{Key: "elapsed", Label: "Elapsed", Unit: "s", Detail: true},
			},
		},
		{
			Key: "rings", Title: "Rings by message size", Group: Groups[0].Title, Detail: true,
			About: "The time of one message; the random rings are combined by their geometric mean.",
			Columns: []shared.Column{
				{Key: "bytes", Label: "Message", Unit: "B"}, {Key: "rings", Label: "Random rings"},
				{Key: "natural", Label: "Natural", Unit: "µs"}, {Key: "random", Label: "Random", Unit: "µs"},
				{Key: "elapsed", Label: "Elapsed", Unit: "s", Detail: true},
			},
		},
	}}
}
