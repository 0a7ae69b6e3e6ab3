package sensors

import (
	"context"
	"time"
)

const (
	// mostReadingsPerSecond bounds what the owner hears from all machines together, apart from marks.
	mostReadingsPerSecond = 200
	// rest is how many times as long as a reading takes the next one waits.
	rest = 200
	// longestInterval keeps an energy counter from wrapping twice between readings.
	longestInterval = 10 * time.Second
)

// Interval returns the time between the readings of each of so many machines.
func Interval(machines int) time.Duration {
	return min(max(time.Second, time.Duration(machines)*time.Second/mostReadingsPerSecond), longestInterval)
}

// Sample reads at once, after each interval and for each mark, until ctx ends or tell fails.
// Slow sensors are read less often.
func (s *Set) Sample(ctx context.Context, interval time.Duration, marks <-chan int, tell func(Reading) error) {
	timer := time.NewTimer(interval)
	defer timer.Stop()
	quickest := longestInterval // any other reading may have waited for a core
	for mark := 0; ; {
		start := time.Now()
		reading := s.Read(start)
		quickest, reading.Mark = min(quickest, time.Since(start)), mark
		if tell(reading) != nil {
			return
		}
		timer.Reset(min(max(interval, rest*quickest), longestInterval))
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
			mark = 0
		case mark = <-marks:
		}
	}
}
