package server

import (
	"context"
	"net/http"

	"github.com/flopdeck/flopdeck/backend/internal/lesson"
	"github.com/flopdeck/flopdeck/shared"
)

func (s *Server) lessonRoutes(mux *http.ServeMux) {
	if s.Lessons == nil {
		return
	}
	mux.Handle("GET /api/lessons", handler(func(w http.ResponseWriter, _ *http.Request) error {
		respond(w, http.StatusOK, s.Lessons.List())
		return nil
	}))
	mux.Handle("GET /api/lessons/{lesson}", handler(s.lessonPage))
	mux.Handle("POST /api/lessons/{lesson}/runs", s.ownerOnly(s.startLesson))
}

func (s *Server) lessonPage(w http.ResponseWriter, r *http.Request) error {
	result := func(id string) (*shared.Result, error) { return s.Store.Result(r.Context(), id) }
	page, err := s.Lessons.Page(r.PathValue("lesson"), r.URL.Query(), result)
	if err == nil {
		respond(w, http.StatusOK, page)
	}
	return err
}

// startLesson queues all of a lesson's runs at once, so that its link is known from the start.
func (s *Server) startLesson(w http.ResponseWriter, r *http.Request) error {
	l, err := s.Lessons.Find(r.PathValue("lesson"))
	if err != nil {
		return err
	}
	runs, err := s.queueLesson(r.Context(), l)
	s.work.Go(func() { s.executeInTurn(runs, err == nil) })
	if err != nil {
		return err
	}
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.ID())
	}
	w.Header().Set("Location", shared.LessonLink(l.Name, ids, ""))
	respond(w, http.StatusCreated, map[string][]string{"runs": ids})
	return nil
}

// queueLesson returns the runs that it has stored, also beside an error.
func (s *Server) queueLesson(ctx context.Context, l *lesson.Lesson) (runs []job, err error) {
	for _, wanted := range l.Runs {
		run, err := s.submit(ctx, shared.Submission{Spec: wanted.Spec})
		if err != nil {
			return runs, err
		}
		runs = append(runs, run)
		title := l.Title
		if len(l.Runs) > 1 {
			title += ": " + wanted.Label
		}
		// A title that no label can hold is no reason not to run.
		_, _ = s.Store.Relabel(ctx, run.ID(), func(label *shared.Label) { label.Title, label.Tags = title, []string{"lesson"} })
	}
	return runs, nil
}

// executeInTurn cancels the runs that are left once one has failed, as the lesson can then have no answer.
func (s *Server) executeInTurn(runs []job, wanted bool) {
	ctx, cancel := context.WithCancel(s.lifetime)
	defer cancel()
	for _, run := range runs {
		if !wanted {
			cancel()
		}
		result := s.execute(ctx, run)
		wanted = result.Status == shared.Finished && result.Verdict != shared.Failed
	}
}
