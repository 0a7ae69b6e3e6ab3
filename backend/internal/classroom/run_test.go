package classroom

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/redact"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

func TestAClassOfAnySizeComputesAVerifiedProduct(t *testing.T) {
	for _, size := range []int{1, 6, 7, room.MostStudents} {
		t.Run(strconv.Itoa(size), func(t *testing.T) {
			t.Parallel()
			c := newClass(t, testLimits())
			c.join(size)
			if size == room.MostStudents {
				if late := c.connect("One more"); !strings.Contains(late.refused, "full") {
					t.Errorf("beyond the limit, a student is told %q", late.refused)
				}
			}
			c.start(size)
			run, stored := c.expectPass(size)
			for rank, d := range run.Devices {
				if d.Latency <= 0 || d.Bandwidth <= 0 || d.Gflops <= 0 || d.Panels != run.Product.Panels() || stored.Ranks[rank].Host != d.Name {
					t.Errorf("rank %d is %+v", rank, d)
				}
			}
			if slices.Contains(run.Picture, 0) || slices.Max(run.Picture) < 250 || slices.Min(run.Picture) > 20 {
				t.Error("the picture has a gap, or no rings")
			}
			if f := stored.Figure("Room_Gflops"); f.Value.Float() != run.Gflops || run.Gflops <= 0 || !slices.Contains(f.Caveats, inBrowsers) {
				t.Errorf("the board has %g GFlop/s, and the store %+v", run.Gflops, f)
			}
		})
	}
}

func TestACorruptedBlockFailsAndIsNamed(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	c.join(3)
	var multiplying atomic.Bool
	d := c.connect("Faulty")
	// A barrier lies between this report and the first panel. Later ones may come before any other report.
	d.reported = func(r *room.Report) { multiplying.CompareAndSwap(false, r.Solo != nil) }
	d.received = func(frame []byte) {
		if len(frame) > 1000 && multiplying.CompareAndSwap(true, false) { // one entry of one panel
			entry := frame[len(frame)-8:]
			binary.LittleEndian.PutUint64(entry, math.Float64bits(math.Float64frombits(binary.LittleEndian.Uint64(entry))+1e-6))
		}
	}
	c.follow(d)
	c.start(4)
	run, stored := c.ended()
	for rank, d := range run.Devices {
		if failed := d.Verdict == shared.Failed; failed != (rank == 3) {
			t.Errorf("rank %d has the verdict %q", rank, d.Verdict)
		}
	}
	if score, _ := stored.Figure("Room_Gflops").Score(); run.Gflops != 0 || stored.Verdict != shared.Failed || stored.Value("Room_Residual").Float() < room.Threshold {
		t.Errorf("the run is %s with the score %q", stored.Verdict, score)
	}
}

func TestAWrongSoloProductHasNoRate(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	d := c.connect("Faulty")
	d.reported = func(r *room.Report) {
		if r.Solo != nil {
			r.Sums[9] += 1e-6
		}
	}
	c.follow(d)
	c.start(1)
	if run, _ := c.ended(); run.Verdict != shared.Failed || run.Devices[0].Gflops != 0 {
		t.Errorf("the run is %q, and the device %+v", run.Verdict, run.Devices[0])
	}
}

func TestWhoeverDropsOutIsNamedAndTheRestRunAgain(t *testing.T) {
	t.Parallel()
	closeWith := func(code int) func(*class, *device) {
		return func(_ *class, d *device) { _ = d.write(websocket.CloseMessage, websocket.FormatCloseMessage(code, "")) }
	}
	for named, drop := range map[string]func(*class, *device){
		"closed the tab":      closeWith(websocket.CloseGoingAway),
		"left":                closeWith(websocket.CloseNormalClosure),
		"lost the connection": func(_ *class, d *device) { _ = d.conn.Close() },
		"was removed":         func(c *class, d *device) { _ = c.Remove(d.id) },
	} {
		t.Run(named, func(t *testing.T) {
			t.Parallel()
			c := newClass(t, testLimits())
			c.join(1)
			leaver := c.idle("Max")
			c.start(2)
			c.follow(c.connect("Latecomer"))
			if err := c.Start(); err == nil {
				t.Error("a second run started beside the first")
			}
			drop(c, leaver)
			run, stored := c.ended()
			if run.Error != "Max (rank 1) "+named || len(run.Devices) != 2 || stored.Status != shared.Aborted || stored.Error != "rank 1 "+named {
				t.Errorf("the board says %q, and the store %s: %q", run.Error, stored.Status, stored.Error)
			}
			c.start(2)
			if again, _ := c.expectPass(2); again.Devices[1].Name != "Latecomer" {
				t.Errorf("the second run has %+v", again.Devices)
			}
		})
	}
}

func TestSilenceAndSlownessEndARun(t *testing.T) {
	t.Parallel()
	silence, slowness := testLimits(), testLimits()
	silence.Silence, slowness.Run = 2*time.Second, time.Second
	for want, limits := range map[string]Limits{"Frozen (rank 0) fell silent": silence, "Frozen (rank 0) had done the least when the limit of 1 s was reached": slowness} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			c := newClass(t, limits)
			c.idle("Frozen")
			c.start(1)
			if run, _ := c.ended(); run.Error != want {
				t.Errorf("the board says %q", run.Error)
			}
		})
	}
}

func TestStoppingAndClosing(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	d := c.connect("Loading")
	if c.Start() == nil {
		t.Error("a run started with nobody ready")
	}
	d.say(room.Report{Ready: true})
	for _, end := range []func(){c.Stop, c.Close} {
		c.start(1)
		end()
		if _, stored := c.ended(); stored.Status != shared.Cancelled || stored.Verdict != "" {
			t.Errorf("the run is %s, %q", stored.Status, stored.Verdict)
		}
	}
	if told := d.farewell(); !strings.Contains(told, "room is closed") || c.hub.Has(c.code) || c.connect("Late").refused == "" {
		t.Errorf("the room is still open, or its student was told %q", told)
	}
}

func TestTheStoredRunIsAnOrdinaryOneOffTheLeaderboards(t *testing.T) {
	t.Parallel()
	c := newClass(t, testLimits())
	names := []string{"Zoë <b>", "🦊"}
	for _, name := range names {
		c.follow(c.connect(name))
	}
	c.start(2)
	_, stored := c.expectPass(2)
	if menus, err := c.hub.config.Store.Menus(t.Context(), false); err != nil || len(menus.Figures) > 0 {
		t.Errorf("the leaderboards have %v: %v", menus.Figures, err)
	}
	anonymous, _ := json.Marshal(redact.Names(stored))
	if strings.Contains(string(anonymous), "Zoë") || strings.Contains(string(anonymous), "🦊") {
		t.Errorf("a name is left in %s", anonymous)
	}
	export, _ := json.Marshal(stored)
	file, err := importer.Read("room.json", bytes.NewReader(export))
	if err != nil || file.Runs[0].Route != shared.RoomRoute || file.Runs[0].Ranks[1].Host != names[1] {
		t.Errorf("its export is read as %+v: %v", file, err)
	}
}
