package server

import (
	"bytes"
	"cmp"
	"errors"
	"mime"
	"net/http"
	"strconv"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

func (s *Server) result(w http.ResponseWriter, r *http.Request) error {
	asked := r.URL.Query().Get("format")
	format, err := report.Find(cmp.Or(asked, "json"))
	if err != nil {
		return failure{http.StatusBadRequest, err}
	}
	anonymous, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get("anonymous"), "0"))
	if err != nil {
		return failure{http.StatusBadRequest, errors.New("anonymous must be 1 or 0")}
	}
	read := s.Store.Result
	if anonymous {
		format = format.Anonymous()
	} else if asked != "" { // without a format it is a page that asks, which has no use for an original text
		read = s.Store.Whole
	}
	run, err := read(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	if format.Name == report.Perfetto {
		return s.perfetto(w, r, format, run)
	}
	var body bytes.Buffer
	if err := format.Write(&body, run); err != nil {
		return failure{http.StatusBadRequest, err}
	}
	w.Header().Set("Content-Type", format.MediaType)
	if asked != "" {
		attach(w, format, run)
	}
	_, _ = body.WriteTo(w) // fails only if the client has gone
	return nil
}

func attach(w http.ResponseWriter, format report.Format, run *shared.Result) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "flopdeck-" + run.ID + "." + format.Extension}))
}
