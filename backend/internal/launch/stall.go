package launch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/ranks"
)

const (
	// deadlockSleep is how long all ranks must have slept, with no frame under way, to be deadlocked.
	// Any time would do that lets their heartbeats describe one moment.
	deadlockSleep = 3 * time.Second
	// cutSleep is how long a frame may be under way between two sleeping ranks. TCP has tried six times by then.
	cutSleep = 9 * time.Second
)

// wait is the sleep in which a rank's heartbeats find it. A rank that computes, however slowly, has none.
type wait struct {
	lasted    time.Duration
	transport string
	// peers are those of its unfinished sends and receives, with -1 for any.
	peers []int
	// sent and received count frames by peer. They are nil until the sleep has been described.
	sent, received map[int]uint32
	// compared means that the counts have been held against those of all ranks that slept as long.
	compared bool
}

func (w *wait) update(report ranks.Report) {
	beat := report.Heartbeat
	if beat.Asleep <= w.lasted {
		*w = wait{}
	}
	if w.lasted = beat.Asleep; beat.Stall != nil {
		w.transport, w.peers, w.sent, w.received = beat.Stall.Transport, beat.Stall.For, beat.Stall.Sent, beat.Stall.Received
	}
}

// slept reports whether a rank is known to be in a sleep of at least that length.
func (r *rank) slept(least time.Duration) bool {
	return r.wait.sent != nil && r.wait.lasted >= least && r.silence <= overdue
}

// owes reports whether a frame that one sleeping rank has sent has not reached another.
func owes(from, to *rank) bool {
	return from.wait.transport == to.wait.transport && from.wait.sent[to.number] != to.wait.received[from.number]
}

// diagnose returns an error if a link between two ranks is cut, or if they are deadlocked.
func diagnose(all []rank) error {
	for i := range all {
		r := &all[i]
		if r.wait.compared || !r.slept(cutSleep) {
			continue
		}
		r.wait.compared = true
		for j := range all {
			peer := &all[j]
			if !peer.slept(cutSleep) {
				continue
			}
			if owes(r, peer) {
				return cut(r, peer)
			} else if owes(peer, r) {
				return cut(peer, r)
			}
		}
	}
	if slices.ContainsFunc(all, func(r rank) bool { return !r.slept(deadlockSleep) }) {
		return nil
	}
	for i := range all {
		for peer := range maps.Keys(all[i].wait.sent) {
			if peer >= 0 && peer < len(all) && owes(&all[i], &all[peer]) {
				return nil
			}
		}
	}
	return deadlock(all)
}

func cut(from, to *rank) error {
	return fmt.Errorf("the link from host %s to host %s is cut: %w", from.host, to.host,
		to.errorf("has waited %s for a message that %s has sent", cutSleep, from))
}

// deadlock says who waits for whom. It follows the waits, so that a cycle's ranks stand together.
func deadlock(all []rank) error {
	var lines []string
	listed := make([]bool, len(all))
	for first := range all {
		for r := &all[first]; !listed[r.number]; {
			listed[r.number] = true
			lines = append(lines, "  "+r.waiting())
			if peers := r.wait.peers; len(peers) > 0 && peers[0] >= 0 && peers[0] < len(all) {
				r = &all[peers[0]]
			}
		}
	}
	return errors.New("deadlock: no rank can go on, and no message is under way\n" + abridge(lines))
}

func (r *rank) waiting() string {
	const most = 8
	call, _, _ := strings.Cut(r.lastCall, " ") // without its peer
	var peers []string
	for _, peer := range r.wait.peers[:min(most, len(r.wait.peers))] {
		peers = append(peers, strconv.Itoa(peer))
	}
	switch more := len(r.wait.peers) - len(peers); {
	case r.done:
		return r.String() + " has finished"
	case slices.Contains(r.wait.peers, -1):
		return fmt.Sprintf("%s waits in %s for any rank", r, call)
	case len(peers) == 1:
		return fmt.Sprintf("%s waits in %s for rank %s", r, call, peers[0])
	case more > 0:
		peers = append(peers, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("%s waits in %s for ranks %s", r, call, strings.Join(peers, ", "))
}
