package e2e

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared"
)

// joining returns a user with a queue of their own, who has pasted the first word of a join command.
func joining(t *testing.T, command string) user {
	t.Helper()
	link := regexp.MustCompile(`^FLOPDECK_JOIN='(\S+)' flopdeck agent\s*$`).FindStringSubmatch(command)
	if link == nil {
		t.Fatalf("%q is no command to paste", command)
	}
	u := newUser(t)
	u.env = []string{"FLOPDECK_JOIN=" + link[1]}
	return u
}

// expectAgents waits until the server lists just these, each as its name and its state.
func (s *server) expectAgents(want ...string) (agents []shared.Agent) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		_, answer := s.asOwner("GET /api/agents", "")
		var got []string
		agents = nil
		err := json.Unmarshal([]byte(answer), &agents)
		for _, a := range agents {
			got = append(got, a.Name+" "+string(a.State))
		}
		if err == nil && slices.Equal(got, want) {
			return agents
		} else if time.Now().After(deadline) {
			s.t.Fatalf("the agents are %s, want %q", answer, want)
		}
	}
}

func (s *server) endOf(id string) *shared.Result {
	s.t.Helper()
	r := &shared.Result{}
	s.follow(id, r, func() bool { return r.Status.Ended() })
	return r
}

func tinyRunOn(agents ...string) string {
	names, _ := json.Marshal(agents)
	return fmt.Sprintf(`{"suite": "dgemm", "ranks": %d, "options": {"n": "50"}, "agents": %s}`, len(agents), names)
}

// certificateFiles saves the self-signed certificate of a test server, and its key.
func certificateFiles(t *testing.T, of *httptest.Server) (certificate, key string) {
	secret, err := x509.MarshalPKCS8PrivateKey(of.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	return saved(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: of.Certificate().Raw}))),
		saved(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
}

func TestAgentsAndViewersBehindAProxyWithTLS(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewUnstartedServer(nil)
	defer proxy.Close()
	outer := "https://" + proxy.Listener.Addr().String()
	s, _ := serveWith(t, "--url", outer)
	inner, _ := url.Parse(s.url)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }}
	proxy.StartTLS()
	authority, _ := certificateFiles(t, proxy)

	command, token := s.issue("join", "lab")
	u := joining(t, command)
	distrustful := u.daemon("agent")
	distrustful.await("--ca names a private authority")
	distrustful.stop()
	agent := u.daemon("agent", "--ca", authority, "--name", "pi")
	s.expectAgents("pi idle")

	for body, cause := range map[string]string{tinyRunOn("pi", "po"): `\"po\" is not among`, tinyRunOn("pi", "pi"): "named twice"} {
		if status, answer := s.asOwner("POST /api/runs", body); status != http.StatusBadRequest || !strings.Contains(answer, cause) {
			t.Errorf("%s gives %d %s", body, status, answer)
		}
	}

	id := s.submit(tinyRunOn("pi"))
	viewer := websocket.Dialer{TLSClientConfig: proxy.Client().Transport.(*http.Transport).TLSClientConfig}
	for origin, want := range map[string]int{outer: http.StatusSwitchingProtocols, "https://other.example": http.StatusForbidden} {
		conn, response, _ := viewer.Dial("ws"+strings.TrimPrefix(outer, "http")+"/api/runs/"+id+"/live", http.Header{"Origin": {origin}})
		if response == nil || response.Body.Close() != nil || response.StatusCode != want {
			t.Fatalf("a viewer from %s gets %v", origin, response)
		}
		if conn != nil {
			if _, events, err := conn.ReadMessage(); conn.Close() != nil || !strings.Contains(string(events), id) {
				t.Errorf("the viewer reads %s, %v", events, err)
			}
		}
	}
	if r := s.endOf(id); r.Verdict != shared.Passed || r.Route != "agents" || r.Machine() != "pi" {
		t.Errorf("the run is %s on %s through %s: %s", r.Status, r.Machine(), r.Route, r.Error)
	}

	s.asOwner("DELETE /api/tokens/lab", "")
	if _, listed := s.asOwner("GET /api/agents", ""); listed != "[]\n" {
		t.Errorf("after the revocation, the agents are %s", listed)
	}
	agent.await("has been revoked")
	if <-agent.over; agent.ProcessState.ExitCode() != 2 || strings.Contains(agent.stderr.String(), token) {
		t.Errorf("the agent ended with %d:\n%s", agent.ProcessState.ExitCode(), agent.stderr.String())
	}
}

