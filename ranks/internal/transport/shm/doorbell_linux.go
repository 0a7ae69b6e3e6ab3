package shm

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A doorbell wakes the owner of an inbox. Ringing costs a system call only if the owner sleeps.
type doorbell struct {
	page   []byte
	asleep *atomic.Bool // in the first page of the inbox
	event  int          // eventfd
}

// openDoorbell takes over the descriptor event.
func openDoorbell(inbox, event int) (*doorbell, error) {
	page, err := mapShared(inbox, 0, os.Getpagesize())
	if err != nil {
		return nil, errors.Join(err, unix.Close(event))
	}
	return &doorbell{page: page, asleep: (*atomic.Bool)(unsafe.Pointer(&page[0])), event: event}, nil
}

var one = [8]byte{1}

func (d *doorbell) ring() {
	if d.asleep.Load() && d.asleep.Swap(false) {
		_, _ = unix.Write(d.event, one[:]) // cannot fail: the counter is far from full
	}
}

// sleepUnless blocks until the bell rings, or else block returns, if there is one.
// It asks busy after raising the flag, so no ring is lost.
func (d *doorbell) sleepUnless(busy func() bool, block func(event int) (rung bool, err error)) error {
	d.asleep.Store(true)
	defer d.asleep.Store(false)
	if busy() {
		return nil
	}
	if block != nil {
		if rung, err := block(d.event); !rung {
			return err
		}
	}
	var count [8]byte
	if _, err := unix.Read(d.event, count[:]); err != nil && !errors.Is(err, unix.EINTR) {
		return fmt.Errorf("waiting for a message: %w", err)
	}
	return nil
}

func (d *doorbell) close() error { return errors.Join(unix.Munmap(d.page), unix.Close(d.event)) }

// mapShared maps part of an inbox with its pages in place, so that no message pays for a fault.
func mapShared(inbox, offset, size int) ([]byte, error) {
	memory, err := unix.Mmap(inbox, int64(offset), size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		return nil, fmt.Errorf("mapping shared memory: %w", err)
	}
	return memory, nil
}
