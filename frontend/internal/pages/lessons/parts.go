package lessons

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/replay"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/timeline"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// guessField is the name of the control that holds a guess.
const guessField = "guess"

// scrollable lets the keyboard reach what may be wider than a phone.
var scrollable = strings.NewReplacer("<table>", `<table tabindex="0">`, `class="formula display"`, `class="formula display" tabindex="0"`)

// prose shows HTML that the server has rendered. There, a quotation mark can only stand around an attribute.
// It becomes an apostrophe, as pre-rendering takes quotation marks for go-app's own.
func prose(html string) app.UI {
	html = scrollable.Replace(html)
	return app.Raw("<div class='prose'>" + strings.ReplaceAll(strings.ReplaceAll(html, "'", "&#39;"), `"`, "'") + "</div>")
}

// controls returns those that take a guess.
func controls(l *shared.Lesson) app.UI {
	if len(l.Choices) == 0 {
		return app.Label().Class("guess").Body(
			app.Span().Text("Your guess"),
			app.Input().Type("number").Name(guessField).Attr("step", "any").Attr("autocomplete", "off").Required(true),
			app.Span().Text(l.Unit),
		)
	}
	return app.Div().Class("choices").Role("radiogroup").Aria("labelledby", "question").Body(app.Range(l.Choices).Slice(func(i int) app.UI {
		letter := shared.ChoiceLetter(i)
		return app.Label().Class("choice").Body(
			app.Input().Type("radio").Name(guessField).Value(letter).Required(true),
			app.Strong().Text(letter),
			app.Span().Text(l.Choices[i]),
		)
	}))
}

// guessed shows the choices and the guess of a lesson that has been started, and how they fared once that is known.
func guessed(l *shared.Lesson) app.UI {
	if len(l.Choices) == 0 {
		return app.P().Hidden(l.Guess == "" || l.Answer != nil).Text("Your guess: " + l.Guess + " " + l.Unit)
	}
	return app.Ul().Class("choices").Body(app.Range(l.Choices).Slice(func(i int) app.UI {
		var judged shared.JudgedChoice
		if l.Answer != nil {
			judged = l.Answer.Choices[i]
		}
		letter, class := shared.ChoiceLetter(i), "choice"
		if judged.Right {
			class += " right"
		}
		return app.Li().Class(class).Body(
			app.Strong().Text(letter),
			app.Span().Text(l.Choices[i]),
			app.Span().Class("badge busy").Hidden(l.Guess != letter).Text("Your guess"),
			app.If(judged.Right, func() app.UI { return app.Span().Class("badge good").Text("✓ Right") }),
			app.If(judged.Measured != "", func() app.UI {
				return app.Span().Class("measure").Body(chart.Meter(judged.Share, 0), app.Span().Class("number").Text(judged.Measured))
			}),
		)
	}))
}

// answer shows what the runs have settled.
func answer(a *shared.Answer) app.UI {
	remark := app.P().ID("remark").Class("notice")
	if a.Remark != "" && a.Right {
		remark = remark.Class("good").Text("✓ " + a.Remark)
	} else if a.Remark != "" {
		remark = remark.Class("warn").Text("✕ " + a.Remark)
	}
	return app.Div().ID("answer").Class("stack").Body(
		app.Div().Body(app.P().Class("about").Text("Measured in this run"), app.P().Class("verdict").Text(a.Text)),
		remark,
		&report.Headlines{Caveats: a.Caveats},
	)
}

// explanation shows the text that follows an answer, with its charts.
func explanation(blocks []shared.Block) app.UI {
	return app.Section().ID("explanation").Class("card stack").Body(
		app.H2().Text("Explanation"),
		app.Range(blocks).Slice(func(i int) app.UI { return block(blocks[i]) }),
	)
}

func block(b shared.Block) app.UI {
	switch b.View {
	case shared.ChartView:
		return app.Figure().Body(app.FigCaption().Text(b.Table.Title), app.Range(b.Table.Charts).Slice(func(i int) app.UI {
			return chart.Draw(b.Table, b.Table.Charts[i])
		}))
	case shared.TableView:
		return app.Figure().Body(app.FigCaption().Text(b.Table.Title), report.Rows(b.Table))
	case shared.TimelineView:
		return app.Figure().Class("traced").Body(timeline.Card(b.Run, view.Options{}))
	case shared.ReplayView:
		return app.Figure().Class("traced").Body(&replay.Player{Run: b.Run.ID})
	default:
		return prose(b.HTML)
	}
}
