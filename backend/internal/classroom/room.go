package classroom

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

// noticeInterval is the time between notices. They share the network with what is being measured.
const noticeInterval = time.Second

// Room is the students who hold one code, and their latest run.
type Room struct {
	hub    *Hub
	code   string
	opened time.Time
	cancel context.CancelFunc

	mu       sync.Mutex
	students []*student
	joined   int
	run      *run
	changed  bool // since the last notice
	closed   bool
}

func (r *Room) hasCode(code string) bool {
	return subtle.ConstantTimeCompare([]byte(strings.ToLower(code)), []byte(r.code)) == 1
}

// Board returns the lecturer's board, without its link.
func (r *Room) Board() room.Board {
	board := room.Board{Code: r.code, Opened: r.opened}
	r.hub.mu.Lock()
	board.Compiling, board.Problem = !r.hub.prepared, r.hub.problem
	r.hub.mu.Unlock()

	r.mu.Lock()
	defer r.mu.Unlock()
	board.Present = len(r.students)
	for _, s := range r.students {
		board.Students = append(board.Students, s.Student)
	}
	if r.run != nil {
		shown := r.run.Run
		shown.Devices, shown.Picture = slices.Clone(shown.Devices), slices.Clone(shown.Picture)
		board.Run = &shown
	}
	return board
}

// Start begins a run with the students who are ready.
func (r *Room) Start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	ready := slices.DeleteFunc(slices.Clone(r.students), func(s *student) bool { return !s.Ready })
	switch {
	case r.running():
		return conflict("a run is under way in this room")
	case len(ready) == 0:
		return conflict("no student is ready yet")
	}
	number := 1
	if r.run != nil {
		number = r.run.Number + 1
	}
	r.run = newRun(number, room.NewProduct(len(ready), r.hub.config.BlockSide, rand.Uint32()), ready)
	r.announce()
	return nil
}

// Stop cancels the run, if one is under way.
func (r *Room) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end(shared.Cancelled, nil)
}

// Remove sends a student out.
func (r *Room) Remove(id int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.students, func(s *student) bool { return s.ID == id })
	if i < 0 {
		return refusal{fs.ErrNotExist, errors.New("that student is not in the room")}
	}
	r.dismiss(r.students[i], removed)
	return nil
}

// Close sends everybody out, and makes the code worthless.
func (r *Room) Close() {
	r.hub.mu.Lock()
	r.hub.rooms = slices.DeleteFunc(r.hub.rooms, func(open *Room) bool { return open == r })
	r.hub.mu.Unlock()
	r.cancel()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.end(shared.Cancelled, nil)
	for len(r.students) > 0 {
		r.dismiss(r.students[0], roomClosed)
	}
}

// keep sends the notices and watches the clock until the room closes.
func (r *Room) keep(open context.Context) {
	defer r.Close()
	limits := r.hub.config.Limits
	for tick := time.Tick(min(noticeInterval, limits.Silence/4)); ; {
		select {
		case <-open.Done():
			return
		case <-tick:
		}
		r.mu.Lock()
		if r.running() && time.Since(r.run.started) > limits.Run {
			r.end(shared.Aborted, r.run.overdue(limits.Run))
		}
		if r.changed {
			r.announce()
		}
		for _, s := range r.students {
			s.outbox.prompt()
		}
		r.mu.Unlock()
	}
}

// The methods below need the lock.

func (r *Room) running() bool { return r.run != nil && r.run.Status == shared.Running }

// announce sends the board to every student. It lacks the run's ID, as a room's code grants reading nothing else.
func (r *Room) announce() {
	board := room.Board{Present: len(r.students)}
	if r.run != nil {
		shown := r.run.Run
		shown.ID, shown.Unstored, shown.Picture = "", "", nil
		board.Run = &shown
	}
	notice, _ := json.Marshal(room.Notice{Board: &board}) // its numbers were checked
	for _, s := range r.students {
		s.outbox.setNotice(notice)
	}
	r.changed = false
}

// dismiss takes a student out of the room, and ends a run that still needs them.
func (r *Room) dismiss(s *student, why departure) {
	i := slices.Index(r.students, s)
	if i < 0 {
		return
	}
	r.students, r.changed = slices.Delete(r.students, i, i+1), true
	s.outbox.close(why.told)
	if rank, needed := r.rankOf(s); needed && !r.run.done(rank) {
		r.run.Devices[rank].Gone = why.named
		r.end(shared.Aborted, &fault{[]int{rank}, why.named, ""})
	}
}

// rankOf returns a student's rank in the run that is under way.
func (r *Room) rankOf(s *student) (rank int, has bool) {
	if !r.running() {
		return 0, false
	}
	rank = slices.Index(r.run.members, s)
	return rank, rank >= 0
}

// end closes the run that is under way, and stores it without holding up the room.
func (r *Room) end(status shared.Status, cause *fault) {
	if !r.running() {
		return
	}
	ended := r.run
	ended.conclude(status, cause)
	for _, s := range ended.members {
		s.outbox.dropFrames()
	}
	r.announce()
	events := ended.events(cause)
	r.hub.work.Go(func() {
		id, err := save(context.WithoutCancel(r.hub.lifetime), r.hub.config.Store, ended.Product.Ranks(), events)
		r.mu.Lock()
		defer r.mu.Unlock()
		if ended.ID = id; err != nil {
			ended.Unstored = err.Error()
		}
	})
}
