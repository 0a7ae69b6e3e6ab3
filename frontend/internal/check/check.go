// Package check shows the findings of a cluster check: who is blamed, a grid of the nodes and a heat map of the links.
package check

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// mostOutliers is how many are spelled out. The table of the findings has all.
const mostOutliers = 12

// Card returns that of a check, and nil for any other run.
func Card(r *shared.Result) app.UI {
	last := r.Section(findings.Section)
	if last == nil {
		return nil
	}
	table := func(section, key string) shared.Table { return findings.Table(&r.Plan, section, key) }
	ranking, doubted, tests := table(findings.Section, findings.Ranking), table(findings.Section, findings.DoubtedLinks), table(findings.NodeSection, findings.Measurements)
	hosts, verdict := hostsOf(r, &tests), app.P().Class("about").Text("Nothing is judged before all tests are done.")
	if last.Done() {
		verdict = app.P().Class("check-verdict").Text(findings.Verdict(last))
	}
	var links app.UI
	if r.Section(findings.LinkSection) != nil {
		links = &heatMap{Hosts: hosts, Tests: table(findings.LinkSection, findings.Measurements), Doubted: doubted}
	}
	return app.Section().ID("check").Class("card stack").Body(
		app.H2().Text("Which node is wrong?"), verdict, outliers(&ranking, &doubted), exclusion(&ranking),
		app.Div().Class("check-maps").Body(&grid{Hosts: hosts, Tests: tests, Ranking: ranking}, links),
	)
}

// hostsOf returns the run's nodes, or else the hosts that were tested.
func hostsOf(r *shared.Result, tests *shared.Table) (hosts []string) {
	for i := range r.Nodes {
		hosts = append(hosts, r.Nodes[i].Name)
	}
	if hosts != nil {
		return hosts
	}
	for _, c := range tests.Cases {
		hosts = append(hosts, text(tests, c, "host"))
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func text(t *shared.Table, c shared.Case, key string) string { return t.Value(c, key).String() }

// look returns the tone of a finding, and the sign that says the same without colour.
func look(f findings.Finding) (tone, sign string) {
	switch {
	case f.Blamed():
		return "bad", "✕"
	case f.Doubted():
		return "warn", "?"
	}
	return "good", "✓"
}

// outliers lists the nodes and links that are blamed, and then those in doubt.
func outliers(tables ...*shared.Table) app.UI {
	var items []app.UI
	count := 0
	for _, wanted := range []func(findings.Finding) bool{findings.Finding.Blamed, findings.Finding.Doubted} {
		for _, t := range tables {
			for _, c := range t.Cases {
				if wanted(findings.Finding(text(t, c, "finding"))) {
					if count++; count <= mostOutliers {
						items = append(items, outlier(t, c))
					}
				}
			}
		}
	}
	if count > mostOutliers {
		items = append(items, app.Li().Class("about").Textf("And %d more, in the tables under Findings.", count-mostOutliers))
	}
	return app.Ul().Class("check-outliers").Body(items...)
}

func outlier(t *shared.Table, c shared.Case) app.UI {
	name, finding, differs := text(t, c, "host"), text(t, c, "finding"), text(t, c, "differs")
	if peer := text(t, c, "peerHost"); peer != "" {
		name = "Link from " + name + " to " + peer
	}
	if differs != "" {
		differs = "Differs: " + differs
	}
	tone, sign := look(findings.Finding(finding))
	return app.Li().Body(
		app.Span().Class("badge", tone).Text(sign+" "+finding), app.Strong().Text(name),
		app.Span().Text(text(t, c, "why")), app.Span().Class("about").Text(differs),
	)
}

func exclusion(ranking *shared.Table) app.UI {
	all, ends := findings.Excluded(ranking)
	if all == nil {
		return app.P()
	}
	var choice string
	if ends != nil {
		choice = "Either end of a bad link may be left out; this list has " + strings.Join(ends, ", ") + "."
	}
	slices.Sort(all)
	return app.P().Class("check-exclude").Body(app.Code().Text("--exclude="+strings.Join(all, ",")), app.Span().Class("about").Text(choice))
}
