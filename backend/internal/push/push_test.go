package push

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/shared"
)

var finished = &shared.Result{Version: 1, ID: "own-id", Status: shared.Finished, Origin: &shared.Origin{ID: "older-id"}}

func serve(t *testing.T, handle http.HandlerFunc) Target {
	s := httptest.NewServer(handle)
	t.Cleanup(s.Close)
	return Target{s.URL, "secret"}
}

func TestTheTargetComesFromALinkAFileOrTheEnvironment(t *testing.T) {
	for _, c := range []struct{ link, file, environment, address, token, cause string }{
		{link: "https://bench/upload#token=a", environment: "c", address: "https://bench", token: "a"},
		{link: "http://bench:81/#token=a", file: "b\n", address: "http://bench:81", token: "b"},
		{link: "http://board/", environment: "http://board/upload#token=c", address: "http://board", token: "c"},
		{link: "http://upload#token=a", address: "http://upload", token: "a"},
		{link: "http://bench", cause: "needs an upload token"},
		{link: "http://bench", file: "two words", cause: "damaged"},
		{link: "http://bench/board#token=secret", cause: "only reads"},
		{link: "http://bench/runs/abc#token=secret", cause: "path"},
		{link: "bench:8080#token=secret", cause: "must be like"},
	} {
		got, err := NewTarget(c.link, c.file, c.environment)
		if got != (Target{c.address, c.token}) || err != nil && (!strings.Contains(err.Error(), c.cause) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%+v gives %v, %v", c, got, err)
		}
	}
}

func TestNeitherTheTokenNorAnIDGoesAstray(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	_, err := Send(t.Context(), serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "-id") {
			t.Errorf("the run was sent as %s", body)
		}
		http.Redirect(w, r, elsewhere.Address+r.URL.Path, http.StatusTemporaryRedirect)
	}), finished, nil)
	if err == nil || !strings.Contains(err.Error(), "redirects to "+elsewhere.Address) {
		t.Errorf("error %v", err)
	}
}

func TestEveryAnswerButALinkIsAClearError(t *testing.T) {
	for _, c := range []struct {
		ours        bool
		status      int
		body, cause string
		refused     bool
	}{
		{false, 200, "<html>", "not a flopdeck server", true},
		{false, 401, `{"error": "log in"}`, "not a flopdeck server", true},
		{false, 413, "", "proxy", true},
		{false, 502, "", "may be down", false},
		{true, 400, `{"error": "no\u001b[2J"}`, "says: no [2J", true},
		{true, 500, `{"error": "disk full"}`, "could not store the run: disk full", false},
		{true, 201, `{"link": "http://a/runs/b\u001b[2J"}`, "no link", false},
		{true, 201, `{"link": "` + strings.Repeat("a", longestAnswer), "damaged", false},
	} {
		_, err := Send(t.Context(), serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if c.ours {
				w.Header().Set(server.VersionHeader, "1")
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}), finished, nil)
		if _, refused := errors.AsType[RefusedError](err); err == nil || !strings.Contains(err.Error(), c.cause) || refused != c.refused {
			t.Errorf("%d %.40s gives %v, want %q", c.status, c.body, err, c.cause)
		}
	}
}

func TestAServerThatIsSilentOrGoneIsGivenUpOn(t *testing.T) {
	transport := client.Transport.(*http.Transport)
	transport.ResponseHeaderTimeout = time.Millisecond
	defer func() { transport.ResponseHeaderTimeout = answerTime }()
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		<-r.Context().Done()
	}))
	for _, cause := range []string{"did not answer in time", "cannot be reached"} {
		if _, err := Send(t.Context(), Target{silent.URL, "secret"}, finished, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
		silent.Close()
	}
}

func TestARunThatCannotBeTakenIsNotSent(t *testing.T) {
	to := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("it was sent") })
	for cause, run := range map[string]*shared.Result{
		"still running": {Status: shared.Running},
		"at most":       {Status: shared.Finished, Error: strings.Repeat("x", server.MaxUpload)},
	} {
		if _, err := Send(t.Context(), to, run, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
	}
}
