package run

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// notes say what was skipped or changed, and where an imported text contradicts itself.
func notes(plan *shared.Plan) app.UI {
	return app.Div().ID("notes").Class("stack").Body(app.Range(plan.Notes).Slice(func(i int) app.UI {
		if strings.HasPrefix(plan.Notes[i], "Warning:") {
			return ui.Notice("warn", plan.Notes[i])
		}
		return ui.Notice("busy", plan.Notes[i])
	}))
}

// outcome explains a run that did not simply finish and pass.
func outcome(r *shared.Result) app.UI {
	var kept string
	if slices.ContainsFunc(r.Sections, func(s shared.Section) bool { return s.Done() }) {
		kept = " The sections that finished are kept."
	}
	if all := r.AllRounds(); all.Wrong() {
		kept += " Something went wrong in " + all.Reason + "."
	}
	switch {
	case r.Status == shared.Aborted:
		return app.P().Class("notice bad").Role("alert").Body(app.Span().Text("An error stopped this run."+kept), app.Span().Class("verbatim").TabIndex(0).Text(r.Error))
	case r.Status == shared.Interrupted && r.Origin != nil:
		return ui.Notice("warn", "This run did not reach its end."+kept)
	case r.Status == shared.Interrupted:
		return ui.Notice("warn", "The process that ran this vanished before the end."+kept)
	case r.Status == shared.Cancelled:
		return ui.Notice("", "This run was cancelled."+kept)
	case r.Spec.Sweep != nil && r.Verdict == shared.Failed:
		return ui.Notice("bad", "A point failed, and so has no score. The others stand.")
	case findings.AnyBlamed(&r.Plan):
		return ui.Notice("bad", "A node or a link is blamed. The rates of the others are still scores.")
	case r.Verdict == shared.Failed:
		var failed []string
		for i := range r.Sections {
			if r.Sections[i].Verdict == shared.Failed {
				failed = append(failed, r.Sections[i].Name)
			}
		}
		return ui.Notice("bad", "A check failed in "+strings.Join(failed, ", ")+". A wrong answer has no score.")
	case r.AllRounds().Wrong():
		return ui.Notice("bad", "This run first fell short in "+r.AllRounds().Reason+".")
	default:
		return ui.Notice("", "")
	}
}
