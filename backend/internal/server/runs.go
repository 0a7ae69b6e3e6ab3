package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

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

func (s *Server) catalog(w http.ResponseWriter, _ *http.Request) error {
	capacity, err := machine.Capacity()
	if err == nil {
		respond(w, http.StatusOK, ranks.Catalog(capacity))
	}
	return err
}

func (s *Server) start(w http.ResponseWriter, r *http.Request) (err error) {
	var request shared.Submission
	if err := decode(w, r, &request); err != nil {
		return err
	}
	if request.HPL != nil {
		return failure{http.StatusBadRequest, errors.New(`send the input file itself as "input", not "hpl"`)}
	}
	if request.Input != nil {
		if request.HPL, err = hplinput.Read(bytes.NewReader(request.Input), request.Suite != "hpl"); err != nil {
			return failure{http.StatusBadRequest, fmt.Errorf("input file: %w", err)}
		}
	}
	run, err := s.submit(r.Context(), request)
	if err != nil {
		return err
	}
	id := run.ID()
	s.work.Go(func() { s.execute(s.lifetime, run) })
	w.Header().Set("Location", "/runs/"+id)
	respond(w, http.StatusCreated, map[string]string{"id": id})
	return nil
}

func (s *Server) execute(ctx context.Context, run job) *shared.Result {
	result, err := run.Execute(ctx, func(*shared.Result, shared.Event) {})
	if s.Log.Info("run ended", "id", run.ID(), "status", result.Status); err != nil {
		s.Log.Error(err.Error(), "id", run.ID())
	}
	return result
}

func (s *Server) cancel(w http.ResponseWriter, r *http.Request) error {
	return done(w, s.Store.Cancel(r.Context(), r.PathValue("id")))
}

func (s *Server) enter(w http.ResponseWriter, r *http.Request) error {
	var typed map[string]string
	if err := decode(w, r, &typed); err != nil {
		return err
	}
	run, err := s.Store.Result(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	facts, entries := run.Facts(), map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(typed)) {
		i, entry := slices.IndexFunc(facts, func(f shared.Fact) bool { return f.Key == key }), strings.TrimSpace(typed[key])
		if i < 0 {
			return failure{http.StatusBadRequest, fmt.Errorf("there is no row %q in System Information", key)}
		}
		if err := facts[i].Check(entry); err != nil {
			return failure{http.StatusBadRequest, err}
		}
		if entry != "" {
			entries[key] = entry
		}
	}
	return done(w, s.Store.Enter(r.Context(), run, entries))
}
