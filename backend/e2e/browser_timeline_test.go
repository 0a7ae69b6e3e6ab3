package e2e

import (
	"fmt"
	"strings"
	"testing"

	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const timelineCanvas = `document.querySelector("#timeline canvas")`

// onTimeline returns the place on the screen of a point of the canvas. Across is a share of its width.
func (b *browser) onTimeline(t *testing.T, across, down float64) (x, y float64) {
	t.Helper()
	place := b.eval(`(c => { c.scrollIntoView({block: "center"}); const r = c.getBoundingClientRect(); return (r.left + %g * r.width) + " " + (r.top + %g) })(%s)`, across, down, timelineCanvas)
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		t.Fatalf("the canvas is at %q: %v", place, err)
	}
	return x, y
}

func TestBrowserShowsATimeline(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	b.chooseHPL(t, s)
	b.fill(t, "option-n", "1000")
	b.click(t, "#start [name=trace]")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#timeline .shown", `Showing .* Arrows: \d+`)
	b.waitForText(t, "#timeline .keys", `(?s)Send.*Barrier.*factor.*update`)
	colours := b.eval(`(c => String(new Set(new Uint32Array(c.getContext("2d").getImageData(60, 46, c.width - 60, 1).data.buffer)).size > 3))(%s)`, timelineCanvas)
	if colours != "true" {
		t.Error("the row of rank 0 does not show several phases")
	}

	// Each gesture must change the width of what is shown, or only its beginning.
	shown := func() (width, begin string) {
		width, begin, _ = strings.Cut(b.text("#timeline .shown"), " from ")
		return width, begin
	}
	whole, _ := shown()
	expect := func(gesture string, zooms bool, act func()) {
		t.Helper()
		width, begin := shown()
		act()
		b.waitUntil(t, gesture, func() bool {
			newWidth, newBegin := shown()
			return (newWidth != width) == zooms && (zooms || newBegin != begin)
		})
	}
	expect("the button", true, func() { b.click(t, `#timeline [title="Zoom in"]`) })
	x, y := b.onTimeline(t, 0.5, 105)
	b.do(t, chromedp.MouseClickXY(x, y))
	b.waitForText(t, "#timeline .detail", `(?s)ank 1.*Took.*Section\s+HPL`)
	expect("a key", true, func() { b.do(t, chromedp.KeyEvent("+")) })
	expect("the wheel", true, func() {
		b.do(t, chromedp.MouseEvent(chromedp.MouseWheel, x, y, func(p *device.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, -200 }))
	})
	expect("a drag", false, func() {
		b.do(t, chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x+200, y, chromedp.ButtonLeft),
			chromedp.MouseEvent(chromedp.MouseReleased, x+200, y, chromedp.ButtonLeft))
	})
	expect("a pinch", true, func() {
		fingers := func(apart float64) []*device.TouchPoint {
			return []*device.TouchPoint{{X: x - apart, Y: y, ID: new(1.0)}, {X: x + apart, Y: y, ID: new(2.0)}}
		}
		for _, touch := range []device.DispatchTouchEventParams{
			{Type: "touchStart", TouchPoints: fingers(40)}, {Type: "touchMove", TouchPoints: fingers(160)}, {Type: "touchEnd", TouchPoints: []*device.TouchPoint{}},
		} {
			if _, err := chromedp.Call(b.ctx, device.DispatchTouchEvent, touch); err != nil {
				t.Fatal(err)
			}
		}
	})
	b.do(t, chromedp.KeyEvent(",0"))
	b.waitForText(t, "#timeline .detail", `MPI_\w+ on rank \d`)
	b.waitForText(t, "#timeline .shown", whole+" from ")
	b.expectNoStrays(t, s)
}
