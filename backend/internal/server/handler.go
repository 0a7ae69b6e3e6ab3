package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// handler is an endpoint that returns its error, to be sent as JSON.
type handler func(http.ResponseWriter, *http.Request) error

// failure is an error with the status that it calls for.
type failure struct {
	status int
	error
}

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	err := h(w, r)
	if err == nil {
		return
	}
	status := http.StatusInternalServerError
	if f, ok := errors.AsType[failure](err); ok {
		status = f.status
	} else if _, refused := errors.AsType[runner.RefusedError](err); refused || errors.Is(err, fs.ErrInvalid) {
		status = http.StatusBadRequest
	} else if errors.Is(err, fs.ErrExist) || errors.Is(err, store.ErrUnderWay) {
		status = http.StatusConflict
	} else if errors.Is(err, fs.ErrNotExist) {
		status = http.StatusNotFound
	}
	respond(w, status, map[string]string{"error": err.Error()})
}

// done answers a request that has nothing to return, unless it failed.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

const mostBody = 4 * hplinput.MaxSize

func decode(w http.ResponseWriter, r *http.Request, into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostBody))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return failure{http.StatusRequestEntityTooLarge, fmt.Errorf("a request may have at most %s", shared.Bytes(mostBody))}
	} else if err != nil {
		return failure{http.StatusBadRequest, fmt.Errorf("the request is not the JSON expected: %w", err)}
	}
	return nil
}
