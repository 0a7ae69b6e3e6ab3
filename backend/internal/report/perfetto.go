package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// Perfetto is the format that writes a run's trace, which the result does not hold: see [WritePerfetto].
const Perfetto = "perfetto"

func needTrace(io.Writer, *shared.Result) error {
	return errors.New("the format perfetto is written from a run's trace")
}

// WritePerfetto writes a trace in Chrome's trace event format, which Perfetto opens. Each rank is a thread.
// Sections, phases and calls are slices that nest, messages are flows between calls, and marks are instants.
func WritePerfetto(w io.Writer, t *trace.Trace) error {
	p := perfetto{Writer: bufio.NewWriterSize(w, 64<<10)}
	for _, text := range t.Names {
		quoted, _ := json.Marshal(text) // any string can be
		p.names = append(p.names, string(quoted))
	}
	p.put(`{"displayTimeUnit":"ns","traceEvents":[` + "\n" + `{"ph":"M","pid":1,"name":"process_name","args":{"name":"flopdeck"}}`)
	for rank := 0; rank < len(t.Ranks) && p.err == nil; rank++ {
		p.rank(rank, &t.Ranks[rank])
	}
	for id := 0; id < len(t.Messages) && p.err == nil; id++ {
		p.message(id, &t.Messages[id])
	}
	p.put("\n]}\n")
	return p.Flush()
}

type perfetto struct {
	*bufio.Writer
	names []string // as JSON
	err   error
}

func (p *perfetto) put(texts ...string) {
	for _, text := range texts {
		_, p.err = p.WriteString(text)
	}
}

func (p *perfetto) number(key string, n int64) {
	p.put(key)
	_, p.err = p.Write(strconv.AppendInt(p.AvailableBuffer(), n, 10))
}

// microseconds keeps every nanosecond.
func (p *perfetto) microseconds(key string, d time.Duration) {
	p.number(key, d.Microseconds())
	p.put(".", strconv.Itoa(1000 + int(d%time.Microsecond))[1:])
}

// open begins an event. Thread 0 would be taken for the system's idle task, so threads count from 1.
func (p *perfetto) open(phase, category, name string, rank int, at time.Duration) {
	p.put(",\n", `{"ph":"`, phase, `","cat":"`, category, `","name":`, name)
	p.number(`,"pid":1,"tid":`, int64(rank)+1)
	p.microseconds(`,"ts":`, at)
}

func (p *perfetto) slice(category string, rank int, s trace.Span) {
	p.open("X", category, p.names[s.Name], rank, s.Begin)
	p.microseconds(`,"dur":`, s.End-s.Begin)
}

func (p *perfetto) rank(rank int, r *trace.Rank) {
	p.put(fmt.Sprintf(",\n"+`{"ph":"M","pid":1,"tid":%d,"name":"thread_name","args":{"name":"rank %d"}}`, rank+1, rank))
	for _, s := range r.Sections {
		p.slice("section", rank, s)
		p.put("}")
	}
	for _, s := range r.Phases {
		p.slice("phase", rank, s)
		p.put("}")
	}
	for _, c := range r.Calls {
		p.slice("call", rank, c.Span)
		if c.Open {
			p.put(`,"args":{"returned":false`)
		} else {
			p.number(`,"args":{"bytes":`, c.Bytes)
		}
		if c.Peer != trace.NoPeer {
			p.number(`,"peer":`, int64(c.Peer))
		}
		if c.Algorithm != 0 {
			p.put(`,"algorithm":`, p.names[c.Algorithm])
		}
		p.put("}}")
	}
	for _, m := range r.Marks {
		p.open("i", "mark", p.names[m.Name], rank, m.At)
		values, _ := json.Marshal(append([]int{}, m.Values...)) // any numbers can be
		p.put(`,"s":"t","args":{"values":`, string(values), "}}")
	}
	if r.Dropped > 0 {
		p.open("i", "mark", `"buffer full"`, rank, r.Full)
		p.number(`,"s":"t","args":{"dropped":`, int64(r.Dropped))
		p.put("}}")
	}
}

// message writes a flow. Its binding point e ties its end to the call around it, and not to the next.
func (p *perfetto) message(id int, m *trace.Message) {
	if m.Unreceived {
		return
	}
	p.open("s", "message", `"message"`, int(m.From), m.Sent)
	p.number(`,"id":`, int64(id)+1)
	p.number(`,"args":{"bytes":`, m.Bytes)
	p.number(`,"tag":`, int64(m.Tag))
	p.put("}}")
	p.open("f", "message", `"message"`, int(m.To), m.Received)
	p.number(`,"bp":"e","id":`, int64(id)+1)
	p.put("}")
}
