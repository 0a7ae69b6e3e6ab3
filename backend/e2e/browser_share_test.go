package e2e

import (
	"encoding/xml"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	downloads "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	keys "github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// profiledRun stores a short run that has tables, charts and regions, and returns its ID.
func (s *server) profiledRun() string {
	s.t.Helper()
	return s.unwatched().result("run hpl --np 2 --n 400 --profile").ID
}

func (b *browser) allowScripts(t *testing.T, allowed bool) {
	t.Helper()
	if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allowed}); err != nil {
		t.Fatal(err)
	}
}

// saveChart presses the download of the first chart in a section, and checks that it is an SVG with some text.
func (b *browser) saveChart(t *testing.T, section string, texts ...string) {
	t.Helper()
	folder := t.TempDir()
	allow := downloads.SetDownloadBehaviorParams{Behavior: downloads.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder}
	if _, err := chromedp.CallBrowser(b.ctx, downloads.SetDownloadBehavior, allow); err != nil {
		t.Fatal(err)
	}
	b.click(t, section+" .download")
	var picture struct {
		Text []string `xml:"text"`
	}
	b.waitUntil(t, "the chart's file", func() bool {
		files, _ := filepath.Glob(filepath.Join(folder, "*.svg"))
		if len(files) == 0 {
			return false
		}
		content, _ := os.ReadFile(files[0])
		return xml.Unmarshal(content, &picture) == nil
	})
	for _, text := range texts {
		if !strings.Contains(strings.Join(picture.Text, "\n"), text) {
			t.Errorf("the chart's file lacks %q: %q", text, picture.Text)
		}
	}
}

func TestSharingInABrowser(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	id := s.profiledRun()
	link := s.url + "/runs/" + id
	t.Run("no token and no scripts", func(t *testing.T) { readWithoutScripts(t, b, link) })
	t.Run("options in the address", func(t *testing.T) { chooseOptions(t, b, link) })
	t.Run("label and delete", func(t *testing.T) { labelAndDelete(t, b, s, s.profiledRun()) })
	b.expectNoStrays(t, s)
	t.Run("exported file", func(t *testing.T) { readOffline(t, b, s.do("show --format html", id)) })
}

func readWithoutScripts(t *testing.T, b *browser, link string) {
	b.allowScripts(t, false)
	defer b.allowScripts(t, true)
	b.do(t, chromedp.Navigate(link+"?region=HPL#profile"))
	b.waitForText(t, ".headlines", `(?s)HPL\s+[\d.]+\s+GFlop/s.*Passed.*TOP500`)
	b.waitForText(t, ".groups", `\s400\s.*Passed`)
	b.waitForText(t, ".profile-head summary", "HPL with its phases")
	if !b.has("#app-wasm-loader") || !b.has("#balance .plot .line[d]") || b.has("main button") {
		t.Error("the page ran a script, lacks its charts, or has a button that needs a script")
	}
	b.click(t, "#traffic .switcher :nth-child(2)")
	b.waitForText(t, "#traffic", "Source")
	b.waitForText(t, ".profile-head summary", "HPL with its phases")
	b.saveChart(t, "#traffic", "Data received", "Source")
}

func chooseOptions(t *testing.T, b *browser, link string) {
	b.open(t, link)
	if b.has("#relabel") || b.has("#history") || !b.has("#compare") {
		t.Error("a visitor has the owner's controls, or no way to compare")
	}
	b.fill(t, "scope", "HPL with its phases")
	b.waitForText(t, "#job", "Exits")
	b.click(t, "#sizes .switcher :nth-child(3)")
	want := link + "?region=HPL&sizes=values-per-size#sizes"
	b.waitUntil(t, want, func() bool {
		return b.eval("location.href") == want && b.eval(`document.querySelector("#share code").textContent`) == want
	})
	b.open(t, want)
	b.waitForText(t, "#sizes [aria-current]", "Values per size")
	b.waitForText(t, "#job", "Exits")
	b.saveChart(t, "#balance", "MPI time by call", "MPI_", "Rank")
	b.click(t, "#share summary")
	b.waitForText(t, "#share", "own machine only")
}

func labelAndDelete(t *testing.T, b *browser, s *server, id string) {
	link := s.url + "/runs/" + id
	b.follow(t, link+"#token="+s.token)
	b.click(t, "#relabel")
	b.fill(t, "title", markup)
	b.fill(t, "tags", "lab, new fan")
	b.fill(t, "note", "Quieter now.")
	b.click(t, "#label [type=submit]")
	b.waitForText(t, "main", `(?s)^`+regexp.QuoteMeta(markup)+`.*lab\s+new fan.*History.*Quieter now`)
	b.click(t, "#relabel")
	b.click(t, "#delete")
	b.click(t, "#really")
	b.waitForText(t, "h1", "was deleted")

	watched := s.profiledRun()
	b.follow(t, s.url+"/runs/"+watched)
	b.waitForText(t, ".headlines", "Passed")
	s.do("delete", watched)
	b.waitForText(t, "h1", "was deleted")
	b.do(t, chromedp.Navigate(link))
	b.waitForText(t, "main", "deleted")
}

