// Package profile records where a rank's time goes, as IPM does: by call, size, peer and region.
//
// One goroutine records, without allocating or waiting. Any other may take a snapshot meanwhile.
package profile

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
)

const (
	// mostKeys bounds a profile. Further calls are still counted and timed, but without size and peer.
	mostKeys = 1 << 15
	// spareKeys is room for those: a key for each kind of call in each region.
	spareKeys = mostRegions * 32
	indexBits = 17
)

// Recorder holds the profile of one rank.
type Recorder struct {
	start time.Time
	// names are those of the kinds of call.
	names   []string
	index   []int32 // a hash table of positions in entries, from 1
	entries []entry
	used    atomic.Int32

	mu sync.Mutex // guards regions, and is held only to copy them
	regions
}

// key packs a region, a kind of call, a bucket and a peer.
type key uint64

func newKey(region int, call uint8, bucket, peer int) key {
	return key(region)<<48 | key(call)<<40 | key(bucket)<<32 | key(peer+1)
}

func (k key) parts() (region int, call uint8, bucket, peer int) {
	return int(k >> 48), uint8(k >> 40), int(uint8(k >> 32)), int(uint32(k)) - 1
}

type entry struct {
	key                           key
	count, bytes, total, min, max atomic.Int64
}

// New starts a profile on the calling thread, which must be locked for the hardware counters to follow it.
func New(names []string) *Recorder {
	r := &Recorder{start: clock.Now(), names: names, index: make([]int32, 1<<indexBits), entries: make([]entry, mostKeys+spareKeys)}
	r.regions = newRegions(hardwareEvents)
	return r
}

// Now returns the time on the recorder's clock.
func (r *Recorder) Now() time.Duration { return clock.Since(r.start) }

// bucketOf numbers the sizes that are left when all but the three highest bits are cleared.
func bucketOf(bytes int) int {
	shift := max(0, bits.Len(uint(bytes))-3)
	return 4*shift + bytes>>shift
}

func bucketSize(bucket int) int {
	shift := max(0, bucket/4-1)
	return (bucket - 4*shift) << shift
}

// Add records a call that began at some time and has just ended. A peer of -1 is none.
func (r *Recorder) Add(call uint8, peer, bytes int, began time.Duration) {
	elapsed := int64(r.Now() - began)
	e := r.find(newKey(r.current, call, bucketOf(bytes), peer), mostKeys, elapsed)
	if e == nil {
		e = r.find(newKey(r.current, call, 0, -1), len(r.entries), elapsed)
	}
	if elapsed < e.min.Load() {
		e.min.Store(elapsed)
	}
	if elapsed > e.max.Load() {
		e.max.Store(elapsed)
	}
	e.total.Add(elapsed)
	e.bytes.Add(int64(bytes))
	e.count.Add(1)
}

// find returns the entry for a key. It makes one, with a first minimum, unless limit entries exist.
func (r *Recorder) find(k key, limit int, first int64) *entry {
	const goldenRatio = 0x9e3779b97f4a7c15
	slot := (k * goldenRatio) >> (64 - indexBits)
	for ; r.index[slot] != 0; slot = (slot + 1) % (1 << indexBits) {
		if e := &r.entries[r.index[slot]-1]; e.key == k {
			return e
		}
	}
	if int(r.used.Load()) >= limit {
		return nil
	}
	e := &r.entries[r.used.Load()]
	e.key = k
	e.min.Store(first)
	r.index[slot] = r.used.Add(1)
	return e
}
