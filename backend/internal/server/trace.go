package server

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

// trace sends the binary form as it is stored, and leaves the unpacking to the client.
func (s *Server) trace(w http.ResponseWriter, r *http.Request) error {
	packed, err := s.Store.PackedTrace(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	var body io.Reader = bytes.NewReader(packed)
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
	} else if body, err = gzip.NewReader(body); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = io.Copy(w, body) // fails only if the client has gone
	return nil
}

// perfetto writes as it goes, since the JSON is some thirty times the size of the trace.
func (s *Server) perfetto(w http.ResponseWriter, r *http.Request, format report.Format, run *shared.Result) error {
	t, err := s.Store.Trace(r.Context(), run.ID)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", format.MediaType)
	attach(w, format, run)
	_ = report.WritePerfetto(w, t) // fails only if the client has gone
	return nil
}
