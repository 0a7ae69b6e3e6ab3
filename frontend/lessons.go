package frontend

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages"
	"github.com/flopdeck/flopdeck/shared"
)

func routeLessonPages() {
	app.Route(shared.LessonsPath, func() app.Composer { return pages.Lessons(api.TakeEmbedded[shared.Lessons]("lesson")) })
	app.RouteWithRegexp("^"+shared.LessonsPath+"/[^/]+$", func() app.Composer {
		return pages.Lesson(api.TakeEmbedded[shared.Lesson]("lesson"), api.PublicURL())
	})
}

// Lessons returns the page that lists the lessons.
func Lessons(list *shared.Lessons) Page {
	return Page{Title: pages.LessonsTitle, HTML: prerender(pages.Lessons(list))}
}

// Lesson returns the page of a lesson. Its link starts with server.
func Lesson(lesson *shared.Lesson, server string) Page {
	return Page{Title: pages.LessonTitle(lesson), HTML: prerender(pages.Lesson(lesson, server))}
}

// LessonProblem returns the page that says why a lesson cannot be shown.
func LessonProblem(err error) Page {
	return Page{Title: pages.LessonsTitle, HTML: prerender(pages.LessonProblem(err))}
}
