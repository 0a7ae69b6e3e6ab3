package classroom

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // the tests go by the clock; the command line overrides this
	goleak.VerifyTestMain(m)
}

const patience = 3 * time.Minute

// class is a room behind a real websocket server, with a store of its own.
type class struct {
	*Room
	t   *testing.T
	url string
}

// testLimits give a small product, and let a loaded machine take its time.
func testLimits() Limits {
	limits := DefaultLimits()
	limits.BlockSide, limits.Silence, limits.Run = 48, patience, patience
	return limits
}

func newClass(t *testing.T, limits Limits) *class {
	s, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	hub, c := NewHub(t.Context(), Config{Store: s, Limits: limits, Prepare: func(context.Context) error { return nil }}), &class{t: t}
	if c.Room, err = hub.Open(); err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			c.Serve(conn, r.FormValue("name"))
		}
	}))
	c.url = "ws" + web.URL[len("http"):]
	t.Cleanup(func() {
		web.Close()
		hub.Wait()
		_ = s.Close()
	})
	return c
}

func (c *class) waitFor(what string, holds func(room.Board) bool) room.Board {
	c.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		if board := c.Board(); holds(board) {
			return board
		} else if time.Now().After(deadline) {
			c.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// start runs with so many students, once they are ready.
func (c *class) start(students int) {
	c.t.Helper()
	c.waitFor("the students", func(b room.Board) bool {
		return len(b.Students) == students && !slices.ContainsFunc(b.Students, func(s room.Student) bool { return !s.Ready })
	})
	if err := c.Start(); err != nil {
		c.t.Fatal(err)
	}
}

// ended returns the run as the board and as the store have it.
func (c *class) ended() (*room.Run, *shared.Result) {
	c.t.Helper()
	run := c.waitFor("the run's end", func(b room.Board) bool { return b.Run.ID+b.Run.Unstored != "" }).Run
	stored, err := c.hub.config.Store.Result(c.t.Context(), run.ID)
	if err != nil {
		c.t.Fatal(run.Unstored, err)
	}
	return run, stored
}

func (c *class) expectPass(devices int) (*room.Run, *shared.Result) {
	c.t.Helper()
	run, stored := c.ended()
	if run.Verdict != shared.Passed || stored.Verdict != shared.Passed || len(run.Devices) != devices {
		c.t.Fatalf("the run is %s, %q, with %d devices: %s", run.Status, run.Verdict, len(run.Devices), run.Error)
	}
	return run, stored
}

// device is a student's end of the websocket.
type device struct {
	conn    *websocket.Conn
	writing sync.Mutex
	id      int
	refused string
	// received and reported, if set, see each frame and each report first.
	received func(frame []byte)
	reported func(*room.Report)
}

// connect joins, and then does nothing.
func (c *class) connect(name string) *device {
	c.t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial(c.url+"?name="+url.QueryEscape(name), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	_ = response.Body.Close()
	c.t.Cleanup(func() { _ = conn.Close() })
	var welcome room.Notice
	d := &device{conn: conn}
	if closed, refused := errors.AsType[*websocket.CloseError](conn.ReadJSON(&welcome)); refused {
		d.refused = closed.Text
	}
	d.id = welcome.You
	return d
}

func (d *device) write(kind int, message []byte) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	return d.conn.WriteMessage(kind, message)
}

func (d *device) say(report room.Report) {
	text, _ := json.Marshal(report)
	_ = d.write(websocket.TextMessage, text) // the tests look at what the server made of it
}

// idle joins and is ready, but never computes or reads.
func (c *class) idle(name string) *device {
	d := c.connect(name)
	d.say(room.Report{Ready: true})
	return d
}

// farewell reads to the end of the connection.
func (d *device) farewell() string {
	for {
		if _, _, err := d.conn.ReadMessage(); err != nil {
			return err.Error()
		}
	}
}

func (c *class) join(students int) {
	for i := range students {
		c.follow(c.connect("Student " + strconv.Itoa(i)))
	}
}

// follow does what web/student.js does, with the same ranks as goroutines.
func (c *class) follow(d *device) {
	var work sync.WaitGroup
	c.t.Cleanup(func() {
		_ = d.conn.Close()
		work.Wait()
	})
	d.say(room.Report{Ready: true})
	work.Go(func() {
		inbox, working := make(chan []byte), 0
		defer func() { close(inbox) }()
		for {
			kind, message, err := d.conn.ReadMessage()
			if err != nil {
				return
			}
			if kind == websocket.BinaryMessage {
				if d.received != nil {
					d.received(message)
				}
				inbox <- message
				continue
			}
			d.say(room.Report{})
			var notice room.Notice
			if _ = json.Unmarshal(message, &notice); notice.Board == nil || notice.Board.Run == nil {
				continue
			}
			run := notice.Board.Run
			if run.ID != "" || notice.Board.Code != "" {
				c.t.Errorf("a student is told %s", message)
			}
			rank := slices.IndexFunc(run.Devices, func(other room.Device) bool { return other.Student == d.id })
			if run.Status == shared.Running && rank >= 0 && run.Number != working {
				close(inbox)
				fresh := make(chan []byte, 2*room.InboxBudget/room.FrameCost)
				inbox, working = fresh, run.Number
				work.Go(func() {
					ranks.WorkInRoom(room.Job{Run: run.Number, Rank: rank, Product: run.Product}, d.send, fresh, d.report)
				})
			}
		}
	})
}

func (d *device) send(frame []byte) error { return d.write(websocket.BinaryMessage, frame) }

func (d *device) report(report room.Report) {
	if d.reported != nil {
		d.reported(&report)
	}
	d.say(report)
}