func readOffline(t *testing.T, b *browser, page string) {
	file := filepath.Join(t.TempDir(), "run.html")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	offline := network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: []*network.Conditions{{Offline: true}}}
	if _, err := chromedp.Call(b.ctx, network.EmulateNetworkConditionsByRule, offline); err != nil {
		t.Fatal(err)
	}
	b.do(t, chromedp.Navigate("about:blank"))
	b.mu.Lock()
	b.addresses = nil
	b.mu.Unlock()
	b.do(t, chromedp.Navigate("file://"+file))
	b.waitForText(t, ".headlines", `(?s)HPL\s+[\d.]+\s+GFlop/s.*Passed`)
	if width := b.eval(`getComputedStyle(document.querySelector("#balance .plot .line[d]")).strokeWidth`); width != "2.5px" {
		t.Errorf("a chart's line is %q wide", width)
	}
	const dead = `button, select, input, img, a:not([href^="#"], [href^="data:"])`
	if b.has(dead) || b.eval(`String([...document.querySelectorAll('a[href^="#"]')].every(a => document.querySelector(a.hash)))`) != "true" {
		t.Error("the file has a control that leads nowhere")
	}
	b.saveChart(t, "#sizes", "By time", "Buffer size")
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, address := range b.addresses {
		if address != "file://"+file && !strings.HasPrefix(address, "data:") {
			t.Errorf("the file asked for %s", address)
		}
	}
}

// otherNetwork makes a network namespace that a veth pair joins to this one, and returns its name and address.
func otherNetwork(t *testing.T) (name string, address netip.Addr) {
	name = fmt.Sprint("flop", os.Getpid())
	if os.Geteuid() != 0 {
		t.Skip("making a network namespace needs root")
	}
	if output, err := exec.Command("ip", "netns", "add", name).CombinedOutput(); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must run this test: %v\n%s", err, output)
	} else if err != nil {
		t.Skipf("making a network namespace needs iproute2, and a system that allows it: %v\n%s", err, output)
	}
	ip := func(format string, args ...any) {
		line := fmt.Sprintf(format, args...)
		if output, err := exec.Command("ip", strings.Fields(line)...).CombinedOutput(); err != nil {
			t.Fatalf("ip %s: %v\n%s", line, err, output)
		}
	}
	t.Cleanup(func() { ip("netns delete %s", name) }) // the pair goes with it
	// 198.18.0.0/15 is set aside for tests of networks.
	here := netip.AddrFrom4([4]byte{198, 18, byte(os.Getpid() >> 6), byte(os.Getpid()<<2) + 1})
	ip("link add %[1]s type veth peer name eth0 netns %[1]s", name)
	ip("address add %s/30 dev %s", here, name)
	ip("link set %s up", name)
	ip("-n %s address add %s/30 dev eth0", name, here.Next())
	ip("-n %s link set eth0 up", name)
	ip("-n %s link set lo up", name)
	return name, here.Next()
}

// It runs alone, as Chromium drops its requests when an interface of its network comes or goes.
func TestLinkFromAnotherNetwork(t *testing.T) {
	namespace, address := otherNetwork(t)
	b, u := openBrowser(t), newUser(t)
	id := u.result("run hpl --np 2 --n 400 --profile").ID
	printed := u.via("ip", "netns", "exec", namespace).daemon("serve", "--listen", ":8080").await(`(http://\S+)/(#token=\w+)\n`)
	server := fmt.Sprintf("http://%s:8080", address)
	if printed[1] != server {
		t.Fatalf("the server's link starts with %s, want %s", printed[1], server)
	}

	link := server + "/runs/" + id
	for opened, want := range map[string]string{link + "?region=HPL#sizes": link + "?region=HPL#sizes", link + "?token=x" + printed[2]: link} {
		b.open(t, opened)
		b.waitForText(t, ".headlines", `(?s)HPL.*Passed`)
		if got := b.eval("typeof navigator.clipboard"); got != "undefined" {
			t.Fatalf("the page is not one of plain HTTP: its clipboard is %s", got)
		}
		b.do(t, chromedp.Click(chromedp.CSS("#copy"))) // a browser copies only for a real click
		b.waitForText(t, "#copy", "Copied")
		if got := b.paste(t); got != want {
			t.Errorf("at %s the button copied %q, want %q", opened, got, want)
		}
		b.click(t, "#share summary")
		b.waitUntil(t, "the QR code", func() bool { return b.eval(`String(document.querySelector("#share img").naturalWidth > 0)`) == "true" })
		if text := b.text("#share"); strings.Contains(text, "own machine") {
			t.Errorf("a link that travels has a warning: %s", text)
		}
	}
}

// paste returns what is on the clipboard.
func (b *browser) paste(t *testing.T) string {
	t.Helper()
	b.eval(`document.body.appendChild(document.createElement("textarea")).focus()`)
	if _, err := chromedp.Call(b.ctx, keys.DispatchKeyEvent, keys.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}}); err != nil {
		t.Fatal(err)
	}
	return b.eval("document.activeElement.value")
}
