package api

import (
	"net/url"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

const tokenKey = "flopdeck.token"

// AdoptToken moves the owner's token, if the address has one, to local storage.
// That keeps it off the projector, and out of a link that is copied from the address bar.
func AdoptToken() {
	address := app.Window().URL()
	fragment, _ := url.ParseQuery(address.Fragment)
	if token := fragment.Get("token"); token != "" {
		app.Window().Get("localStorage").Call("setItem", tokenKey, token)
		app.Window().Get("history").Call("replaceState", nil, "", address.RequestURI())
	}
}

func token() string {
	if stored := app.Window().Get("localStorage").Call("getItem", tokenKey); stored.Truthy() {
		return stored.String()
	}
	return ""
}
