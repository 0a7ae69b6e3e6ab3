package run

import (
	"net/url"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

func (p *runPage) header(outline Outline) app.UI {
	r := p.result
	return app.Div().Class("run-head").Body(
		app.Div().Body(
			app.Div().Class("run-title").Body(
				app.H1().Text(outline.Title),
				app.Span().ID("status").Role("status").Body(report.Status(r.Status, r.Verdict)),
				report.Acceptance(r.Acceptance()),
				originBadge(r),
			),
			app.P().Class("run-facts").Text(strings.Join(outline.Facts, " · ")),
			app.P().ID("origin").Class("run-facts").Text(outline.Source),
			app.Ul().ID("tags").Class("badges").Body(app.Range(r.Label.Tags).Slice(func(i int) app.UI {
				return app.Li().Class("badge").Text(r.Label.Tags[i])
			})),
		),
		app.If(!p.options.File, p.actions),
	)
}

func originBadge(r *shared.Result) app.UI {
	switch {
	case r.Uploaded():
		return app.Span().Class("badge busy").Text("↑ Uploaded")
	case r.Origin != nil:
		return app.Span().Class("badge busy").Text("↓ Imported")
	default:
		return nil
	}
}

func (p *runPage) actions() app.UI {
	r := p.result
	return app.Div().Class("actions").Body(
		p.copyButton(),
		p.shareMenu(),
		downloadMenu(r),
		p.replayLink(),
		p.slidesLink(),
		app.A().ID("compare").Class("button").Href("/compare?runs=%s", r.ID).Text("Compare"),
		app.If(p.owner && r.Machine() != "" && len(r.Headlines()) > 0 && r.Route != shared.RoomRoute, func() app.UI {
			return app.A().ID("history").Class("button").Href("/history?host=%s", url.QueryEscape(r.Machine())).Text("History")
		}),
		app.If(p.owner, func() app.UI {
			return app.Button().ID("relabel").Disabled(p.labelling).OnClick(func(app.Context, app.Event) { p.labelling = true }).Text("Edit")
		}),
		app.If(p.owner && !r.Status.Ended(), func() app.UI {
			return app.Button().ID("cancel").Class("danger").Disabled(p.cancelling).OnClick(p.cancel).Text("Cancel run")
		}),
	)
}

func downloadMenu(r *shared.Result) app.UI {
	var links []app.UI
	link := func(query, label string) app.HTMLA { // the server names the file
		return app.A().Href("%s?%s", api.RunPath(r.ID), query).Attr("download", "true").Rel("nofollow").Text(label)
	}
	offer := func(format, label string) {
		links = append(links, link("format="+format, label), link("format="+format+"&anonymous=1", "without names").Class("about"))
	}
	offer("html", "Web page")
	offer("markdown", "Markdown")
	offer("text", "Text")
	offer("json", "JSON")
	offer("csv", "CSV")
	if r.Judgement != nil || len(r.Rounds) > 0 {
		offer("junit", "JUnit XML")
	}
	if hpl := r.Section("HPL"); hpl != nil && hpl.Verdict == shared.Passed && r.HPL != nil {
		offer("hpl.dat", "HPL.dat")
	}
	if len(r.Profiles) > 0 {
		offer("ipm-xml", "IPM XML")
	}
	if r.Trace != nil {
		links = append(links, link("format=perfetto", "Trace for Perfetto"))
	}
	if r.FromText() && (r.Origin.File != "" || r.Origin.ID == "") { // an export without its file's name is an anonymous one, without the text
		links = append(links, link("format=original", "Original text"))
	}
	return view.Menu("Download", links...).ID("downloads")
}
