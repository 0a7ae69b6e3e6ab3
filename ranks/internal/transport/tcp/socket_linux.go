package tcp

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls cannot block, so they bypass the scheduler, which would cost a tenth of the latency.

func sendParts(socket int, first, second []byte) (int, unix.Errno) {
	parts := [2]unix.Iovec{{Base: unsafe.SliceData(first)}, {Base: unsafe.SliceData(second)}}
	parts[0].SetLen(len(first))
	parts[1].SetLen(len(second))
	message := unix.Msghdr{Iov: &parts[0]}
	message.SetIovlen(len(parts))
	n, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(socket), uintptr(unsafe.Pointer(&message)), unix.MSG_NOSIGNAL)
	return max(int(n), 0), errno
}

func receiveInto(socket int, b []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(socket), uintptr(unsafe.Pointer(&b[0])), uintptr(len(b)), 0, 0, 0)
	return max(int(n), 0), errno
}
