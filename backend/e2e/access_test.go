package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// issue returns the link of a new token, and the token in it.
func (u user) issue(scope, name string) (link, token string) {
	u.t.Helper()
	link = strings.TrimSpace(u.do("token issue", scope, "--name", name))
	_, token, _ = strings.Cut(link, "#token=")
	token, _, _ = strings.Cut(token, "'") // a join link stands within a command
	return link, token
}

func (s *server) fetchRun(id string) (r *shared.Result) {
	s.t.Helper()
	if status, answer := s.call("GET /api/runs/"+id, ""); status != http.StatusOK || json.Unmarshal([]byte(answer), &r) != nil {
		s.t.Fatalf("reading run %s: %d %s", id, status, answer)
	}
	return r
}

func (s *server) openRoom() (code string) {
	s.t.Helper()
	var room struct{ Code string }
	if status, answer := s.asOwner("POST /api/rooms", ""); status != http.StatusCreated || json.Unmarshal([]byte(answer), &room) != nil {
		s.t.Fatalf("opening a room: %d %s", status, answer)
	}
	return room.Code
}

func TestEveryRouteAdmitsOnlyThoseItIsFor(t *testing.T) {
	t.Parallel()
	s, run := serveWith(t, "--lessons", "testdata/lessons")
	id := run.ID
	export := s.do("show --format json", id)
	tokens := map[string]string{"nobody": "", "run link": id, "owner": s.token}
	for name, scope := range map[string]string{"upload": "upload", "board": "board", "revoked upload": "upload", "revoked board": "board", "spare": "board", "join": "join"} {
		_, tokens[name] = s.issue(scope, name)
	}
	s.do("token revoke", "revoked upload", "revoked board")
	code := s.openRoom()
	tokens["room code"] = code
	callers := []string{"nobody", "run link", "room code", "revoked upload", "revoked board", "upload", "board", "join", "owner"}
	owner, board, upload := []string{"owner"}, []string{"owner", "board"}, []string{"owner", "upload"}
	routes := []struct {
		pattern, body string
		admitted      []string
		status        int
	}{
		{"GET /{$}", "", callers, 200},
		{"GET /board", "", callers, 200},
		{"GET /compare?runs={id},{id}", "", callers, 200},
		{"GET /upload", "", callers, 200},
		{"GET /join", "", callers, 200},
		{"GET /agents", "", callers, 200},
		{"GET /lessons", "", callers, 200},
		{"GET /lessons/{lesson}", "", callers, 200},
		{"GET /api/lessons", "", callers, 200},
		{"GET /api/lessons/{lesson}", "", callers, 200},
		{"POST /api/lessons/{lesson}/runs", "", owner, 201},
		{"GET /runs/{id}", "", callers, 200},
		{"GET /api/runs/{id}", "", callers, 200},
		{"GET /api/runs/{id}/live", "", callers, 400},  // let in, but it is no websocket
		{"GET /api/runs/{id}/trace", "", callers, 404}, // let in, but this run has none
		{"GET /runs/{id}/replay", "", callers, 200},
		{"GET /runs/{id}/present", "", callers, 200},
		{"GET /api/runs/{id}/slide", "", callers, 400}, // let in, but it is no websocket
		{"PUT /api/runs/{id}/slide", `{"id": "live"}`, owner, 204},
		{"POST /api/uploads", export, upload, 201},
		{"GET /api/runs", "", board, 200},
		{"GET /api/list", "", board, 200},
		{"GET /api/board", "", board, 200},
		{"GET /api/agents/join", "", []string{"owner", "join"}, 400}, // let in, but it is no websocket
		{"GET /api/agents", "", owner, 200},
		{"GET /rooms", "", callers, 200},
		{"GET /r/{code}", "", callers, 200},
		{"GET /r/{id}", "", callers, 404},
		{"GET /r/{id}/rank.wasm", "", callers, 404},
		{"GET /api/runs/{code}", "", callers, 404},
		{"GET /api/rooms/{id}/join", "", callers, 404},
		{"GET /api/rooms/{code}/join", "", callers, 400}, // let in, but it is no websocket
		{"GET /api/rooms", "", owner, 200},
		{"POST /api/rooms", "", owner, 201},
		{"GET /api/rooms/{code}", "", owner, 200},
		{"POST /api/rooms/{code}/start", "", owner, 409}, // nobody is in it
		{"POST /api/rooms/{code}/stop", "", owner, 204},
		{"DELETE /api/rooms/{code}/students/{student}", "", owner, 404},
		{"DELETE /api/rooms/{code}", "", owner, 204},
		{"GET /api/history", "", owner, 200},
		{"GET /api/catalog", "", owner, 200},
		{"GET /api/status", "", owner, 200},
		{"POST /api/import", export, owner, 201},
		{"POST /api/runs", `{"suite": "dgemm", "options": {"n": "40"}}`, owner, 201},
		{"POST /api/runs/{id}/cancel", "", owner, 204},
		{"PUT /api/runs/{id}/system", "{}", owner, 204},
		{"PUT /api/runs/{id}/label", `{"title": "Mine"}`, owner, 204},
		{"GET /api/tokens", "", owner, 200},
		{"POST /api/tokens", `{"scope": "board"}`, owner, 201},
		{"DELETE /api/tokens/{name}", "", owner, 204},
		{"DELETE /api/runs/{id}", "", owner, 204},
	}
	var tested []string
	for _, route := range routes {
		tested = append(tested, route.pattern)
		request := strings.NewReplacer("{id}", id, "{name}", "spare", "{lesson}", "waiting", "{code}", code, "{student}", "1", "{$}", "").Replace(route.pattern)
		for _, caller := range callers {
			want := http.StatusUnauthorized
			if slices.Contains(route.admitted, caller) {
				want = route.status
			}
			status, answer := s.call(request, route.body, "Authorization", "Bearer "+tokens[caller])
			if status != want {
				t.Errorf("%s by %s: %d %.200s, want %d", route.pattern, caller, status, answer, want)
			}
			if caller != "owner" && !strings.Contains(request, id) && strings.Contains(answer, id) {
				t.Errorf("%s tells %s of the owner's run", route.pattern, caller)
			}
		}
	}
	sources, _ := filepath.Glob("../internal/server/*.go")
	for _, path := range sources {
		source, _ := os.ReadFile(path)
		for _, found := range regexp.MustCompile(`mux\.Handle\w*\("(\w+ /[^"]*)"`).FindAllSubmatch(source, -1) {
			if !slices.Contains(tested, string(found[1])) {
				t.Errorf("%s has the route %s, which this test lacks", path, found[1])
			}
		}
	}
}

