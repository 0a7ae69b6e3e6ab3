package mem

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ShedCode unmaps the pages of the program's code and constants, which return from the page cache as they are used.
// Starting up has touched those of the server and the store too, and schedulers charge every rank for them.
func ShedCode() {
	self, _ := os.Executable()
	maps, _ := os.ReadFile("/proc/self/smaps")
	var start, end uintptr
	for line := range strings.Lines(string(maps)) {
		switch f := strings.Fields(line); {
		case len(f) < 2:
		case !strings.HasSuffix(f[0], ":"): // a mapping begins
			if start, end = 0, 0; f[1][1] != 'w' && strings.HasSuffix(line, " "+self+"\n") {
				_, _ = fmt.Sscanf(f[0], "%x-%x", &start, &end)
			}
		case f[0] == "Anonymous:" && f[1] == "0" && end > start: // a page that the loader has changed would be lost
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
