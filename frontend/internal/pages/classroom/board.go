package classroom

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

const (
	// Up to fewDevices have room for large type, and more than manyDevices need small type.
	fewDevices  = 12
	manyDevices = 30
	// widestNumbered is the most columns of the grid whose blocks have room for their ranks.
	widestNumbered = 16
)

// runBoard shows the product as it forms, and every device in its place. It is empty before the first run.
func runBoard(run *room.Run) app.UI {
	if run == nil {
		return app.Div().Class("stack")
	}
	tone, text := status(run)
	p := run.Product
	rows, cols := p.PictureSize()
	return app.Div().Class("stack").Body(
		app.P().ID("room-status").Class("notice", tone).Role("status").Text(text),
		app.Div().Class("run-columns").Body(
			app.Figure().Class("product").Body(
				app.Div().Body(&picture{Rows: rows, Cols: cols, Shades: run.Picture}, blocks(p)),
				app.FigCaption().Class("about").Text(fmt.Sprintf(
					"C = A·B, of order %d, with k = %d. Each panel adds waves from more directions, and all together make rings.", p.N, p.K)),
			),
			app.Div().Class("stack").Body(
				devices(run),
				app.P().Class("about").Text("Each device's rate on its own, and its latency to the next rank through the server."),
			),
		),
	)
}

func status(run *room.Run) (tone, text string) {
	some := func(is func(room.Device) bool) bool { return slices.ContainsFunc(run.Devices, is) }
	switch {
	case run.Unstored != "":
		return "bad", "The run could not be stored: " + run.Unstored
	case run.Status == shared.Cancelled:
		return "warn", "The run was stopped."
	case run.Status == shared.Aborted:
		return "warn", "The run ended early: " + run.Error + "."
	case run.Verdict == shared.Failed:
		return "bad", "✕ The product is wrong in the blocks of " + failures(run) + "."
	case run.Verdict == shared.Passed:
		return "good", fmt.Sprintf("✓ Verified. The class multiplied in %s s, at %s GFlop/s.", figure(run.Seconds), figure(run.Gflops))
	case some(func(d room.Device) bool { return d.Bandwidth == 0 }):
		return "busy", "Ping-pong: each device times its messages to the next…"
	case some(func(d room.Device) bool { return d.Gflops == 0 && d.Verdict == "" }):
		return "busy", "Each device measures its own rate…"
	}
	slowest := slices.MinFunc(run.Devices, func(a, b room.Device) int { return a.Panels - b.Panels })
	return "busy", fmt.Sprintf("SUMMA: %d of %d panels are done…", slowest.Panels, run.Product.Panels())
}

func failures(run *room.Run) string {
	var names []string
	for _, d := range run.Devices {
		if d.Verdict == shared.Failed {
			names = append(names, d.Name)
		}
	}
	return shared.Shorten(strings.Join(names, ", "), 200)
}

// blocks draws the grid over the picture.
func blocks(p room.Product) app.UI {
	grid := app.Div().Class("blocks")
	if p.Q > widestNumbered || p.Ranks() > manyDevices {
		grid = grid.Class("narrow")
	}
	return grid.Aria("hidden", true).Body(times(p.P, func(row int) app.UI {
		return app.Div().Body(times(p.Q, func(col int) app.UI {
			return app.Span().Body(app.B().Text(row*p.Q + col))
		})...)
	})...)
}

func devices(run *room.Run) app.UI {
	p, grid := run.Product, app.Div().Class("devices")
	if p.Ranks() <= fewDevices {
		grid = grid.Class("few")
	} else if p.Ranks() > manyDevices {
		grid = grid.Class("many")
	}
	return grid.Body(times(p.P, func(row int) app.UI {
		return app.Ul().Body(times(p.Q, func(col int) app.UI { return device(run, row*p.Q+col) })...)
	})...)
}

func device(run *room.Run, rank int) app.UI {
	d, tile := run.Devices[rank], app.Li()
	mark, remark := "", d.Gone
	switch d.Verdict {
	case shared.Passed:
		mark = " ✓"
	case shared.Failed:
		remark = "✕ failed the check"
	}
	if remark != "" {
		tile = tile.Class("bad")
	}
	quantity := func(x float64, unit string) app.UI {
		return app.Span().Body(app.Span().Class("number").Text(figure(x)), app.Span().Class("unit").Text("\u00a0"+unit))
	}
	return tile.Body(
		app.Strong().Title("%s", d.Name).Body(app.Span().Class("unit").Text(strconv.Itoa(rank)+mark+" "), app.Bdi().Text(d.Name)),
		quantity(d.Gflops, "GFlop/s"),
		quantity(d.Latency, "ms"),
		app.Span().Hidden(remark == "").Text(remark),
		app.Progress().Hidden(run.Status != shared.Running).Aria("label", "Panels done").Max(run.Product.Panels()).Attr("value", strconv.Itoa(d.Panels)),
	)
}

// figure has three digits, as on the students' pages.
func figure(x float64) string {
	switch {
	case x == 0:
		return "–"
	case x >= 99.95:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return fmt.Sprintf("%#.3g", x)
}

func times(n int, each func(i int) app.UI) []app.UI {
	all := make([]app.UI, n)
	for i := range all {
		all[i] = each(i)
	}
	return all
}
