package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience covers compiling the wasm with a cold build cache on a busy machine.
const patience = 3 * time.Minute

// browser is one tab of Chromium, and a record of its traffic.
type browser struct {
	ctx context.Context

	mu         sync.Mutex
	addresses  []string
	frames     []string
	exceptions []string
}

func openBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must run the browser test:", err)
	} else if err != nil {
		t.Skip("the browser test needs chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1440, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range []string{"disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "no-proxy-server"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	b := &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, b.record); err != nil {
		t.Fatal("starting chromium:", err)
	}
	return b
}

func (b *browser) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.addresses = append(b.addresses, e.Request.URL)
	case *network.EventWebSocketCreated:
		b.addresses = append(b.addresses, strings.Replace(e.URL, "ws", "http", 1))
	case *network.EventWebSocketFrameReceived:
		b.frames = append(b.frames, string(e.Response.PayloadData))
	case *runtime.EventExceptionThrown:
		b.exceptions = append(b.exceptions, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	}
}

func (b *browser) received(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.frames, func(frame string) bool { return strings.Contains(frame, text) })
}

func (b *browser) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		t.Fatalf("%v; the page says:\n%s", err, b.text("body"))
	}
}

// eval returns the text that a script gives, and nothing while the page is between documents.
func (b *browser) eval(script string, args ...any) string {
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(script, args...)))
	return text
}

func (b *browser) text(selector string) string {
	return b.eval(`document.querySelector(%q)?.innerText ?? ""`, selector)
}

func (b *browser) has(selector string) bool {
	return b.eval(`String(document.querySelector(%q) !== null)`, selector) == "true"
}

func (b *browser) waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s; the page says:\n%s", what, b.text("body"))
		}
	}
}

func (b *browser) waitForText(t *testing.T, selector, pattern string) {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	b.waitUntil(t, pattern+" in "+selector, func() bool { return wanted.MatchString(b.text(selector)) })
}

// open loads an address afresh, and waits until the wasm has taken over.
func (b *browser) open(t *testing.T, address string) {
	t.Helper()
	b.do(t, chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.waitUntil(t, "the wasm", func() bool { return b.has("main") && !b.has("#app-wasm-loader") })
}

// follow goes to an address as a link would, which spares a live page loading the wasm again.
func (b *browser) follow(t *testing.T, address string) {
	t.Helper()
	if b.eval("typeof goappNav") == "function" {
		b.eval(`String(goappNav(%q))`, address)
	} else {
		b.open(t, address)
	}
}

// unwatched returns the owner in a terminal that does not see the server, so that the ranks do not rest for its pages.
func (s *server) unwatched() user {
	u := s.user
	u.temp = u.t.TempDir()
	return u
}

// click goes by the element and not by its position, which a redraw can move before the click lands.
func (b *browser) click(t *testing.T, selector string) {
	t.Helper()
	b.waitUntil(t, selector+" to be usable", func() bool {
		return b.eval(`(e => String(!!e?.checkVisibility() && !e.disabled))(document.querySelector(%q))`, selector) == "true"
	})
	b.eval(`(e => { e.focus(); e.click(); return "" })(document.querySelector(%q))`, selector)
}

// fill sets a control, and tells the page as typing or choosing would.
func (b *browser) fill(t *testing.T, name, value string) {
	t.Helper()
	selector := fmt.Sprintf("main [name=%q]", name)
	b.waitUntil(t, selector, func() bool { return b.has(selector) })
	b.do(t, chromedp.SetValue(chromedp.CSS(selector), value))
}

// chooseHPL leaves the form ready to start HPL on two ranks.
func (b *browser) chooseHPL(t *testing.T, s *server) {
	t.Helper()
	b.follow(t, s.link)
	b.fill(t, "suite", "hpl")
	b.waitForText(t, "#start", "HPL.dat")
	b.fill(t, "ranks", "2")
}

// smallInput is an HPL.dat that sweeps two sizes.
var smallInput = strings.Join([]string{
	"HPLinpack benchmark input file", "A sweep", "HPL.out", "6", "2", "300 411", "1", "32", "0", "1", "1", "2", "16.0",
	"1", "2", "1", "4", "1", "2", "1", "1", "1", "1", "1", "1", "2", "64", "0", "0", "1", "8", "",
}, "\n")

func TestBrowser(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	var finished string // the address of the first run, which later steps look at
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"watch a run", func(t *testing.T) { finished = watchRun(t, b, s) }},
		{"edit the system", func(t *testing.T) { editSystem(t, b) }},
		{"input file", func(t *testing.T) { runInputFile(t, b, s) }},
		{"cancel", func(t *testing.T) { cancelRun(t, b, s) }},
		{"visitor", func(t *testing.T) { visit(t, b, s, finished) }},
	} {
		if !t.Run(step.name, step.run) {
			break
		}
	}
	b.expectNoStrays(t, s)
}

