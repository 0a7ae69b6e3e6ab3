package tracer

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// Collector gathers the ranks' chunks for the owner. The zero Collector is ready to use.
type Collector struct{ parts map[int]*part }

// part is what one rank has sent.
type part struct {
	chunks [][]byte
	*closing
	clock correction
	ends  []end
}

// Add takes a rank's next chunk.
func (c *Collector) Add(rank int, chunk *Chunk) {
	if c.parts == nil {
		c.parts = map[int]*part{}
	}
	if c.parts[rank] == nil {
		c.parts[rank] = &part{}
	}
	if p := c.parts[rank]; p.closing == nil {
		p.chunks, p.closing = append(p.chunks, chunk.Records), chunk.Closing
	}
}

// Trace puts the parts of so many ranks together. It returns nil if none has come in whole.
func (c *Collector) Trace(size int) *trace.Trace {
	parts, origin := make([]*part, size), time.Duration(math.MaxInt64)
	for rank := range parts {
		if p := c.parts[rank]; p != nil && p.closing != nil {
			p.clock = newCorrection(p.Offsets)
			parts[rank], origin = p, min(origin, p.clock.apply(p.Start))
		}
	}
	if origin == math.MaxInt64 {
		return nil
	}
	for _, p := range parts {
		if p != nil {
			p.clock.Ahead -= origin
			p.findEnds(size)
		}
	}
	match(parts)
	keepCausal(parts)
	t, names := &trace.Trace{Ranks: make([]trace.Rank, size), Messages: messages(parts)}, nameTable{"": 0}
	for rank, p := range parts {
		if p != nil {
			t.Ranks[rank] = p.rank(names.add(p.Names))
		}
	}
	t.Names = make([]string, len(names))
	for text, name := range names {
		t.Names[name] = text
	}
	return t
}

func (p *part) each(yield func(*record)) {
	for _, chunk := range p.chunks {
		unpack(chunk, yield)
	}
}

type nameTable map[string]trace.Name

// add returns the function that takes a rank's names to those of the trace.
func (t nameTable) add(texts []string) func(trace.Name) trace.Name {
	names := make([]trace.Name, len(texts))
	for i, text := range texts {
		text = shared.Printable(text)
		text = strings.ToValidUTF8(text[:min(len(text), trace.LongestName)], "")
		if _, known := t[text]; !known && len(t) < trace.MostNames {
			t[text] = trace.Name(len(t))
		}
		names[i] = t[text]
	}
	return func(own trace.Name) trace.Name {
		if int(own) >= len(names) {
			return 0
		}
		return names[own]
	}
}

// spans builds a list in which each entry lasts until the next change.
type spans struct {
	list    []trace.Span
	current trace.Span
}

func (s *spans) change(at time.Duration, name trace.Name) {
	if s.current.End = at; s.current.Name != 0 {
		s.list = append(s.list, s.current)
	}
	s.current = trace.Span{Begin: at, Name: name}
}

func (p *part) rank(rename func(trace.Name) trace.Name) trace.Rank {
	rank := trace.Rank{Dropped: p.Dropped, Uncertainty: max(p.clock.Uncertainty, p.largestShift())}
	var sections, phases spans
	var latest time.Duration
	clock, missing := p.times(), 0
	p.each(func(r *record) {
		latest = r.at()
		switch h := r.head(); h.kind() {
		case callKind:
			rank.Calls = append(rank.Calls, trace.Call{
				Span:  trace.Span{Begin: clock(time.Duration(r[2])), End: clock(latest), Name: rename(h.name())},
				Bytes: r[3], Peer: int32(h.peer()), Algorithm: rename(trace.Name(h.detail())),
			})
		case sectionKind:
			sections.change(clock(latest), rename(h.name()))
			phases.change(clock(latest), 0)
		case phaseKind:
			phases.change(clock(latest), rename(h.name()))
		case markKind:
			rank.Marks, missing = append(rank.Marks, trace.Mark{At: clock(latest), Name: rename(h.name())}), int(h.detail())
			fallthrough
		case valuesKind:
			for _, value := range r[2:][:min(2, missing)] {
				mark := &rank.Marks[len(rank.Marks)-1]
				mark.Values, missing = append(mark.Values, int(value)), missing-1
			}
		}
	})
	began := clock(p.Began)
	known := clock(max(latest, p.Full))
	rank.End = clock(max(latest, p.Full, p.Began, p.End))
	if p.Dropped > 0 {
		rank.Full = known
	} else {
		known = rank.End
	}
	if p.Began != 0 {
		rank.Calls = append(rank.Calls, trace.Call{Span: trace.Span{Begin: began, End: rank.End, Name: rename(p.Open.name())}, Peer: int32(p.Open.peer()), Open: true})
		if began < known {
			known = rank.End
		}
	}
	sections.change(known, 0)
	phases.change(known, 0)
	rank.Sections, rank.Phases, rank.Calls = sections.list, phases.list, slices.Clip(rank.Calls)
	return rank
}
