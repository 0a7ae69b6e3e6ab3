package shm

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// ancestry lists a process's parent, the parent of that and so on. Zeros fill it up.
type ancestry [16]uint32

var ownAncestry = sync.OnceValue(func() (a ancestry) {
	a[0] = uint32(os.Getppid())
	for i := 1; i < len(a) && a[i-1] > 1; i++ {
		a[i] = parentOf(a[i-1])
	}
	return a
})

// parentOf returns 0 if the process cannot be seen.
func parentOf(pid uint32) (parent uint32) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var state string
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return parent
}

// toCommon returns the generations up to the nearest ancestor that another process has too, or 0 if there is none.
func (a ancestry) toCommon(other ancestry) int {
	return 1 + slices.IndexFunc(a[:], func(pid uint32) bool { return pid != 0 && slices.Contains(other[:], pid) })
}

var admitted struct {
	sync.Mutex
	generations int
}

// admit lets a peer read this process's memory. Under Yama a process may name one other whose descendants
// can. The parent would not do: a launcher's daemon may start each rank through a process of its own.
func admit(peer ancestry) {
	own := ownAncestry()
	admitted.Lock()
	defer admitted.Unlock()
	if generations := own.toCommon(peer); generations > admitted.generations {
		admitted.generations = generations
		_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(own[generations-1]), 0, 0, 0) // fails without Yama
	}
}
