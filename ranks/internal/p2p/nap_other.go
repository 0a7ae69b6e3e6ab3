//go:build !linux

package p2p

import "time"

func nap(d time.Duration) { time.Sleep(d) }
