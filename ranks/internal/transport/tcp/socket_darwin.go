package tcp

import (
	"errors"

	"golang.org/x/sys/unix"
)

func sendParts(socket int, first, second []byte) (int, unix.Errno) {
	return outcome(unix.Writev(socket, [][]byte{first, second}))
}

func receiveInto(socket int, b []byte) (int, unix.Errno) { return outcome(unix.Read(socket, b)) }

func outcome(n int, err error) (int, unix.Errno) {
	errno, _ := errors.AsType[unix.Errno](err)
	return max(n, 0), errno
}
