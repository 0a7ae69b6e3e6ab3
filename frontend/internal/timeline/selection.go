package timeline

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// mostListed is the messages that the detail of a call names.
const mostListed = 6

// selection is a message, a call, or else the stretch between two calls of a rank.
type selection struct {
	made    bool
	rank    int
	at      time.Duration
	call    *trace.Call
	message *trace.Message
}

func begunBy(r *trace.Rank, at time.Duration) int {
	return sort.Search(len(r.Calls), func(i int) bool { return r.Calls[i].Begin > at })
}

// selectAt takes the nearest call, if that is within some slack.
func selectAt(t *trace.Trace, rank int, at, slack time.Duration) selection {
	s, r := selection{made: true, rank: rank, at: at}, &t.Ranks[rank]
	next := begunBy(r, at)
	for i := max(0, next-1); i < min(next+1, len(r.Calls)); i++ {
		c := &r.Calls[i]
		if distance := max(c.Begin-at, at-c.End); distance <= slack {
			s.call, s.at, slack = c, max(c.Begin, min(at, c.End)), distance
		}
	}
	return s
}

// neighbour selects the rank's next call, or with a step of -1 the one before.
func (s selection) neighbour(t *trace.Trace, step int) selection {
	r := &t.Ranks[s.rank]
	i := begunBy(r, s.at)
	if s.call != nil {
		for &r.Calls[i-1] != s.call { // calls that take no time may begin together
			i--
		}
		i += step - 1
	} else if step < 0 {
		i--
	}
	if i < 0 || i >= len(r.Calls) {
		return s
	}
	c := &r.Calls[i]
	return selection{made: true, rank: s.rank, at: (c.Begin + c.End) / 2, call: c}
}

func (s selection) extent(t *trace.Trace) (begin, end time.Duration) {
	r := &t.Ranks[s.rank]
	switch {
	case s.message != nil:
		return s.message.Sent, s.message.Received
	case s.call != nil:
		return s.call.Begin, s.call.End
	case s.at > known(r):
		return known(r), t.Duration()
	}
	next := begunBy(r, s.at)
	if end = known(r); next < len(r.Calls) {
		end = min(end, r.Calls[next].Begin)
	}
	if next > 0 {
		begin = r.Calls[next-1].End
	}
	for _, spans := range [][]trace.Span{r.Sections, r.Phases} {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].End >= s.at })
		for _, span := range spans[max(0, i-1):min(i+1, len(spans))] {
			for _, edge := range []time.Duration{span.Begin, span.End} {
				if edge <= s.at {
					begin = max(begin, edge)
				} else {
					end = min(end, edge)
				}
			}
		}
	}
	return begin, end
}

type fact struct{ label, value string }

// describe returns a heading and the facts under it. It leaves out those that are empty.
func (s selection) describe(t *trace.Trace) (heading string, facts []fact) {
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, fact{label, value})
		}
	}
	r := &t.Ranks[s.rank]
	begin, end := s.extent(t)
	add("Began at", instant(float64(begin), float64(end), float64(end-begin)/100))
	add("Took", trace.Format(end-begin))
	switch m, c := s.message, s.call; {
	case m != nil:
		heading = fmt.Sprintf("Message from rank %d to rank %d", m.From, m.To)
		add("Size", shared.Bytes(int(m.Bytes)))
		if !m.Collective {
			add("Tag", fmt.Sprint(m.Tag))
		}
		add("Sent in", callName(t, r.CallAt(m.Sent)))
		add("Received in", callName(t, t.Ranks[m.To].CallAt(m.Received)))
	case c != nil:
		if heading = fmt.Sprintf("%s on rank %d", t.Text(c.Name), s.rank); c.Open {
			heading += ", which never returned"
		} else if c.Bytes > 0 {
			add("Size", shared.Bytes(int(c.Bytes)))
		}
		if role := "Peer"; c.Peer != trace.NoPeer {
			if inkOfCall(t.Text(c.Name)) == collectiveInk {
				role = "Root"
			}
			add(role, fmt.Sprint("rank ", c.Peer))
		}
		add("Algorithm", t.Text(c.Algorithm))
		to, from := s.partners(t)
		add("Sent to", to)
		add("Received from", from)
	case s.at > known(r):
		return fmt.Sprintf("Nothing of rank %d was recorded at this time", s.rank), nil
	default:
		heading = fmt.Sprintf("Rank %d between calls", s.rank)
	}
	add("Section", spanName(t, r.SectionAt(s.at)))
	add("Phase", spanName(t, r.PhaseAt(s.at)))
	if i := sort.Search(len(r.Marks), func(i int) bool { return r.Marks[i].At > s.at }) - 1; i >= 0 && r.SectionAt(r.Marks[i].At) == r.SectionAt(s.at) {
		add("Latest mark", strings.TrimSpace(t.Text(r.Marks[i].Name)+" "+strings.Trim(fmt.Sprint(r.Marks[i].Values), "[]")))
	}
	return heading, facts
}

func spanName(t *trace.Trace, s *trace.Span) string {
	if s == nil {
		return ""
	}
	return t.Text(s.Name)
}

func callName(t *trace.Trace, c *trace.Call) string {
	if c == nil {
		return ""
	}
	return t.Text(c.Name)
}

// partners lists the ranks that the selected call sent to, and those that it received from.
func (s selection) partners(t *trace.Trace) (to, from string) {
	var receivers, senders []int32
	messages := t.Sent(0, s.call.End)
	for i := range messages {
		m := &messages[i]
		if int(m.From) == s.rank && m.Sent >= s.call.Begin {
			receivers = append(receivers, m.To)
		}
		if int(m.To) == s.rank && !m.Unreceived && m.Received >= s.call.Begin && m.Received <= s.call.End {
			senders = append(senders, m.From)
		}
	}
	return listRanks(receivers), listRanks(senders)
}

func listRanks(ranks []int32) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(ranks[:min(len(ranks), mostListed)]), "[]"), " ", ", ")
	switch {
	case len(ranks) == 0:
		return ""
	case len(ranks) == 1:
		return "rank " + text
	case len(ranks) > mostListed:
		text += fmt.Sprintf(" and %d more", len(ranks)-mostListed)
	}
	return "ranks " + text
}
