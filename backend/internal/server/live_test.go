package server

import (
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// liveRun is a run under way, whose owner is another process.
type liveRun struct {
	*store.Run
	tb testing.TB
	id string
}

func (b *bench) start() liveRun {
	run := sure(b.open().Create(b.tb.Context(), shared.Spec{Suite: "hpl"}, shared.System{}))
	b.tb.Cleanup(run.Release)
	return liveRun{run, b.tb, run.Created.Created.ID}
}

func (r liveRun) emit(e shared.Event) {
	summary := shared.Summary{ID: r.id, Status: shared.Running}
	if e.Time = time.Now(); e.Ended != nil {
		summary.Status = e.Ended.Status
	}
	sure(r.Append(r.tb.Context(), []shared.Event{e}, summary))
}

type viewer struct {
	*websocket.Conn
	tb testing.TB
}

func (b *bench) watch(id string, headers ...string) viewer {
	header := http.Header{}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	conn, response, err := (&websocket.Dialer{}).Dial("ws"+strings.TrimPrefix(b.web.URL, "http")+"/api/runs/"+id+"/live", header)
	if err != nil {
		b.tb.Fatal(err)
	}
	defer response.Body.Close()
	b.tb.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetReadDeadline(time.Now().Add(5 * time.Minute))
	return viewer{conn, b.tb}
}

func (v viewer) next() (events []shared.Event) {
	if err := v.ReadJSON(&events); err != nil {
		v.tb.Error(err)
	}
	return events
}

func TestAStalledViewerHoldsNobodyUp(t *testing.T) {
	b := newBench(t, "")
	run := b.start()
	stalled, keen := b.watch(run.id), b.watch(run.id)
	stalled.next()
	keen.next()
	// Together these are more than the sockets' buffers take, so the server's write to the stalled viewer blocks.
	const sections = 6
	for range sections {
		run.emit(shared.Event{Section: &shared.Section{Name: strings.Repeat("x", 2<<20)}})
		keen.next()
	}
	run.emit(shared.Event{Ended: &shared.Ending{Status: shared.Finished}})
	if last := keen.next(); len(last) != 1 || last[0].Ended == nil {
		t.Errorf("the keen viewer's last message has %d events", len(last))
	}
	if late := b.watch(run.id).next(); len(late) != sections+2 {
		t.Errorf("a late viewer gets %d events", len(late))
	}
	// Had the others waited for the stalled viewer to be dropped, it could not catch up now.
	for seen := 1; seen < sections+2 && !t.Failed(); {
		for _, e := range stalled.next() {
			if seen++; e.Seq != seen {
				t.Fatalf("event %d came in the place of %d", e.Seq, seen)
			}
		}
	}
}

func TestOnlyAViewerWhoStopsAnsweringIsDropped(t *testing.T) {
	t.Parallel()
	b := newBench(t, "")
	b.stallLimit = 3 * time.Second
	run := b.start()
	keen := b.watch(run.id)
	keen.next()
	last := make(chan []shared.Event)
	go func() { last <- keen.next() }() // reading answers the pings
	b.watch(run.id).next()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if _, status := b.ask(b.Token, "GET /api/status", nil); strings.Contains(status, `"viewers":1,`) {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the status is still %s", status)
		}
	}
	run.emit(shared.Event{Ended: &shared.Ending{Status: shared.Finished}})
	if events := <-last; len(events) != 1 || events[0].Ended == nil {
		t.Errorf("the viewer who answers gets %+v", events)
	}
}

func TestDeletingARunEndsItsWebsockets(t *testing.T) {
	b := newBench(t, "")
	run := b.start()
	if status, answer := b.ask(b.Token, "DELETE /api/runs/"+run.id, nil); status != http.StatusConflict || !strings.Contains(answer, "under way") {
		t.Errorf("deleting a run under way: %d %s", status, answer)
	}
	run.emit(shared.Event{Ended: &shared.Ending{Status: shared.Finished}})
	v := b.watch(run.id)
	v.next()
	if err := b.open().Delete(t.Context(), run.id); err != nil {
		t.Fatal(err)
	}
	if _, _, err := v.ReadMessage(); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the websocket stays open: %v", err)
	}
	if status, _ := b.ask("", "GET /api/runs/"+run.id+"/live", nil); status != http.StatusNotFound {
		t.Errorf("a viewer who comes back gets status %d", status)
	}
}

// BenchmarkViewers times a section of 64 KiB from its run's process to the last of 300 viewers, beside one who has stalled.
// The viewers share the server's CPUs, and decode what they get.
func BenchmarkViewers(b *testing.B) {
	s := newBench(b, "")
	run := s.start()
	_ = s.watch(run.id).NetConn().(*net.TCPConn).SetReadBuffer(1)
	viewers := make([]viewer, 300)
	for i := range viewers {
		viewers[i] = s.watch(run.id)
		viewers[i].next()
	}
	var delays []time.Duration
	for b.Loop() {
		var all sync.WaitGroup
		for _, v := range viewers {
			all.Go(func() { v.next() })
		}
		start := time.Now()
		run.emit(shared.Event{Section: &shared.Section{Name: strings.Repeat("x", 64<<10)}})
		all.Wait()
		delays = append(delays, time.Since(start))
	}
	b.ReportMetric(slices.Max(delays).Seconds()*1000, "worst-ms")
}