func TestARunIsPushedFromOneServerToAnother(t *testing.T) {
	t.Parallel()
	home, run := serveWith(t)
	class, private := serveWith(t)
	home.do("label --title Mine --tag lab", run.ID)
	link, token := class.issue("upload", "autumn")
	_, board := class.issue("board", "wall")
	push := func(flags ...string) *shared.Result {
		t.Helper()
		id, isLink := strings.CutPrefix(home.do("push "+run.ID, flags...), class.url+"/runs/")
		if !isLink {
			t.Fatalf("push printed %q", id)
		}
		return class.fetchRun(strings.TrimSpace(id))
	}

	copied := push("--to", link)
	if !copied.Uploaded() || copied.ID == run.ID || copied.Label.Title != "Mine" || !reflect.DeepEqual(copied.Plan, home.fetchRun(run.ID).Plan) {
		t.Errorf("the copy is %+v", copied)
	}
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte(token+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if again := push("--to", class.url, "--token-file", file); again.ID != copied.ID {
		t.Errorf("the same push gives %s and %s", copied.ID, again.ID)
	}
	home.env = []string{"FLOPDECK_TOKEN=" + token}
	nameless := push("--to", class.url, "--anonymous", "--title", "Team 4")
	if nameless.System.Host == run.System.Host || nameless.Ranks[0].Host == run.System.Host || nameless.Label.Title != "Team 4" {
		t.Errorf("the anonymous copy is %+v", nameless)
	}
	if _, whole := class.call("GET /api/runs/"+copied.ID+"?format=json", ""); strings.Contains(whole, run.ID) {
		t.Error("the copy gives away the link of its original")
	}
	_, listed := class.call("GET /api/runs", "", "Authorization", "Bearer "+board)
	if !strings.Contains(listed, copied.ID) || !strings.Contains(listed, nameless.ID) || strings.Contains(listed, private.ID) {
		t.Errorf("the board has %s", listed)
	}

	home.refuses("refuses the token", "push", run.ID, "--to", home.url)
	home.refuses("has the scope board", "push", run.ID, "--to", class.url+"#token="+board)
	home.refuses("no run", "push", "none", "--to", link)
	home.refuses("--to", "push", run.ID)
	class.refuses("already", "token", "issue", "board", "--name", "autumn")
	class.refuses("no token named", "token", "revoke", "spring", "autumn")
	home.refuses("refuses the token", "push", run.ID, "--to", link)
	if left := class.do("token list"); strings.Contains(left, token) || !strings.Contains(left, class.url+"/board#token="+board) {
		t.Errorf("the tokens are\n%s", left)
	}
}

func TestARunIsLabelledAndDeleted(t *testing.T) {
	t.Parallel()
	s, run := serveWith(t)
	id := run.ID
	s.do("label --title Before --tag a,b --tag c --note", "two\nlines", id)
	s.do("label --title After --untag b --tag d", id)
	s.refuses("at most 40", "label", id, "--title", "Lost", "--tag", strings.Repeat("x", 41))
	if got, want := s.fetchRun(id).Label, (shared.Label{Title: "After", Tags: []string{"a", "c", "d"}, Note: "two\nlines"}); !reflect.DeepEqual(got, want) {
		t.Errorf("the label is %+v", got)
	}
	if list := s.do("list --format json"); !strings.Contains(list, `"After"`) {
		t.Errorf("the list is %s", list)
	}

	s.refuses(`no run "none"`, "delete", "none", id)
	for _, path := range []string{"/runs/" + id, "/api/runs/" + id, "/api/runs/" + id + "/live"} {
		if status, _ := s.call("GET "+path, ""); status != http.StatusNotFound {
			t.Errorf("%s has status %d after the deletion", path, status)
		}
	}
}

func TestLinksUseTheServersURL(t *testing.T) {
	t.Parallel()
	const url = "https://bench.example.org"
	s, run := serveWith(t, "--url", url+":443/")
	ran := s.try("run", "dgemm", "--n", "40")
	link, token := s.issue("upload", "")
	for _, text := range []string{s.link, link, ran.stderr, s.do("push --to", s.url+"#token="+token, run.ID)} {
		if !strings.Contains(text, url+"/") || strings.Contains(text, "127.0.0.1") {
			t.Errorf("this lacks the server's URL: %s", text)
		}
	}
	if status, _ := s.call("GET /runs/"+run.ID, "", "Host", "bench.example.org"); status != http.StatusOK {
		t.Errorf("the page has status %d under the URL's name", status)
	}
	s.refuses("cannot have a path", "serve", "--url", url+"/flopdeck")
}
