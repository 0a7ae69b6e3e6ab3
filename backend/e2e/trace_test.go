package e2e

import (
	"encoding/json"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// pairsOfRanks has each of four ranks send 25 timed messages of 1000 bytes to its partner.
const pairsOfRanks = "run bandwidth --np 4 --start 1000 --end 1000 --roundtrips 25 --trace"

func (s *server) fetchTrace(id string, headers ...string) *trace.Trace {
	s.t.Helper()
	status, answer := s.call("GET /api/runs/"+id+"/trace", "", headers...)
	tr, err := trace.Decode([]byte(answer))
	if err != nil {
		s.t.Fatalf("the trace of %s: %d %.200q: %v", id, status, answer, err)
	}
	return tr
}

func TestATraceHoldsTheRunsMessagesOnEveryTransport(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	run := s.result(pairsOfRanks + " --transport " + strings.Join(transports, ","))
	tr, timed := s.fetchTrace(run.ID), 0
	if *run.Trace != *shared.SummariseTrace(tr) || run.TraceGaps() != nil {
		t.Errorf("the result says %+v of %d events", run.Trace, tr.Events())
	}
	for _, m := range tr.Messages {
		sender := &tr.Ranks[m.From]
		if m.Unreceived || sender.CallAt(m.Sent) == nil || tr.Ranks[m.To].CallAt(m.Received) == nil {
			t.Fatalf("%+v does not lead from a call to a call", m)
		}
		if phase := sender.PhaseAt(m.Sent); phase != nil && tr.Text(phase.Name) == "timed" && m.Bytes == 1000 && m.To == (m.From+2)%4 && !m.Collective {
			timed++
		}
	}
	if timed != 100*len(transports) {
		t.Errorf("%d timed messages, want 100 on each transport", timed)
	}
	file := s.do("show --format perfetto", run.ID)
	if _, download := s.call("GET /api/runs/"+run.ID+"?format=perfetto", ""); download != file {
		t.Errorf("the download is not what show prints: %.200s", download)
	}
	checkPerfetto(t, file, tr)
}

// checkPerfetto holds a file to what Perfetto needs: slices that nest, and flows that lead forwards from a call to a call.
func checkPerfetto(t *testing.T, file string, tr *trace.Trace) {
	type event struct {
		Ph, Cat, Name, Bp string
		Tid, ID           int
		Ts, Dur           float64
	}
	var parsed struct{ TraceEvents []event }
	if err := json.Unmarshal([]byte(file), &parsed); err != nil {
		t.Fatal(err)
	}
	nanoseconds := func(microseconds float64) int { return int(math.Round(1000 * microseconds)) }
	end := func(e event) int { return nanoseconds(e.Ts) + nanoseconds(e.Dur) }
	slices.SortStableFunc(parsed.TraceEvents, func(a, b event) int { return nanoseconds(a.Ts) - nanoseconds(b.Ts) })
	open, started, count := map[int][]event{}, map[int]bool{}, 0
	for _, e := range parsed.TraceEvents {
		around := slices.DeleteFunc(open[e.Tid], func(outer event) bool {
			return end(outer) < nanoseconds(e.Ts) || e.Ph == "X" && end(outer) == nanoseconds(e.Ts)
		})
		switch open[e.Tid] = around; e.Ph {
		case "X":
			if len(around) > 0 && end(around[len(around)-1]) < end(e) {
				t.Fatalf("%+v sticks out of %+v", e, around)
			}
			open[e.Tid], count = append(around, e), count+1
		case "s", "f":
			if len(around) == 0 || around[len(around)-1].Cat != "call" || started[e.ID] != (e.Ph == "f" && e.Bp == "e") {
				t.Fatalf("the flow %+v lies in %+v", e, around)
			}
			if started[e.ID] = true; e.Ph == "f" {
				count++
			}
		case "i":
			count++
		}
	}
	if count != tr.Events() {
		t.Errorf("the file has %d events of %d", count, tr.Events())
	}
}

func TestAFullTraceSaysSoAndIsPushedButNotExported(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.refuses("needs --trace", "run", "dgemm", "--trace-events", "10")
	u.refuses("needs --trace", "run", "dgemm", "--format", "perfetto")
	u.refuses("from 1 to 4000000", "run", "dgemm", "--np", "2", "--trace", "--trace-events", "4000001")
	got := u.try(strings.Fields(pairsOfRanks + " --trace-events 50 --format json")...)
	var run shared.Result
	warning := regexp.MustCompile(`buffer of 50 events filled on 4 ranks, first after [\d.]+ [mµ]?s, and [1-9]\d+ later events were dropped`)
	if err := json.Unmarshal([]byte(got.stdout), &run); err != nil || got.status != 0 || !warning.MatchString(got.stderr) {
		t.Fatalf("the run gives %v and %+v", err, got)
	}

	class, _ := serveWith(t)
	link, token := class.issue("upload", "autumn")
	pushed := filepath.Base(strings.TrimSpace(u.do("push --anonymous "+run.ID, "--to", link)))
	if copied := class.fetchRun(pushed); copied.Trace == nil || *copied.Trace != *run.Trace || class.fetchTrace(pushed, "Accept-Encoding", "identity").Events() != run.Trace.Events {
		t.Errorf("the copy has the trace %+v, want %+v", copied.Trace, run.Trace)
	}
	if _, page := class.call("GET /runs/"+pushed, ""); !warning.MatchString(page) || !strings.Contains(page, "format=perfetto") {
		t.Error("the page lacks the warning or the download")
	}
	damaged := strings.Replace(got.stdout, `"seq":`, `"packedTrace": "AAAA", "seq":`, 1)
	if status, answer := class.call("POST /api/uploads", damaged, "Authorization", "Bearer "+token); status != http.StatusBadRequest || !strings.Contains(answer, "trace is damaged") {
		t.Errorf("a damaged trace gives %d %s", status, answer)
	}

	export := filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(export, []byte(got.stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	imported := strings.TrimSpace(class.do("import", export))
	class.refuses("has no trace here", "show", imported, "--format", "perfetto")
	_, page := class.call("GET /runs/"+imported, "")
	for _, page := range []string{page, u.do("show --format html", run.ID)} {
		if strings.Contains(page, `id="timeline"`) || strings.Contains(page, "format=perfetto") {
			t.Error("a page offers a trace that it does not have")
		}
	}
}
