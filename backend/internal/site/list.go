package site

import (
	"net/http"

	"github.com/flopdeck/flopdeck/frontend"
)

func (s *site) listPages(mux *http.ServeMux) {
	for pattern, page := range map[string]func() frontend.Page{"GET /board": frontend.Board, "GET /history": frontend.History, "GET /agents": frontend.Agents} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.withApp(document{Page: page()}).serve(w, r, http.StatusOK)
		})
	}
}
