package e2e

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"sync"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// server is a running "flopdeck serve". Its url is the loopback one, whatever its link says.
type server struct {
	user
	url, link, token string
}

// firstServer compiles the dashboard into the cache. Servers that started beside it would each compile their own.
var firstServer sync.Once

func startServer(t *testing.T, flags ...string) *server {
	t.Helper()
	firstServer.Do(func() { newUser(t).serve(nil).call("GET /web/app.wasm", "") })
	return newUser(t).serve(nil, flags...)
}

// serveWith starts a server without the toolchain that would compile its wasm.
// Its store has one run, which is made first because ranks rest while a server is up.
func serveWith(t *testing.T, flags ...string) (*server, *shared.Result) {
	t.Helper()
	u := newUser(t)
	run := u.result("run dgemm --n 40")
	return u.serve([]string{"PATH="}, flags...), &run
}

// serve starts a server with more variables in its environment, and stops it when the test ends.
func (u user) serve(env []string, flags ...string) *server {
	u.t.Helper()
	s, cmd := &server{user: u}, u.command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	cmd.Env = append(cmd.Env, env...)
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		u.t.Fatal("the server cannot be started:", err)
	}
	u.t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if port := regexp.MustCompile(`^(?:Listening on|Open) \S+:(\d+)`).FindStringSubmatch(lines.Text()); port != nil && s.url == "" {
			s.url = "http://127.0.0.1:" + port[1]
		}
		if found := regexp.MustCompile(`\S+/#token=(\w+)`).FindStringSubmatch(lines.Text()); found != nil {
			s.link, s.token = found[0], found[1]
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return s
		}
	}
	u.t.Fatal("the server printed no link")
	return nil
}
