package site

import (
	"errors"
	"io/fs"
	"net/http"

	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// serveComparison needs no token: knowing the IDs is the right to read those runs.
func (s *site) serveComparison(w http.ResponseWriter, r *http.Request) {
	values := r.URL.Query()
	q, queryErr := compare.ParseQuery(values)
	if queryErr == nil && values.Has("add") { // the form's address is no link to hand on
		http.Redirect(w, r, q.Link(), http.StatusSeeOther)
		return
	}
	page, preview, err := frontend.Compare(values, s.result)
	status := http.StatusOK
	switch {
	case queryErr != nil:
		status = http.StatusBadRequest
	case errors.Is(err, fs.ErrNotExist):
		status = http.StatusNotFound
	case err != nil:
		status = http.StatusInternalServerError
	}
	document{Page: page, Description: preview, Link: s.url + q.Link()}.serve(w, r, status)
}
