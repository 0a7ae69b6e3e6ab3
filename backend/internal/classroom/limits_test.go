package classroom

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

func frameFor(run, peer uint16, size int) []byte {
	frame := make([]byte, size)
	room.Envelope{Run: run, Peer: peer}.Put(frame)
	return frame
}

func TestRoomsAreLimited(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	for open := 1; open <= room.MostRooms; open++ {
		if _, err := c.hub.Open(); (err == nil) != (open < room.MostRooms) {
			t.Errorf("with %d rooms open, another gives %v", open, err)
		}
	}
	c.Close()
	if _, err := c.hub.Open(); err != nil {
		t.Error("a closed room still counts:", err)
	}
}

func TestTheProgramIsPreparedOnceAndNotBeforeARoomOpens(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	calls := 0
	config := Config{Limits: testLimits(), Prepare: func(context.Context) error { calls++; return errors.New("no toolchain") }}
	unused, used := NewHub(ctx, config), NewHub(ctx, config)
	_, _ = used.Open()
	second, _ := used.Open()
	stop()
	unused.Wait()
	used.Wait()
	if board := second.Board(); calls != 1 || board.Compiling || board.Problem != "no toolchain" {
		t.Errorf("after %d calls, the board is %+v", calls, board)
	}
}

func TestNamesAreOneShortLineAndDistinct(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	longest := strings.Repeat("é", room.LongestName)
	for _, name := range []string{"", " \u200b\u200d\t", longest + "é"} {
		if c.connect(name).refused == "" {
			t.Errorf("%q is let in", name)
		}
	}
	for _, name := range [][2]string{{" Ada\n\u202e L ", "Ada L"}, {"Ada L", "Ada L (2)"}, {longest, longest}, {"a\xffb", "a\ufffdb"}} {
		c.connect(name[0])
		if students := c.Board().Students; students[len(students)-1].Name != name[1] {
			t.Errorf("%q joins as %+v", name[0], students[len(students)-1])
		}
	}
}

func TestFramesAreStampedAndStayInTheirRun(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	receiver, sender := c.idle("Receiver"), c.idle("Sender")
	c.start(2)
	outsider := c.connect("Outsider")
	_ = outsider.send(frameFor(1, 0, 10))
	outsider.say(room.Report{Run: 1, Failure: "not mine to end"})
	outsider.say(room.Report{Ready: true})
	c.waitFor("the outsider's messages", func(b room.Board) bool { return b.Students[2].Ready })
	_ = sender.send(frameFor(0, 0, 11))
	_ = sender.send(frameFor(1, 0, 12))
	for {
		kind, frame, err := receiver.conn.ReadMessage()
		if err != nil || kind == websocket.BinaryMessage {
			if !bytes.Equal(frame, frameFor(1, 1, 12)) {
				t.Errorf("the first frame is %v: %v", frame, err)
			}
			return
		}
	}
}

func TestWhatCannotBeRightDismissesItsSender(t *testing.T) {
	const (
		short = `{"run": 1, "short": {"count": 10, "seconds": 0.1}}`
		long  = `{"run": 1, "long": {"count": 10, "seconds": 0.1}}`
		solo  = `{"run": 1, "solo": {"count": 1, "seconds": 0.1}}`
	)
	texts := func(all ...string) func(*device) {
		return func(d *device) {
			for _, text := range all {
				_ = d.write(websocket.TextMessage, []byte(text))
			}
		}
	}
	frame := func(frame []byte) func(*device) { return func(d *device) { _ = d.send(frame) } }
	t.Parallel()
	c := newClass(t, testLimits())
	for name, test := range map[string]struct {
		do   func(*device)
		want departure
	}{
		"no JSON":                {texts("{"), nonsense},
		"out of order":           {texts(long), nonsense},
		"twice":                  {texts(short, short), nonsense},
		"no time":                {texts(`{"run": 1, "short": {"count": 10, "seconds": 0}}`), nonsense},
		"a negative count":       {texts(`{"run": 1, "short": {"count": -1, "seconds": -1}}`), nonsense},
		"longer than the run":    {texts(`{"run": 1, "short": {"count": 1, "seconds": 1000}}`), nonsense},
		"a supercomputer's rate": {texts(short, long, `{"run": 1, "solo": {"count": 9000, "seconds": 0.1}}`), nonsense},
		"a tile of another size": {texts(short, long, solo, `{"run": 1, "panel": 1, "tile": "AAAA"}`), nonsense},
		"no envelope":            {frame([]byte{1}), nonsense},
		"no such rank":           {frame(frameFor(1, 1, 8)), nonsense},
		"too large":              {frame(frameFor(1, 0, room.LargestMessage+1)), tooLarge},
	} {
		d := c.idle("Odd")
		c.start(1)
		test.do(d)
		if run, _ := c.ended(); run.Error != "Odd (rank 0) "+test.want.named || c.Board().Present != 0 {
			t.Errorf("%s: the board says %q", name, run.Error)
		}
		c.mu.Lock()
		c.run = nil // so that the next has the number 1 too
		c.mu.Unlock()
	}
}

