package hpcc

import (
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/shared"
)

// tally is the count of cases with which HPL and PTRANS end.
type tally struct {
	seen, unchecked           bool
	finished, failed, skipped int
}

var tallyRules = sheet.Rules{
	sheet.NewRule("Finished % tests", "finished"),
	sheet.NewRule("% tests completed and failed", "failed"),
	sheet.NewRule("% tests completed without", "unchecked"),
	sheet.NewRule("% tests skipped", "skipped"),
}

func (t *tally) read(line string) {
	if !strings.Contains(line, "tests") {
		return
	}
	tallyRules.Apply(sheet.Words(line), func(key string, n sheet.Number) {
		switch key {
		case "finished":
			t.seen, t.finished = strings.Contains(line, "following"), n.Int()
		case "failed":
			t.failed = n.Int()
		case "unchecked":
			t.unchecked = true
		default:
			t.skipped = n.Int()
		}
	})
}

// check compares the tally with the rows that were read.
func (t *tally) check(r *results, section string, rows int) {
	if !t.seen {
		return
	}
	r.State(section+" cases skipped", strconv.Itoa(t.skipped))
	if t.skipped > 0 {
		r.Notef("%s skipped %s, because of illegal input values or for want of memory.", section, shared.Count(t.skipped, "case"))
	}
	if rows != t.finished && rows != t.finished-t.skipped {
		r.Notef("%s counts %s, but the text holds %d.", section, shared.Count(t.finished-t.skipped, "result"), rows)
	}
	if t.failed > 0 {
		r.fail(section, "its tally counts %s", shared.Count(t.failed, "failed residual"))
	}
}
