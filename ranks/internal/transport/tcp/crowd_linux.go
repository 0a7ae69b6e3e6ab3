package tcp

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A crowd tells which of many sockets have something to read, at a cost that does not grow with their number.
type crowd struct {
	epoll  int
	events [64]unix.EpollEvent
}

func newCrowd() (*crowd, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &crowd{epoll: epoll}, err
}

// add takes in a socket. They are numbered from 0 as they come.
func (c *crowd) add(number, socket int) error {
	return unix.EpollCtl(c.epoll, unix.EPOLL_CTL_ADD, socket, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(number)})
}

func (c *crowd) remove(_, socket int) error {
	return unix.EpollCtl(c.epoll, unix.EPOLL_CTL_DEL, socket, nil)
}

// appendReady appends the numbers of sockets that have something to read. It never blocks.
func (c *crowd) appendReady(numbers []int) ([]int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(c.epoll), uintptr(unsafe.Pointer(&c.events)), uintptr(len(c.events)), 0, 0, 0)
	if errno != 0 && !errors.Is(errno, unix.EINTR) {
		return numbers, errno
	}
	for i := range int(n) {
		numbers = append(numbers, int(c.events[i].Fd))
	}
	return numbers, nil
}

// appendWatched appends what poll must watch to wait for any of the sockets.
func (c *crowd) appendWatched(watched []unix.PollFd) []unix.PollFd {
	return append(watched, readable(c.epoll))
}

func (c *crowd) close() error { return unix.Close(c.epoll) }
