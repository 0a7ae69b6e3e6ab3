package qr

import (
	"encoding/xml"
	"fmt"
	"image"
	"image/draw"
	"strings"
	"testing"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
	goqr "github.com/piglig/go-qr"
)

// paint fills the markup's rectangles on a dark page, and checks the quiet zone.
func paint(t *testing.T, markup string) *image.Gray {
	t.Helper()
	var code struct {
		Rect struct {
			Width int    `xml:"width,attr"`
			Fill  string `xml:"fill,attr"`
		} `xml:"rect"`
		Path struct {
			D    string `xml:"d,attr"`
			Fill string `xml:"fill,attr"`
		} `xml:"path"`
	}
	if err := xml.Unmarshal([]byte(markup), &code); err != nil {
		t.Fatal(err)
	}
	const pixels = 4
	inks := map[string]image.Image{"#fff": image.White, "#000": image.Black}
	var dark image.Rectangle
	picture := image.NewGray(image.Rect(0, 0, pixels*code.Rect.Width, pixels*code.Rect.Width))
	draw.Draw(picture, picture.Rect, inks[code.Rect.Fill], image.Point{}, draw.Src)
	for run := range strings.SplitSeq(strings.TrimSuffix(code.Path.D, "z"), "z") {
		var x, y, forth, back int
		if _, err := fmt.Sscanf(run, "M%d %dh%dv1h-%d", &x, &y, &forth, &back); err != nil || forth != back {
			t.Fatalf("%q is no rectangle: %v", run, err)
		}
		modules := image.Rect(pixels*x, pixels*y, pixels*(x+forth), pixels*(y+1))
		draw.Draw(picture, modules, inks[code.Path.Fill], image.Point{}, draw.Src)
		dark = dark.Union(modules)
	}
	if want := picture.Rect.Inset(4 * pixels); dark != want {
		t.Errorf("the code covers %v, and a quiet zone of four modules leaves %v", dark, want)
	}
	return picture
}

func TestCodeDecodes(t *testing.T) {
	for _, link := range []string{
		"http://192.0.2.7:8080/runs/abcdefghijklmnopqrstuvwxyz",
		"https://[2001:db8::1]/room?a=1#" + strings.Repeat("x", 200),
	} {
		picture := paint(t, app.HTMLString((&Code{Link: link}).Render()))
		if got, err := goqr.Decode(picture); got != link {
			t.Errorf("the code holds %q (%v), want %q", got, err, link)
		}
	}
}

func TestTooLongALinkIsNamed(t *testing.T) {
	if got := app.HTMLString((&Code{Link: strings.Repeat("x", 5000)}).Render()); !strings.Contains(got, "too long") {
		t.Errorf("got %s", got)
	}
}
