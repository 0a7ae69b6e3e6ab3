package check

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// mostNamed is how many nodes all show their names. In a larger grid only the outliers do.
const mostNamed = 48

// grid has a tile for each node, in the order of the hosts.
type grid struct {
	app.Compo
	Hosts          []string
	Tests, Ranking shared.Table
}

type tile struct{ tone, sign, note, title string }

// tiles has those of the nodes that have been tested, by name.
func (g *grid) tiles() map[string]tile {
	tiles := map[string]tile{}
	for _, c := range g.Tests.Cases {
		t := tile{"busy", "●", shared.Round(g.Tests.Value(c, "HPL").Float()) + " GFlop/s", scores(&g.Tests, c)}
		if c.Verdict == shared.Failed {
			t = tile{"bad", "✕", string(findings.Wrong), string(findings.Wrong)}
		}
		tiles[text(&g.Tests, c, "host")] = t
	}
	for _, c := range g.Ranking.Cases {
		finding, share := text(&g.Ranking, c, "finding"), text(&g.Ranking, c, "share")
		t := tile{note: finding, title: finding + scores(&g.Ranking, c)}
		if t.tone, t.sign = look(findings.Finding(finding)); share != "" {
			t.note = share + "%, " + finding
		}
		tiles[text(&g.Ranking, c, "host")] = t
	}
	return tiles
}

// scores returns those of a row, each on a new line.
func scores(t *shared.Table, c shared.Case) string {
	var lines strings.Builder
	for _, column := range t.Columns {
		if v := t.Value(c, column.Key); column.IsScore() && v.IsNumber() && c.Verdict != shared.Failed {
			lines.WriteString("\n" + column.Label + " " + shared.Round(v.Float()) + " " + column.Unit)
		}
	}
	return lines.String()
}

func (g *grid) Render() app.UI {
	class, about := "check-grid", "Each node's worst rate, as a share of the median of similar nodes."
	if len(g.Ranking.Cases) == 0 {
		about = "The HPL rate of each node that has been tested."
	}
	if len(g.Hosts) > mostNamed {
		class, about = "check-grid dense", "The nodes in their order. Point at one for its name and rates."
	}
	tiles := g.tiles()
	return app.Div().Class("check-nodes").Body(
		app.H3().Text("Nodes"), app.P().Class("about").Text(about),
		app.Ul().Class(class).Body(app.Range(g.Hosts).Slice(func(i int) app.UI {
			t, tested := tiles[g.Hosts[i]]
			if !tested {
				t = tile{"waiting", "○", "not tested", "not tested"}
			}
			return app.Li().Class(t.tone).Title("%s: %s", g.Hosts[i], t.title).Body(
				app.Span().Class("sign").Text(t.sign), app.Span().Class("name").Text(g.Hosts[i]), app.Span().Class("note").Text(t.note))
		})),
	)
}
