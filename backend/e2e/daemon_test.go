package e2e

import (
	"os"
	"regexp"
	"testing"
	"time"
)

// daemon is a flopdeck that runs until it is stopped, at the latest when the test ends.
type daemon struct {
	*started
	t    *testing.T
	over chan struct{}
}

func (u user) daemon(args ...string) *daemon {
	u.t.Helper()
	d := &daemon{started: u.start(args...), t: u.t, over: make(chan struct{})}
	go func() {
		defer close(d.over)
		d.wait()
	}()
	u.t.Cleanup(d.stop)
	return d
}

func (d *daemon) stop() {
	_ = d.Process.Signal(os.Interrupt)
	<-d.over
}

// await returns the groups of a pattern, once that is in the standard error.
func (d *daemon) await(pattern string) []string {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		said := d.stderr.String()
		if found := regexp.MustCompile(pattern).FindStringSubmatch(said); found != nil {
			return found
		} else if time.Now().After(deadline) {
			d.t.Fatalf("%v has not said %q, but\n%s", d.Args, pattern, said)
		}
	}
}
