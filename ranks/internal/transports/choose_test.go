package transports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestTheHostsDecideTheTransport(t *testing.T) {
	const linux, mac, windows = "debian 13.1", "darwin 15.2", "Microsoft Windows 11 Pro 10.0"
	for _, c := range []struct {
		list, want string
		systems    []string
		ranks      []int
	}{
		{"", "shm", []string{linux}, []int{4}},
		{"shm+tcp", "shm", []string{linux}, []int{4}},
		{"auto", "tcp", []string{mac}, []int{4}},
		{"auto,tcp", "shm+tcp,tcp", []string{linux, linux}, []int{1, 2}},
		{"auto,tcp", "tcp", []string{linux, linux}, []int{1, 1}},
		{"auto", "tcp", []string{linux, mac}, []int{2, 2}},
		{"auto", "nats", []string{windows, linux}, []int{2, 2}},
		{"shm", "cannot join 2 hosts", []string{linux, linux}, []int{2, 2}},
		{"auto", "nats", []string{"FreeBSD 14.2"}, []int{2}},
		{"tcp,pigeon", `not "pigeon"`, []string{linux}, []int{2}},
		{"shm", "has no shm", []string{mac}, []int{2}},
	} {
		var systems []string
		for _, os := range c.systems {
			systems = append(systems, SystemOf(shared.System{OS: os}))
		}
		got, err := Resolve(c.list, systems, c.ranks)
		if refused := strings.Contains(c.want, " "); refused && !strings.Contains(fmt.Sprint(err), c.want) || !refused && (got != c.want || err != nil) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
