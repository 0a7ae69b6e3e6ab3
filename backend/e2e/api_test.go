package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared"
)

// call sends a request such as "GET /api/runs". Headers are pairs of a name and a value.
func (s *server) call(request, body string, headers ...string) (status int, answer string) {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

func (s *server) asOwner(request, body string) (int, string) {
	s.t.Helper()
	return s.call(request, body, "Authorization", "Bearer "+s.token)
}

func (s *server) submit(body string) (id string) {
	s.t.Helper()
	var created struct{ ID string }
	if status, answer := s.asOwner("POST /api/runs", body); status != http.StatusCreated || json.Unmarshal([]byte(answer), &created) != nil {
		s.t.Fatalf("starting a run: %d %s", status, answer)
	}
	return created.ID
}

// follow folds a run's events into r, over a new websocket, until enough holds.
func (s *server) follow(id string, r *shared.Result, enough func() bool) {
	s.t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(s.url, "http")+"/api/runs/"+id+"/live?after="+strconv.Itoa(r.Seq), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(5 * time.Minute))
	for !enough() {
		var events []shared.Event
		if err := conn.ReadJSON(&events); err != nil {
			s.t.Fatal(err)
		}
		for _, e := range events {
			r.Apply(e)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	id := s.submit(`{"suite": "dgemm", "options": {"n": "40"}}`)
	for want, headers := range map[int][][]string{
		http.StatusOK:        {nil, {"Origin", s.url}, {"Host", "localhost"}},
		http.StatusForbidden: {{"Origin", "http://other.example"}, {"Host", "other.example"}},
	} {
		for _, h := range headers {
			if status, _ := s.call("GET /api/runs/"+id, "", h...); status != want {
				t.Errorf("reading with %v: status %d, want %d", h, status, want)
			}
		}
	}
}

func TestTheAPINamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	run := "/api/runs/" + s.submit(`{"suite": "dgemm", "options": {"n": "40"}}`)
	for _, c := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"POST /api/runs", `{"suite": "hpl", "input": "MQo="}`, 400, "the file ends here"},
		{"POST /api/runs", `{"suite": "hpl", "hpl": {}}`, 400, "input file itself"},
		{"POST /api/runs", `{"suite": "dgemm", "options": {"n": "9000000"}}`, 400, "would fit"},
		{"POST /api/runs", `{"np": 2}`, 400, "unknown field"},
		{"POST /api/runs", `{"suite": "` + strings.Repeat("x", 300_000), 413, "at most"},
		{"PUT " + run + "/system", `{"speed": "fast"}`, 400, "positive number"},
		{"PUT " + run + "/system", `{"Compiler": "gcc"}`, 400, "cannot be edited"},
		{"PUT " + run + "/label", `{"title": "` + strings.Repeat("x", 201) + `"}`, 400, "at most 200 characters"},
		{"PUT " + run + "/label", `{"name": "x"}`, 400, "unknown field"},
		{"PUT /api/runs/none/label", "{}", 404, "no run"},
		{"DELETE /api/runs/none", "", 404, "no run"},
		{"POST /api/tokens", `{"scope": "owner"}`, 400, "upload or board"},
		{"POST /api/tokens", `{"scope": "board", "name": "../x"}`, 400, "begins with a letter"},
		{"DELETE /api/tokens/none", "", 404, "no token"},
		{"GET " + run + "?format=pdf", "", 400, "format must be"},
		{"GET /api/runs/none", "", 404, "no run"},
		{"GET /api/runs/none/live", "", 404, "no run"},
		{"POST /api/runs/none/cancel", "", 404, "no run"},
	} {
		if status, answer := s.asOwner(c.request, c.body); status != c.status || !strings.Contains(answer, c.cause) {
			t.Errorf("%s %.50s: %d %s; want %d and %q", c.request, c.body, status, answer, c.status, c.cause)
		}
	}
}

func TestATerminalRunIsLiveAndSurvivesADroppedConnection(t *testing.T) {
	s := startServer(t)
	many := strings.Repeat("2 ", 20)
	terminal := s.command("run", "hpl", "--np", "2", "--input", input(t, map[int]string{6: "1500", 11: "1", 12: "2", 14: "20", 15: many, 16: "20", 17: many, 18: "20", 19: many}))
	var stderr strings.Builder
	terminal.Stderr = &stderr
	if err := terminal.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = terminal.Process.Kill() })
	var runs []shared.Summary
	for range 600 {
		if _, list := s.asOwner("GET /api/runs", ""); json.Unmarshal([]byte(list), &runs) != nil || len(runs) > 0 {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	id, watched := runs[0].ID, &shared.Result{}
	s.follow(id, watched, func() bool {
		return watched.Progress.SecondsLeft > 0 && len(watched.Section("HPL").Table("cases").Cases) > 0
	})
	s.asOwner("PUT /api/runs/"+id+"/system", `{"location": " =cellar "}`)
	s.asOwner("POST /api/runs/"+id+"/cancel", "")
	s.follow(id, watched, func() bool { return watched.Status.Ended() })

	if _ = terminal.Wait(); terminal.ProcessState.ExitCode() != 130 || !strings.Contains(stderr.String(), s.url+"/runs/"+id) {
		t.Errorf("the terminal ended with %d:\n%s", terminal.ProcessState.ExitCode(), &stderr)
	}
	late := &shared.Result{}
	s.follow(id, late, func() bool { return late.Status.Ended() })
	if !reflect.DeepEqual(watched, late) || late.Status != shared.Cancelled {
		t.Errorf("an early viewer has\n%+v\nand a late one\n%+v", watched, late)
	}
	if _, table := s.call("GET /api/runs/"+id+"?format=csv", ""); !strings.Contains(table, ",Location,'=cellar,") {
		t.Errorf("the entry is not plain text in\n%s", table)
	}
	if next := s.result("run dgemm --n 40"); next.System.Entered["location"] != "=cellar" {
		t.Errorf("the next run starts with the entries %v", next.System.Entered)
	}
}