func TestServeSpeaksTLS(t *testing.T) {
	t.Parallel()
	signer := httptest.NewTLSServer(nil)
	signer.Close()
	certificate, key := certificateFiles(t, signer)
	s, run := serveWith(t, "--tls-cert", certificate, "--tls-key", key)
	address, _, _ := strings.Cut(s.link, "/#")
	if !strings.HasPrefix(address, "https://127.0.0.1:") {
		t.Fatalf("the link is %s", s.link)
	}
	command, _ := s.issue("join", "lab")
	u := joining(t, command)
	u.env = append(u.env, "SSL_CERT_FILE="+certificate)
	u.daemon("agent", "--ca", certificate).await("msg=joined")
	upload, _ := s.issue("upload", "class")
	if runtime.GOOS == "linux" { // other systems ignore SSL_CERT_FILE
		own := u.result("run --like " + address + "/runs/" + run.ID)
		if link := u.do("push", own.ID, "--to", upload); !strings.HasPrefix(link, address+"/runs/") {
			t.Errorf("the pushed run is at %s", link)
		}
	}

	s.refuses("go together", "serve", "--tls-cert", certificate)
	s.refuses("--tls-key cannot be used", "serve", "--tls-cert", key, "--tls-key", key)
	s.refuses("cannot have a path", "serve", "--url", address+"/flopdeck")
	s.refuses("must hold a join link", "agent")
	s.refuses("other users can see", "agent", upload)
	u.refuses("no PEM certificate", "agent", "--ca", key)
	u.refuses("begins with a letter", "agent", "--name", "a b")
	u.env = []string{"FLOPDECK_JOIN=" + upload}
	u.refuses("is not a join link", "agent")
	u.env = []string{"FLOPDECK_JOIN=" + strings.Replace(upload, "/upload", "/join", 1)}
	u.refuses("refuses the join token", "agent", "--ca", certificate)
}

func TestBrowserStartsARunOnAgents(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	b.open(t, s.url+"/agents#token="+s.token)
	b.waitForText(t, "#agents", "No machine has joined")
	b.click(t, "#sharing [value=join]")
	b.waitForText(t, "#sharing code", "flopdeck agent")
	for _, name := range []string{"left", "right", "spare"} {
		joining(t, b.text("#sharing code")).daemon("agent", "--name", name)
	}
	b.waitForText(t, "#agents", `(?s)3 of 3 agents.*left\s+idle.*\d cores? · [\d.]+ .iB`)

	b.click(t, "#agents .button")
	b.fill(t, "suite", "dgemm")
	b.click(t, "#machines [data-name=left]")
	b.click(t, "#machines [data-name=right]")
	agents := s.expectAgents("left idle", "right idle", "spare idle")
	b.waitForText(t, "#start", fmt.Sprintf("they fill %d cores", agents[0].Ranks+agents[1].Ranks))
	b.fill(t, "ranks", "3")
	b.fill(t, "option-n", "50")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "Finished, passed")
	// Agents on one network stack are one host, which has the name of the first.
	b.waitForText(t, "#cluster", `(?s)through agents.*left\s+1\s+3\s`)
	b.waitForText(t, "h1", "DGEMM on left")
	if after := s.expectAgents("left idle", "right idle", "spare idle"); after[1].Since.Equal(agents[1].Since) || !after[2].Since.Equal(agents[2].Since) {
		t.Errorf("the run did not have just the ticked agents: %+v", after)
	}
	b.expectNoStrays(t, s)
}
