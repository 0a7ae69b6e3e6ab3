package mem

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// OnHeap reports whether buffers count towards the Go heap on this platform.
const OnHeap = false

// hugePage returns the size of a transparent huge page, or of a plain page if there are none.
var hugePage = sync.OnceValue(func() int {
	text, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size")
	size, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return max(size, os.Getpagesize())
})

// mostWaste is how far a buffer may be rounded up so that its end lies on a huge page too.
const mostWaste = 2 << 20

func reserve(size int) (block, aligned []byte, err error) {
	huge := hugePage()
	if size < huge/16 {
		block, err = mapAnonymous(size)
		return block, block, err
	}
	if huge <= mostWaste {
		size = (size + huge - 1) / huge * huge
	}
	if block, err = mapAnonymous(size + huge); err != nil {
		return nil, nil, err
	}
	aligned = block[padding(block, huge):][:size]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE) // only advice: plain pages work too
	return block, aligned, nil
}

func mapAnonymous(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
}

func release(block []byte) { _ = unix.Munmap(block) }

// Discard gives back the pages that lie wholly inside s, whose content is lost.
// s must come from an [Arena].
func Discard[T Plain](s []T) {
	b, page := Bytes(s), os.Getpagesize()
	b = b[min(len(b), padding(b, page)):]
	_ = unix.Madvise(b[:len(b)/page*page], unix.MADV_DONTNEED)
}
