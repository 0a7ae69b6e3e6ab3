package report

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// badge has a sign and a word, so that nothing rests on its colour.
func badge(tone, text string) app.UI { return app.Span().Class("badge", tone).Text(text) }

func verdictBadge(v shared.Verdict) app.UI {
	switch v {
	case shared.Passed:
		return badge("good", "✓ Passed")
	case shared.Failed:
		return badge("bad", "✕ Check failed")
	case shared.Unchecked:
		return badge("warn", "? Unchecked")
	default:
		return nil
	}
}

// Status shows where a run stands, and its verdict once that is final.
func Status(status shared.Status, verdict shared.Verdict) app.UI {
	switch {
	case status == shared.Queued:
		return badge("", "○ Queued")
	case status == shared.Running:
		return badge("busy", "● Running")
	case status == shared.Cancelled:
		return badge("", "■ Cancelled")
	case status == shared.Interrupted:
		return badge("warn", "! Interrupted")
	case status == shared.Aborted:
		return badge("bad", "✕ Aborted")
	case verdict == shared.Failed:
		return badge("bad", "✕ Finished, a check failed")
	case verdict == shared.Unchecked:
		return badge("warn", "? Finished, unchecked")
	case verdict == shared.Passed:
		return badge("good", "✓ Finished, passed")
	default:
		return badge("good", "✓ Finished")
	}
}

func badges(f shared.Figure) app.UI {
	list := []app.UI{verdictBadge(f.Verdict)}
	for _, caveat := range f.Caveats {
		list = append(list, badge("warn", "! "+caveat.Label))
	}
	return app.Div().Class("badges").Body(list...)
}

// Caveat is the item of a list that explains one.
func Caveat(c shared.Caveat) app.UI {
	return app.Li().Body(badge("warn", "! "+c.Label), app.Span().Text(c.About))
}
