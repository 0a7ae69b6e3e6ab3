package profile

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

// Link leads to the [View] on its page.
var Link = report.Link{ID: "profile", Title: "Profile"}

// View shows the profiles of a result, which must have some.
//
// The profiles may hold hundreds of thousands of records, so go-app is given nothing to compare:
// Result stays the same pointer, and they are read again only when Revision changes.
type View struct {
	app.Compo
	Result   *shared.Result
	Revision int
	scope    string
	shown    *snapshot
}

// snapshot is one scope of one revision.
type snapshot struct {
	// key comes first, so that a comparison of two snapshots stops there.
	key string
	*summary
	scopes                   []string
	command, gaps, uncounted string
	header                   []shared.Fact
	regions, hosts           shared.Table
}

// Render implements [app.Composer].
func (v *View) Render() app.UI {
	if key, r := fmt.Sprint(v.Revision, " ", v.scope), v.Result; v.shown == nil || v.shown.key != key {
		s := summarise(r.Profiles, jobSize(r), v.scope)
		v.shown = &snapshot{
			key: key, summary: s, scopes: scopes(r.Profiles), command: r.Spec.Command(), gaps: gaps(r), uncounted: whyNoCounters(r.Profiles),
			header: header(r, s), regions: regionTable(r.Profiles, v.scope), hosts: hostTable(r),
		}
	}
	return app.Div().ID(Link.ID).Class("stack").Body(v.head(), &cards{Shown: v.shown})
}

// head stays in view above the cards, to say which scope they show.
func (v *View) head() app.UI {
	all := v.shown.scopes
	if app.IsServer { // go-app writes selected="false", which a browser takes for selected
		all = all[:1]
	}
	return app.Div().Class("profile-head").Body(
		app.H2().Text("Profile"),
		app.Label().Body(
			app.Span().Class("about").Text("Scope"),
			app.Select().Name("scope").Disabled(app.IsServer).OnChange(v.choose).Body(app.Range(all).Slice(func(i int) app.UI {
				return app.Option().Selected(all[i] == v.scope).Text(scopeName(all[i], all))
			})),
		),
	)
}

func (v *View) choose(ctx app.Context, _ app.Event) {
	v.scope = v.shown.scopes[max(0, ctx.JSSrc().Get("selectedIndex").Int())]
}
