package server

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

func (s *Server) label(w http.ResponseWriter, r *http.Request) error {
	var typed shared.Label
	if err := decode(w, r, &typed); err != nil {
		return err
	}
	_, err := s.Store.Relabel(r.Context(), r.PathValue("id"), func(l *shared.Label) { *l = typed })
	return s.edited(w, r, err)
}

func (s *Server) delete(w http.ResponseWriter, r *http.Request) error {
	return s.edited(w, r, s.Store.Delete(r.Context(), r.PathValue("id")))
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
	return s.edited(w, r, s.Store.Enter(r.Context(), run, entries))
}

// edited answers a request that has changed a run.
func (s *Server) edited(w http.ResponseWriter, r *http.Request, err error) error {
	s.tails.refresh(r.PathValue("id"))
	return done(w, err)
}
