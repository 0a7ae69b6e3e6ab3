package clock

import (
	"testing"
	"time"
)

func TestItResolvesMicroseconds(t *testing.T) {
	finest := time.Hour
	for range 100 {
		start, step := Now(), time.Duration(0)
		for step == 0 {
			step = Since(start)
		}
		finest = min(finest, step)
	}
	if finest < 0 || finest > 50*time.Microsecond {
		t.Errorf("its finest step is %v", finest)
	}
}

func TestItKeepsPaceWithGosClock(t *testing.T) {
	const coarsest = 32 * time.Millisecond
	outer, start := time.Now(), Now()
	time.Sleep(100 * time.Millisecond)
	if got, most := Since(start), time.Since(outer); got < 100*time.Millisecond-coarsest || got > most+coarsest {
		t.Errorf("a sleep of 100 ms, which took at most %v, took %v", most, got)
	}
	if left := Until(start.Add(time.Hour)); left <= 0 || left >= time.Hour {
		t.Errorf("%v are left of an hour", left)
	}
}

func TestReadingItAllocatesNothing(t *testing.T) {
	if count := testing.AllocsPerRun(100, func() { Since(Now()) }); count > 0 {
		t.Errorf("%v allocations", count)
	}
}
