package frontend

import (
	"net/url"

	"github.com/flopdeck/flopdeck/frontend/internal/pages/agents"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/classroom"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/comparison"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/home"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/lessons"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/list"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/run"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Home returns the page that starts and lists runs. It holds nothing of the owner's until it is live.
func Home() Page { return Page{home.Title, prerender(home.Page())} }

// Run returns the page of a run, with all its tables and charts.
func Run(result *shared.Result) Page { return RunAt(result, "", &url.URL{}) }

// RunAt is [Run] with the options that the page's address holds. Its link starts with server.
func RunAt(result *shared.Result, server string, address *url.URL) Page {
	return Page{run.Title(result), prerender(run.Page(result, server, address))}
}

// RunFile is [Run] for a file: the page refers to no server, and has no control that needs one.
func RunFile(result *shared.Result) Page {
	return Page{run.Title(result), prerender(run.File(result))}
}

// RunLink returns the link to a run on a server. Of an address it keeps the page's options and the section.
func RunLink(server, id string, address *url.URL) string { return run.Link(server, id, address) }

// Outline is what stands at the head of a run's page, as plain text.
type Outline = run.Outline

// OutlineOf returns the outline of a run.
func OutlineOf(result *shared.Result) Outline { return run.NewOutline(result) }

// Replay returns the page that plays a run's trace, which it fetches once it is live.
func Replay(result *shared.Result) Page {
	return Page{run.Title(result), prerender(run.Replay(result))}
}

// Present returns the first of a run's slides. Its QR code starts with server.
func Present(result *shared.Result, server string) Page {
	return Page{run.Title(result), prerender(run.Present(result, server))}
}

// Compare returns the page that compares the runs of a query, and a line for its preview. If the query is bad or a run
// cannot be read, the page says so and shows the rest, and the error is the first such cause.
func Compare(query url.Values, result func(id string) (*shared.Result, error)) (page Page, preview string, err error) {
	c, err := comparison.New(query, result)
	return Page{c.Title(), prerender(c.Page())}, c.Preview(), err
}

// Board returns the page that lists the uploaded runs. It holds none until it is live, as its token never reaches the server with the page's address.
func Board() Page { return Page{list.BoardTitle, prerender(list.Board())} }

// History returns the page that follows a machine over time. It holds nothing of the owner's until it is live.
func History() Page { return Page{list.HistoryTitle, prerender(list.History())} }

// Agents returns the page that lists the agents. It holds nothing of the owner's until it is live.
func Agents() Page { return Page{agents.Title, prerender(agents.Page())} }

// Lessons returns the page that lists the lessons.
func Lessons(all *shared.Lessons) Page {
	return Page{lessons.ListTitle, prerender(lessons.List(all))}
}

// Lesson returns the page of a lesson. Its link starts with server.
func Lesson(lesson *shared.Lesson, server string) Page {
	return Page{lessons.Title(lesson), prerender(lessons.Page(lesson, server))}
}

// LessonProblem returns the page that says why a lesson cannot be shown.
func LessonProblem(err error) Page {
	return Page{lessons.ListTitle, prerender(lessons.Problem(err))}
}

// Rooms returns the page that opens and lists rooms. It holds nothing of the owner's until it is live.
func Rooms() Page { return Page{classroom.RoomsTitle, prerender(classroom.Rooms())} }

// Room returns the lecturer's page of a room. It holds nothing of the owner's until it is live.
func Room() Page { return Page{classroom.RoomTitle, prerender(classroom.Room())} }

// Problem returns a page that says what went wrong.
func Problem(title, explanation string) Page {
	return Page{title, prerender(ui.Problem(title, explanation))}
}
