package site

import (
	"errors"
	"io/fs"
	"net/http"

	"github.com/flopdeck/flopdeck/backend/internal/lesson"
	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
)

// Lessons returns the pages of a library. They need no token: a lesson's link is the right to read its runs.
func Lessons(library *lesson.Library) Part {
	return func(s *site, mux *http.ServeMux) {
		mux.HandleFunc("GET "+shared.LessonsPath, func(w http.ResponseWriter, r *http.Request) {
			list := library.List()
			s.withApp(document{Page: frontend.Lessons(&list), Lesson: list}).serve(w, r, http.StatusOK)
		})
		mux.HandleFunc("GET "+shared.LessonsPath+"/{name}", func(w http.ResponseWriter, r *http.Request) { s.serveLesson(w, r, library) })
	}
}

func (s *site) serveLesson(w http.ResponseWriter, r *http.Request, library *lesson.Library) {
	page, err := library.Page(r.PathValue("name"), r.URL.Query(), s.result)
	if err == nil {
		s.withApp(document{Page: frontend.Lesson(page, s.url), Lesson: page, Description: page.Question}).serve(w, r, http.StatusOK)
		return
	}
	status := http.StatusInternalServerError
	if errors.Is(err, fs.ErrNotExist) {
		status = http.StatusNotFound
	} else if errors.Is(err, fs.ErrInvalid) {
		status = http.StatusBadRequest
	}
	document{Page: frontend.LessonProblem(err)}.serve(w, r, status)
}
