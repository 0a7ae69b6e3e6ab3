package server

import (
	"errors"
	"net/http"
	"sync"
	"time"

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
	id := r.PathValue("id")
	t, leave, err := s.tails.join(s.lifetime, s.Store, id)
	if err != nil {
		return err
	}
	defer leave()
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // the upgrader has answered
	}
	defer conn.Close()
	ctx, gone := whileOpen(t.alive, conn)
	defer gone()
	ping := time.NewTicker(pingInterval)
	defer ping.Stop()
	for sent := (*shared.Slide)(nil); ctx.Err() == nil; {
		slide, changed := p.get(id)
		if sent == nil || slide != *sent {
			_ = conn.SetWriteDeadline(time.Now().Add(stallLimit)) // only stores the time
			if sent = &slide; conn.WriteJSON(slide) != nil {
				gone()
			}
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-ping.C:
			if conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(stallLimit)) != nil {
				gone()
			}
		}
	}
	return nil
}
