package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// TracePath returns the address of a run's trace.
func TracePath(id string) string { return RunPath(id) + "/trace" }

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
	response, err := await(app.Window().Call("fetch", TracePath(id)))
	if err != nil {
		return nil, fmt.Errorf("the server cannot be reached: %w", err)
	}
	content, err := ReadFile(response)
	if err != nil {
		return nil, fmt.Errorf("the server's answer broke off: %w", err)
	}
	if !response.Get("ok").Bool() {
		var refusal struct{ Error string }
		_ = json.Unmarshal(content, &refusal) // a proxy's answer may not be JSON
		return nil, errors.New(cmp.Or(refusal.Error, fmt.Sprint("the server answered with status ", response.Get("status").Int())))
	}
	decoded, err := trace.Decode(content)
	if err == nil {
		latest.id, latest.trace = id, decoded
	}
	return decoded, err
}