// expectNoStrays checks that the pages asked no other host for anything, and threw nothing.
func (b *browser) expectNoStrays(t *testing.T, s *server) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, address := range b.addresses {
		// Chromium draws some of its own controls from data addresses.
		if !strings.HasPrefix(address, s.url+"/") && !strings.HasPrefix(address, "data:") {
			t.Errorf("the page asked another host for %s", address)
		}
	}
	for _, exception := range b.exceptions {
		t.Error("uncaught in the page:", exception)
	}
}

func watchRun(t *testing.T, b *browser, s *server) (address string) {
	b.chooseHPL(t, s)
	if address := b.eval("location.href"); address != s.url+"/" {
		t.Errorf("the address bar shows %s", address)
	}
	b.fill(t, "option-n", "600")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "Finished, passed")
	if !b.received(`"ended"`) {
		t.Error("the run's end did not arrive over the websocket")
	}
	b.waitForText(t, ".headlines", `(?s)HPL\s+[\d.]+\s+[GT]Flop/s.*Passed`)
	b.waitForText(t, ".cases tbody", `\s600\s.*Passed`)

	b.waitUntil(t, "the owner's controls", func() bool { return b.has("#edit") })
	address, watched := b.eval("location.href"), b.text("main")
	b.open(t, address)
	b.waitUntil(t, "the owner's controls", func() bool { return b.has("#edit") })
	if reloaded := b.text("main"); reloaded != watched {
		t.Errorf("the live page said:\n%s\nbut after a reload it says:\n%s", watched, reloaded)
	}
	return address
}

const markup = `<img src=x onerror="alert(1)"> & </script> 100%s`

func editSystem(t *testing.T, b *browser) {
	b.click(t, "#edit")
	b.fill(t, "affiliation", markup)
	b.fill(t, "speed", "fast")
	b.click(t, "#system [type=submit]")
	b.waitForText(t, "#system .notice", "Processor Speed must be a positive number")
	b.fill(t, "speed", "1.25")
	b.click(t, "#system [type=submit]")
	b.waitForText(t, "#system .facts", "(?s)"+regexp.QuoteMeta(markup)+".*1.25 GHz")
	if b.has("#system img") {
		t.Error("an entry became markup")
	}
}

func runInputFile(t *testing.T, b *browser, s *server) {
	b.chooseHPL(t, s)
	b.click(t, "#input summary")
	b.fill(t, "pasted", strings.Replace(smallInput, "300 411", "300 many", 1))
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#start .notice", "line 6")

	file := filepath.Join(t.TempDir(), "HPL.dat")
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(smallInput, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	b.do(t, chromedp.SetUploadFiles(chromedp.CSS("#start [type=file]"), []string{file}))
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "Finished, passed")
	b.waitForText(t, ".cases tbody", `(?s)\s300\s.*\s411\s`)
}

// cancelRun starts a run that lasts long enough to show its progress on any machine.
func cancelRun(t *testing.T, b *browser, s *server) {
	b.chooseHPL(t, s)
	b.fill(t, "option-n", "5000")
	b.fill(t, "option-nb", "1")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#progress", `(?s)HPL.*left`)
	first := b.text("#progress")
	b.waitUntil(t, "more progress", func() bool { return b.text("#progress") != first })
	if !b.received(`"progress"`) {
		t.Error("no progress arrived over the websocket")
	}
	b.waitUntil(t, "a line in the chart", func() bool { return b.has(".plot .line[d]") })
	b.click(t, "#cancel")
	b.waitForText(t, "#status", "Cancelled")
	if b.has("#cancel") || b.has("#progress") {
		t.Error("a cancelled run still offers to cancel, or shows progress")
	}
	b.click(t, ".brand")
	b.waitForText(t, ".runs", `(?s)Cancelled.*passed.*Flop/s.*passed.*Flop/s`)
}

func visit(t *testing.T, b *browser, s *server, address string) {
	b.eval("localStorage.clear()")
	b.open(t, address)
	b.waitForText(t, "#system", regexp.QuoteMeta(markup))
	b.waitForText(t, ".cases tbody", `\s600\s.*Passed`)
	if b.has("#edit") {
		t.Error("a visitor is offered the owner's controls")
	}
	for _, home := range []string{s.url + "/", s.url + "/#token=wrong"} {
		b.follow(t, address)
		b.waitUntil(t, "the run", func() bool { return b.has("#system") })
		b.follow(t, home)
		b.waitForText(t, "#locked", "flopdeck serve")
	}
}
