package server

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared"
)

// longestSlideText bounds the names in a slide, which every follower is sent.
const longestSlideText = 64

// podium holds the slide that each run's presenter is on. Only the owner adds to it.
type podium struct {
	mu      sync.Mutex
	byRun   map[string]shared.Slide
	changed chan struct{} // closed, and replaced, when any slide changes
}

func (p *podium) set(id string, slide shared.Slide) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byRun[id] = slide
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *podium) get(id string) (shared.Slide, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byRun[id], p.changed
}

func (s *Server) slideRoutes(mux *http.ServeMux) {
	p := &podium{byRun: map[string]shared.Slide{}, changed: make(chan struct{})}
	mux.Handle("PUT /api/runs/{id}/slide", s.ownerOnly(func(w http.ResponseWriter, r *http.Request) error { return s.lead(w, r, p) }))
	mux.Handle("GET /api/runs/{id}/slide", handler(func(w http.ResponseWriter, r *http.Request) error { return s.followSlides(w, r, p) }))
}

func (s *Server) lead(w http.ResponseWriter, r *http.Request, p *podium) error {
	var slide shared.Slide
	if err := decode(w, r, &slide); err != nil {
		return err
	}
	if max(len(slide.ID), len(slide.By)) > longestSlideText {
		return failure{http.StatusBadRequest, errors.New("a slide's id and by may have at most 64 bytes each")}
	}
	_, leave, err := s.tails.join(s.lifetime, s.Store, r.PathValue("id")) // which knows the run already if it is on a screen
	if err != nil {
		return err
	}
	leave()
	p.set(r.PathValue("id"), slide)
	return done(w, nil)
}

// followSlides sends the presenter's slide, and then each new one. A slow follower skips to the latest.
func (s *Server) followSlides(w http.ResponseWriter, r *http.Request, p *podium) error {
	return s.serveViewer(w, r, func(ctx context.Context, conn *websocket.Conn, _ *tail) {
		for sent := (*shared.Slide)(nil); ctx.Err() == nil; {
			slide, changed := p.get(r.PathValue("id"))
			if sent == nil || slide != *sent {
				if sent = &slide; conn.WriteJSON(slide) != nil {
					return
				}
			}
			select {
			case <-ctx.Done():
			case <-changed:
			}
		}
	})
}
