package server

import (
	"net/http"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

func (s *Server) tokens(w http.ResponseWriter, r *http.Request) error {
	tokens, err := s.Store.Tokens(r.Context())
	if err != nil {
		return err
	}
	for i, t := range tokens {
		tokens[i] = t.At(s.address(r))
	}
	respond(w, http.StatusOK, tokens)
	return nil
}

func (s *Server) issue(w http.ResponseWriter, r *http.Request) error {
	var request struct {
		Scope shared.Scope
		Name  string
	}
	if err := decode(w, r, &request); err != nil {
		return err
	}
	t, err := s.Store.Issue(r.Context(), request.Scope, strings.TrimSpace(request.Name))
	if err == nil {
		respond(w, http.StatusCreated, t.At(s.address(r)))
	}
	return err
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) error {
	err := s.Store.Revoke(r.Context(), r.PathValue("name"))
	s.dismissRevoked(r.Context())
	return done(w, err)
}
