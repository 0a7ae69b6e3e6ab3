//go:build trial

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"
)

// quantile sorts its values.
func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(share*float64(len(values)-1)+0.5)]
}

// Runs with and without a trace take turns, so that a machine's moods fall on both.
func TestTrialTraceCostOnHPL(t *testing.T) {
	const pairs = 45 // single runs differ by a tenth
	u := newUser(t)
	// With two grid rows, the ranks exchange a pivot for every column.
	for _, grid := range []string{"1x2", "2x1"} {
		var rates [2][]float64
		var costs []float64
		var events int
		for pair := range pairs {
			for _, traced := range []int{pair % 2, 1 - pair%2} {
				r := u.result("run hpl --np 2 --n 4000 --grid " + grid + []string{"", " --trace"}[traced])
				rates[traced] = append(rates[traced], 1000*r.Value("HPL_Tflops").Float())
				if traced == 1 {
					if events = r.Trace.Events; r.Trace.Dropped > 0 {
						t.Fatal("the buffer filled, after which tracing costs less")
					}
				}
			}
			costs = append(costs, 100*(rates[0][pair]/rates[1][pair]-1))
		}
		cost := quantile(costs, 0.5)
		t.Logf("grid %s: %.1f GFlop/s without, %.1f with %d events; the median cost is %.1f%%, with quartiles of %.1f%% and %.1f%%",
			grid, quantile(rates[0], 0.5), quantile(rates[1], 0.5), events, cost, quantile(costs, 0.25), quantile(costs, 0.75))
		if !(cost < 5) {
			t.Errorf("tracing costs %.1f%% on the grid %s", cost, grid)
		}
	}
}

// zoomInAndOut turns the wheel once in every frame, and notes the time between frames and that of each drawing.
const zoomInAndOut = `(canvas => {
	canvas.scrollIntoView(); canvas.focus();
	const box = canvas.getBoundingClientRect(), request = requestAnimationFrame.bind(window), frames = [], drawings = [], steps = 240;
	window.requestAnimationFrame = draw => request(() => { const start = performance.now(); draw(); drawings.push(performance.now() - start) });
	let last;
	const step = () => {
		const now = performance.now();
		if (last) frames.push(now - last);
		if (last = now, frames.length == steps) return window.measured = JSON.stringify({frames, drawings});
		canvas.dispatchEvent(new WheelEvent("wheel", {deltaY: frames.length < steps / 2 ? -25 : 25, clientX: box.left + 0.6 * box.width, clientY: box.top + 99}));
		request(step);
	};
	request(step);
	return "";
})(%s)`

func TestTrialTraceOfAMillionEventsZoomsSmoothly(t *testing.T) {
	b, s := openBrowser(t), startServer(t)
	run := s.result("run imb --np 64 -npmin 64 -msglog 3:8 -iter 32 Exchange Allreduce Bcast --trace")
	if run.Trace.Events < 1_000_000 || run.TraceGaps() != nil {
		t.Fatalf("the trace has only %d events: %v", run.Trace.Events, run.TraceGaps())
	}
	b.open(t, s.url+"/") // so that the wasm is compiled
	b.open(t, s.url+"/runs/"+run.ID)
	start := time.Now()
	b.waitForText(t, "#timeline .shown", "Showing")
	t.Logf("%s It is drawn %v after the dashboard has started.", run.TraceExtent(), time.Since(start).Round(10*time.Millisecond))
	b.eval(zoomInAndOut, timelineCanvas)
	time.Sleep(4 * time.Second) // asking would disturb it
	b.waitUntil(t, "the frames", func() bool { return b.eval(`window.measured ?? ""`) != "" })
	var measured struct{ Frames, Drawings []float64 }
	if err := json.Unmarshal([]byte(b.eval("window.measured")), &measured); err != nil || len(measured.Drawings) < len(measured.Frames)-1 {
		t.Fatalf("%d drawings in %d frames, and %v", len(measured.Drawings), len(measured.Frames), err)
	}
	spread := func(ms []float64) string {
		return fmt.Sprintf("median %.1f ms, 95th percentile %.1f ms, longest %.1f ms", quantile(ms, 0.5), quantile(ms, 0.95), quantile(ms, 1))
	}
	t.Logf("between frames: %s; drawing: %s", spread(measured.Frames), spread(measured.Drawings))
	if slow := quantile(measured.Frames, 0.95); slow > 34 {
		t.Errorf("one frame in twenty takes %.0f ms or more, which is under 30 a second", slow)
	}
}
