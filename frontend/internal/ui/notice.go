package ui

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Disconnected is said while a page's websocket is down.
const Disconnected = "The connection to the server is lost, so this page may be out of date. Trying again…"

// Notice is hidden while it has no text. Its tone is good, busy, warn, bad or none.
func Notice(tone, text string) app.HTMLP {
	return app.P().Class("notice", tone).Role("alert").Text(text)
}

// Failure is the notice of an error, which may be nil.
func Failure(err error) app.HTMLP { return Notice("bad", ErrorText(err)) }

// ErrorText is empty for no error.
func ErrorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Unreachable warns of a link that is to be handed on, if it works on the server's own machine only.
func Unreachable(link string) app.HTMLP {
	var warning string
	if IsLoopback(link) {
		warning = "This link works on the server's own machine only. To let others in, start flopdeck serve again with --listen :8080, " +
			"and with --url if they reach it by another address."
	}
	return app.P().Class("notice warn").Text(warning)
}

// IsLoopback reports whether only the server's own machine can open a link.
func IsLoopback(link string) bool {
	address, err := url.Parse(link)
	if err != nil {
		return false
	}
	host := strings.ToLower(address.Hostname())
	ip, _ := netip.ParseAddr(host) // a name is no loopback address
	return ip.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
