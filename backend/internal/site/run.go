package site

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	qr "github.com/piglig/go-qr"

	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
)

// mostPreviewed is the number of headline figures that a preview has room for.
const mostPreviewed = 8

func (s *site) serveRun(w http.ResponseWriter, r *http.Request) {
	s.serveView(w, r, func(result *shared.Result) document {
		return document{Page: frontend.RunAt(result, s.url, r.URL), Link: frontend.RunLink(s.url, result.ID, r.URL)}
	})
}

func (s *site) serveReplay(w http.ResponseWriter, r *http.Request) {
	s.serveView(w, r, func(result *shared.Result) document { return document{Page: frontend.Replay(result)} })
}

func (s *site) servePresent(w http.ResponseWriter, r *http.Request) {
	s.serveView(w, r, func(result *shared.Result) document { return document{Page: frontend.Present(result, s.url)} })
}

// serveView serves one of the pages of the run that the request names.
func (s *site) serveView(w http.ResponseWriter, r *http.Request, view func(*shared.Result) document) {
	if !frontend.IsRunPath("/runs/" + r.PathValue("id")) {
		serveNotFound(w, r)
		return
	}
	result, err := s.result(r.PathValue("id"))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		page := frontend.Problem("This run is not here", "Its owner has deleted it, or the link is wrong.")
		document{Page: page}.serve(w, r, http.StatusNotFound)
	case err != nil:
		document{Page: frontend.Problem("This run cannot be read", err.Error())}.serve(w, r, http.StatusInternalServerError)
	default:
		d := view(result)
		d.Result, d.Description = result, describe(result)
		s.withApp(d).serve(w, r, http.StatusOK)
	}
}

// describe puts the headline figures first, as a preview cuts its text short.
func describe(r *shared.Result) string {
	var parts []string
	if r.Verdict == shared.Failed {
		parts = append(parts, "A check failed")
	}
	if r.Status != shared.Finished {
		parts = append(parts, "This run is "+string(r.Status))
	}
	headlines := r.Summary().Headlines
	for _, f := range headlines[:min(len(headlines), mostPreviewed)] {
		number, unit := f.Score()
		parts = append(parts, strings.TrimSpace(f.Label+" "+number+" "+unit))
	}
	return shared.Printable(strings.Join(append(parts, frontend.OutlineOf(r).Facts...), " · "))
}

// serveCode draws a run's link as a QR code. The section is in the query, as a browser sends no fragment.
func (s *site) serveCode(w http.ResponseWriter, r *http.Request) {
	const pixelsPerModule, quietModules = 8, 4
	id := r.PathValue("id")
	if !frontend.IsRunPath("/runs/" + id) {
		serveNotFound(w, r)
		return
	}
	link := frontend.RunLink(s.url, id, &url.URL{RawQuery: r.URL.RawQuery, Fragment: r.URL.Query().Get("section")})
	code, err := qr.EncodeText(link, qr.Medium)
	if err != nil {
		http.Error(w, "the link is too long for a QR code", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "no-store")
	_ = code.WriteAsPNG(qr.NewQrCodeImgConfig(pixelsPerModule, quietModules), w) // fails only if the client has gone
}
