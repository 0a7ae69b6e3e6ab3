package e2e

import (
	"sync"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// server is a running "flopdeck serve". Its url is the loopback one, whatever its link says.
type server struct {
	user
	process          *daemon
	url, link, token string
}

// firstServer compiles the dashboard into the cache. Servers that started beside it would each compile their own.
var firstServer sync.Once

func startServer(t *testing.T, flags ...string) *server {
	t.Helper()
	firstServer.Do(func() { newUser(t).serve().call("GET /web/app.wasm", "") })
	return newUser(t).serve(flags...)
}

// serveWith starts a server without the toolchain that would compile its wasm.
// Its store has one run, which is made first because ranks rest while a server is up.
func serveWith(t *testing.T, flags ...string) (*server, *shared.Result) {
	t.Helper()
	u := newUser(t)
	run := u.result("run dgemm --n 40")
	s := u.with("PATH=").serve(flags...)
	s.user = u
	return s, &run
}

// serve starts a server, and stops it when the test ends.
func (u user) serve(flags ...string) *server {
	u.t.Helper()
	d := u.daemon(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	link := d.await(`(\S+/#token=(\w+))\n`)
	port := d.await(`(?m)^(?:Listening on|Open) \S+:(\d+)`)[1]
	return &server{user: u, process: d, url: "http://127.0.0.1:" + port, link: link[1], token: link[2]}
}
