package e2e

import (
	"strings"
	"testing"
)

func TestBrowserIssuesAndRevokesLinks(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	b.open(t, s.link)
	b.fill(t, "token-name", "Année 1")
	b.click(t, "#sharing [value=upload]")
	b.waitForText(t, "#sharing ul", "Année 1")
	b.click(t, "#sharing [value=board]")
	b.waitForText(t, "#sharing ul", "board-1")
	shown := func() string { return b.eval(`document.querySelector("#sharing li input").value`) }
	if listed := s.do("token list"); !strings.Contains(listed, shown()) || !strings.HasPrefix(shown(), s.url+"/upload#token=") {
		t.Errorf("the page shows %s, and the tokens are\n%s", shown(), listed)
	}

	b.eval(`(window.confirm = () => true, "")`)
	b.click(t, "#sharing .danger")
	b.waitUntil(t, "the revocation", func() bool { return strings.Contains(shown(), "/board#token=") })
	b.click(t, "#sharing .danger")
	b.waitUntil(t, "the second revocation", func() bool { return !b.has("#sharing li") })
	if left := s.do("token list --format json"); left != "[]\n" {
		t.Errorf("the tokens are %s", left)
	}
}