func TestADevicesFailureIsShownShortAndNotStored(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	d := c.idle("Small")
	c.start(1)
	d.say(room.Report{Run: 1, Failure: "out of\nmemory" + strings.Repeat("!", 5000)})
	run, stored := c.ended()
	if !strings.HasPrefix(run.Error, "Small (rank 0) failed: out of memory!") || len(run.Error) > 200 || stored.Error != "rank 0 failed" {
		t.Errorf("the board says %q, and the store %q", run.Error, stored.Error)
	}
}

func TestAFrameThatBreaksARankNamesItsSender(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	c.join(1)
	odd := c.idle("Odd")
	c.start(2)
	const kind, tag, data = 8, 16, 4
	frame := frameFor(1, 0, 40)
	frame[kind], frame[tag+2] = data, 1 // for a receive that does not exist
	_ = odd.send(frame)
	if run, _ := c.ended(); !strings.Contains(run.Error, "on a frame from rank 1") {
		t.Errorf("the board says %q", run.Error)
	}
}

func TestAFloodDismissesItsSenderAndNotItsSlowReceiver(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	c.idle("Slow")
	flooder := c.idle("Flooder")
	c.start(2)
	for frame := frameFor(1, 0, room.LargestMessage); c.Board().Run.Status == shared.Running; {
		_ = flooder.send(frame)
	}
	if run, _ := c.ended(); run.Error != "Flooder (rank 1) "+flooded.named || c.Board().Present != 1 {
		t.Errorf("the board says %q", run.Error)
	}
}

func TestAnOutboxIsBounded(t *testing.T) {
	for _, size := range []int{room.EnvelopeSize, 1000, room.LargestMessage} {
		var o outbox
		held := 0
		for sender := range uint16(room.MostStudents) {
			for o.addFrame(frameFor(1, sender, size), room.Window(room.MostStudents)) {
				held += room.FrameCost + size
			}
		}
		if held > room.InboxBudget+room.MostStudents*acknowledgements {
			t.Errorf("frames of %d bytes fill it to %d", size, held)
		}
	}
}

func TestTheServerReadsNoFasterThanItsRates(t *testing.T) {
	t.Parallel()
	few, small := testLimits(), testLimits()
	few.Messages, small.Bytes = 20, room.LargestMessage
	for name, limits := range map[string]Limits{"messages": few, "bytes": small} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClass(t, limits)
			start, d := time.Now(), c.connect("Eager")
			for range 40 { // two seconds' worth of either, of which one passes at once
				_ = d.send(frameFor(1, 0, room.LargestMessage/20+1))
			}
			d.say(room.Report{Ready: true})
			if c.waitFor("the last message", func(b room.Board) bool { return b.Students[0].Ready }); time.Since(start) < time.Second {
				t.Errorf("all was read in %v", time.Since(start))
			}
		})
	}
}

// FuzzReports has no report bring the board or the result into a state that JSON cannot hold.
func FuzzReports(f *testing.F) {
	f.Add(uint8(0), `{"short": {"count": 10, "seconds": 0.1}}`)
	f.Add(uint8(2), `{"solo": {"count": 1, "seconds": 0.1}, "sums": "AAAAAAAA+H8="}`)
	f.Add(uint8(11), `{"block": {"count": 1, "seconds": 5e-324}}`)
	f.Fuzz(func(t *testing.T, step uint8, text string) {
		var report room.Report
		if json.Unmarshal([]byte(text), &report) != nil {
			return
		}
		r := newRun(1, room.NewProduct(1, 8, 0), []*student{{}})
		r.steps[0] = int(step)
		r.record(0, &report, 0)
		r.conclude(shared.Finished, nil)
		if _, err := json.Marshal([]any{r.Run, r.events(nil)}); err != nil || math.Signbit(r.Devices[0].Latency) {
			t.Errorf("the board has %+v: %v", r.Devices[0], err)
		}
	})
}
