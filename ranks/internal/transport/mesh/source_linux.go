package mesh

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// sharePorts puts off the choice of a port until the callee is known. Otherwise each connection from
// a chosen address would take a port for itself, and a host of many ranks would run out.
func sharePorts(_, _ string, raw syscall.RawConn) error {
	return raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_BIND_ADDRESS_NO_PORT, 1) })
}
