package tcp

import (
	"errors"

	"golang.org/x/sys/unix"
)

// A crowd tells which of many sockets have something to read. The file for Linux describes its methods.
type crowd struct{ sockets []unix.PollFd }

func newCrowd() (*crowd, error) { return &crowd{}, nil }

func (c *crowd) add(_, socket int) error {
	c.sockets = append(c.sockets, readable(socket))
	return nil
}

func (c *crowd) remove(number, _ int) error {
	c.sockets[number] = readable(-1)
	return nil
}

func (c *crowd) appendReady(numbers []int) ([]int, error) {
	if _, err := unix.Poll(c.sockets, 0); err != nil && !errors.Is(err, unix.EINTR) {
		return numbers, err
	}
	for number, socket := range c.sockets {
		if socket.Revents != 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

func (c *crowd) appendWatched(watched []unix.PollFd) []unix.PollFd {
	return append(watched, c.sockets...)
}

func (c *crowd) close() error { return nil }
