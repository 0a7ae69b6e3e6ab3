package site

import (
	"compress/gzip"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flopdeck/flopdeck/backend/internal/wasm"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	runID  = "abcdefghijklmnopqrstuvwxyz"
	markup = `"></script><img src=x>`
)

func sampleRun(id string) (*shared.Result, error) {
	if id != runID {
		return nil, fs.ErrNotExist
	}
	r := &shared.Result{ID: id, Status: shared.Finished, Verdict: shared.Failed}
	r.System.Entered = map[string]string{"name": markup}
	r.Groups = []shared.Group{{Title: "Solve"}}
	r.Sections = []shared.Section{{
		Name: "Solve", Verdict: shared.Failed,
		Figures: []shared.Figure{
			{Label: "Right", Group: "Solve", Value: shared.Real(12.3456), Better: shared.Higher, Verdict: shared.Passed},
			{
				Label: "Wrong", Group: "Solve", Value: shared.Real(987.6), Better: shared.Higher, Verdict: shared.Failed,
				Headline: true, PerRank: []shared.Value{shared.Real(987.6), shared.Real(987.6)},
			},
		},
		Tables: []shared.Table{{
			Group: "Solve", Detail: true,
			Columns: []shared.Column{{Key: "n"}, {Key: "rate", Better: shared.Higher}, {Key: "extra", Label: "Export only", Detail: true}},
			Cases: []shared.Case{
				{Values: []shared.Value{shared.Int(1), shared.Real(45.678)}, Verdict: shared.Passed},
				{Values: []shared.Value{shared.Int(2), shared.Real(987.6)}, Verdict: shared.Failed},
			},
			Charts: []shared.Chart{{Kind: shared.Lines, X: "n", Y: []string{"rate"}}},
		}},
	}}
	return r, nil
}

func pending() http.Handler { return New(wasm.New(fstest.MapFS{}), sampleRun, "http://192.0.2.7:8080") }

func get(site http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, "http://127.0.0.1"+path, nil), httptest.NewRecorder()
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	site.ServeHTTP(response, request)
	return response
}

func checkText(t *testing.T, text string, wanted, unwanted []string) {
	t.Helper()
	for _, s := range wanted {
		if !strings.Contains(text, s) {
			t.Errorf("%q is missing", s)
		}
	}
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			t.Errorf("%q is there", s)
		}
	}
}

func TestStatuses(t *testing.T) {
	site := pending()
	for want, paths := range map[int][]string{
		http.StatusOK:       {"/", "/runs/" + runID, "/app.js", "/wasm_exec.js", "/web/base.css", "/web/styles.css", "/web/icon.svg", "/robots.txt"},
		http.StatusNotFound: {"/runs/" + strings.Repeat("a", 26), "/runs/short", "/runs/", "/sitemap.xml", "/ads.txt", "/web/", "/web/web.go"},
	} {
		for _, path := range paths {
			if got := get(site, path).Code; got != want {
				t.Errorf("%s has status %d, want %d", path, got, want)
			}
		}
	}
}

func TestRunIsPreRendered(t *testing.T) {
	html := get(pending(), "/runs/"+runID).Body.String()
	checkText(t, html, []string{"/app.js", `id="result"`}, []string{markup, "https://"})
	visible, _, _ := strings.Cut(html, `id="result"`)
	checkText(t, visible,
		[]string{"System Information", "&lt;img src=x&gt;", "12.35", "45.68", "<svg", "Check failed", "compiles its dashboard"},
		[]string{"987.6", "Export only"})
}

func TestPagesWorkWithoutAToolchain(t *testing.T) {
	t.Setenv("PATH", "")
	app := wasm.New(fstest.MapFS{})
	if app.Build(t.Context(), nil) == nil {
		t.Fatal("built without a toolchain")
	}
	site := New(app, sampleRun, "http://192.0.2.7:8080")
	checkText(t, get(site, "/runs/"+runID).Body.String(), []string{"12.35", "no go command"}, []string{"/app.js", "/wasm_exec.js"})
	if got := get(site, "/web/app.wasm").Code; got != http.StatusServiceUnavailable {
		t.Errorf("the wasm has status %d", got)
	}
}

func TestOnlyAssetsAreCached(t *testing.T) {
	site := pending()
	tag := get(site, "/web/base.css").Header().Get("ETag")
	if got := get(site, "/web/base.css", "If-None-Match", tag).Code; got != http.StatusNotModified {
		t.Errorf("an unchanged asset has status %d", got)
	}
	tag = get(site, "/app.js").Header().Get("ETag")
	if page := get(site, "/runs/"+runID, "If-None-Match", tag); page.Code != http.StatusOK || page.Header().Get("ETag") != "" {
		t.Errorf("a page has status %d and headers %v", page.Code, page.Header())
	}
	checkText(t, get(site, "/app-worker.js").Body.String(), []string{"install"}, []string{"fetch", "caches"})
}

func TestGzipOnlyWhenAccepted(t *testing.T) {
	for accept, want := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "br, gzip": true, "GZIP; q=0.5": true} {
		response := get(pending(), "/", "Accept-Encoding", accept)
		if got := response.Header().Get("Content-Encoding") == "gzip"; got != want {
			t.Fatalf("for %q, gzip is %v", accept, got)
		}
		var body io.Reader = response.Body
		if want {
			var err error
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		html, _ := io.ReadAll(body)
		checkText(t, string(html), []string{"</html>"}, nil)
	}
}
