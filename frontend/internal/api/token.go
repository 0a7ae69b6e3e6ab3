package api

import (
	"net/url"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// BoardPath is the page whose address carries a board's token, and not the owner's.
const BoardPath = "/board"

const (
	tokenKey = "flopdeck.token"
	boardKey = "flopdeck.board"
)

// AdoptToken moves the owner's token, if the address has one, to local storage.
// That keeps it off the projector, and out of a link that is copied from the address bar.
// A board's token is there to be handed on, so it stays in the address.
func AdoptToken() {
	switch address, token := app.Window().URL(), addressToken(); {
	case token == "":
	case address.Path == BoardPath:
		app.Window().Get("sessionStorage").Call("setItem", boardKey, token)
	default:
		app.Window().Get("localStorage").Call("setItem", tokenKey, token)
		app.Window().Get("history").Call("replaceState", nil, "", address.RequestURI())
	}
}

// VisitedBoard returns the link of the board that this tab last opened, or "".
func VisitedBoard() string {
	if token := stored("sessionStorage", boardKey); token != "" {
		return BoardPath + "#token=" + url.QueryEscape(token)
	}
	return ""
}

// HasOwnersToken reports whether the owner's link was opened in this browser. The server may yet refuse its token.
func HasOwnersToken() bool { return stored("localStorage", tokenKey) != "" }

func token() string {
	if token := addressToken(); token != "" && app.Window().URL().Path == BoardPath {
		return token
	}
	return stored("localStorage", tokenKey)
}

func addressToken() string {
	fragment, _ := url.ParseQuery(app.Window().URL().Fragment)
	return fragment.Get("token")
}

func stored(storage, key string) string {
	if value := app.Window().Get(storage).Call("getItem", key); value.Truthy() {
		return value.String()
	}
	return ""
}
