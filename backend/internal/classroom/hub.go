// Package classroom holds the rooms of a server. It relays frames between students' browsers, checks what they
// report, and stores each run.
//
// A student's code is not trusted: all that one sends is bounded, and nothing here waits for one while it holds a lock.
package classroom

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared/room"
)

// codeLength gives 60 bits, which nobody guesses over a network, and a student with a laptop can still type.
const codeLength = 12

// Limits are those that docs/room.md states.
type Limits struct {
	// Messages and Bytes are what a student may send in a second. Beyond that the server reads more slowly.
	Messages, Bytes int
	// Silence is how long a student may leave the server unanswered, and Run how long a run may take.
	Silence, Run time.Duration
	// BlockSide sizes the product.
	BlockSide int
}

// DefaultLimits returns those of flopdeck serve.
func DefaultLimits() Limits {
	return Limits{Messages: 4000, Bytes: 16 << 20, Silence: 8 * time.Second, Run: room.LongestRun, BlockSide: room.BlockSide}
}

// Config holds what a hub is handed.
type Config struct {
	Store *store.Store
	Limits
	// Prepare makes the students' program. It is called once, when the first room opens.
	Prepare func(context.Context) error
}

// Hub holds the open rooms. They last as long as the server.
type Hub struct {
	config   Config
	lifetime context.Context
	work     sync.WaitGroup
	prepare  sync.Once

	mu       sync.Mutex
	rooms    []*Room
	prepared bool
	problem  string
}

// NewHub returns a hub whose rooms close when ctx ends.
func NewHub(ctx context.Context, config Config) *Hub { return &Hub{config: config, lifetime: ctx} }

// Wait returns when the rooms' runs are stored. The hub's context must have ended.
func (h *Hub) Wait() { h.work.Wait() }

// refusal is an error of a kind that HTTP has a status for.
type refusal struct {
	kind error
	error
}

func (r refusal) Is(target error) bool { return target == r.kind }

func conflict(format string, args ...any) error {
	return refusal{fs.ErrExist, fmt.Errorf(format, args...)}
}

var errNoRoom = refusal{fs.ErrNotExist, errors.New("there is no such room; it may have been closed")}

// Open adds a room.
func (h *Hub) Open() (*Room, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.rooms) == room.MostRooms {
		return nil, conflict("%d rooms are open, which is the limit; close one first", room.MostRooms)
	}
	h.prepare.Do(func() { h.work.Go(h.prepareProgram) })
	r := &Room{hub: h, code: strings.ToLower(rand.Text()[:codeLength]), opened: time.Now()}
	var open context.Context
	open, r.cancel = context.WithCancel(h.lifetime)
	h.rooms = append(h.rooms, r)
	h.work.Go(func() { r.keep(open) })
	return r, nil
}

func (h *Hub) prepareProgram() {
	err := h.config.Prepare(h.lifetime)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.prepared = true; err != nil {
		h.problem = err.Error()
	}
}

// Find returns the room with a code.
func (h *Hub) Find(code string) (*Room, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.rooms, func(r *Room) bool { return r.hasCode(code) }); i >= 0 {
		return h.rooms[i], nil
	}
	return nil, errNoRoom
}

// Has reports whether a room with a code is open.
func (h *Hub) Has(code string) bool {
	_, err := h.Find(code)
	return err == nil
}

// Rooms returns the open rooms, oldest first.
func (h *Hub) Rooms() []*Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.rooms)
}
