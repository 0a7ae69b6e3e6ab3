package api

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// latest spares a second view of the same run the download. Only one goroutine runs at a time in a browser.
var latest struct {
	id    string
	trace *trace.Trace
}

// Trace returns the trace of a run whose result has one. Callers share it, and must not change it.
func Trace(id string) (*trace.Trace, error) {
	if latest.id == id {
		return latest.trace, nil
	}
	response, err := await(app.Window().Call("fetch", RunPath(id)+"/trace"))
	if err != nil {
		return nil, fmt.Errorf("the server cannot be reached: %w", err)
	}
	content, err := ReadFile(response)
	if err != nil {
		return nil, fmt.Errorf("the server's answer broke off: %w", err)
	}
	if !response.Get("ok").Bool() {
		return nil, refusal(response.Get("status").Int(), content)
	}
	decoded, err := trace.Decode(content)
	if err == nil {
		latest.id, latest.trace = id, decoded
	}
	return decoded, err
}
