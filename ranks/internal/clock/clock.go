// Package clock is the one that measurements read. It is Go's own, except on Windows, where that moves in steps of up to 16 ms.
package clock

import "time"

// Until returns how long it is until a time that was derived from [Now].
func Until(t time.Time) time.Duration { return -Since(t) }
