//go:build !windows

package clock

import "time"

// Now returns a reading for [Since].
func Now() time.Time { return time.Now() }

// Since returns the time that has passed since a reading.
func Since(t time.Time) time.Duration { return time.Since(t) }
