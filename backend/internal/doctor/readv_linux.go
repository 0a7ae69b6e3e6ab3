package doctor

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// landmark is not on a stack, which could move.
var landmark byte

// readOwnMemory fails only where the call itself is filtered out or missing: Yama lets any process read itself.
func readOwnMemory() error {
	local := []unix.Iovec{{Base: new(byte), Len: 1}}
	_, err := unix.ProcessVMReadv(os.Getpid(), local, []unix.RemoteIovec{{Base: uintptr(unsafe.Pointer(&landmark)), Len: 1}}, 0)
	return err
}
