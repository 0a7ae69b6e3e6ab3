//go:build trial

package classroom

import (
	"strconv"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared/room"
)

// TestTrialFullRooms has the real sizes and limits, and ranks that send faster than any browser.
func TestTrialFullRooms(t *testing.T) {
	for _, size := range []int{30, 61, room.MostStudents} {
		t.Run(strconv.Itoa(size), func(t *testing.T) {
			c := newClass(t, DefaultLimits())
			c.join(size)
			c.start(size)
			start := time.Now()
			run, stored := c.expectPass(size)
			t.Logf("%+v: the run took %.1f s and SUMMA %g s, with a residual of %.2f",
				run.Product, time.Since(start).Seconds(), run.Seconds, stored.Value("Room_Residual").Float())
		})
	}
}
