// Package api is the dashboard's side of the server's HTTP and websocket interface.
// Its calls block, so they belong in a goroutine and never in an event handler.
package api

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// ErrNotOwner means that the browser has no token, or one that the server refuses.
var ErrNotOwner = errors.New("this needs the owner's link, which flopdeck serve prints")

// RunPath returns the address of a run's JSON.
func RunPath(id string) string { return "/api/runs/" + id }

// Catalog returns what the server can run.
func Catalog() (catalog shared.Catalog, err error) {
	err = getAsOwner("/api/catalog", &catalog)
	return catalog, err
}

// IsOwner reports whether the server takes this browser's token for the owner's. Any of the owner's calls would tell.
func IsOwner() bool { return getAsOwner("/api/catalog", nil) == nil }

// List returns the page of the list that a query asks for. The board has the uploaded runs alone.
func List(query url.Values, board bool) (listing shared.Listing, err error) {
	path := "/api/list?"
	if board {
		path = "/api/board?"
	}
	err = call(http.MethodGet, path+query.Encode(), nil, &listing)
	return listing, err
}

// History returns one machine's scores over time. The server chooses a host or a figure that is empty.
func History(host, figure string) (history shared.History, err error) {
	err = call(http.MethodGet, "/api/history?"+url.Values{"host": {host}, "figure": {figure}}.Encode(), nil, &history)
	return history, err
}

// Result returns the state of a run.
func Result(id string) (result *shared.Result, err error) {
	err = call(http.MethodGet, RunPath(id), nil, &result)
	return result, err
}

// Submit queues a run and returns its ID.
func Submit(submission shared.Submission) (string, error) {
	var created struct{ ID string }
	err := call(http.MethodPost, "/api/runs", submission, &created)
	return created.ID, err
}

// Cancel stops a run.
func Cancel(id string) error { return call(http.MethodPost, RunPath(id)+"/cancel", nil, nil) }

// Enter replaces the owner's entries in a run's System Information.
func Enter(id string, entries map[string]string) error {
	return call(http.MethodPut, RunPath(id)+"/system", entries, nil)
}

// Import stores the runs in a report. Content is a string, or a File, which the browser then sends without the wasm holding it.
func Import(name string, content any) (runs []shared.ImportedRun, err error) {
	err = fetch(http.MethodPost, "/api/import?name="+url.QueryEscape(name), "application/octet-stream", content, &runs)
	return runs, err
}

// Label replaces a run's title, tags and note.
func Label(id string, label shared.Label) error {
	return call(http.MethodPut, RunPath(id)+"/label", label, nil)
}

// Delete removes a run, which ends its link.
func Delete(id string) error { return call(http.MethodDelete, RunPath(id), nil, nil) }

// Gone reports whether the server says that it has no such run. One that cannot be reached says nothing.
func Gone(id string) bool {
	response, err := await(app.Window().Call("fetch", RunPath(id), map[string]any{"method": http.MethodHead, "cache": "no-store"}))
	return err == nil && response.Get("status").Int() == http.StatusNotFound
}
