package store

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Query chooses runs and their order. The zero Query gives all, the latest to be added first.
type Query struct {
	// Search holds words that must all occur in a run's label, machine, CPU, suite, format, file name or ID.
	Search                               string
	Suite, Host, Status, Verdict, Origin string
	// Tags must all be the run's.
	Tags []string
	// UploadsOnly hides everything about the other runs.
	UploadsOnly bool

	Sort    string
	Reverse bool
	// Figure makes a leaderboard of the runs that have a score for it.
	Figure  string
	PerCore bool

	// A Limit of 0 means all.
	Limit, Offset int
}

const (
	noVerdict = "none"
	// mostTerms bounds the words of a search, and the tags.
	mostTerms = 20
)

// The values that a query's fields can take.
var (
	Sorts    = []string{"added", "date", "title", "host", "suite", "ranks"}
	Verdicts = []string{string(shared.Passed), string(shared.Failed), string(shared.Unchecked), noVerdict}
	Statuses = shared.Statuses()
)

// orders holds what each of Sorts sorts by. It is NULL for a run that lacks it.
var orders = map[string]struct {
	by         string
	descending bool
}{
	"added": {"added", true},
	"date":  {"date", true},
	"title": {"nullif(title, '') COLLATE NOCASE", false},
	"host":  {"nullif(host, '') COLLATE NOCASE", false},
	"suite": {"suite", false},
	"ranks": {"nullif(ranks, 0)", true},
}

func (q *Query) check() error {
	invalid := func(format string, args ...any) error { return refusal{fs.ErrInvalid, fmt.Sprintf(format, args...)} }
	for _, field := range []struct {
		name, value string
		allowed     []string
	}{{"sort", q.Sort, Sorts}, {"verdict", q.Verdict, Verdicts}, {"status", q.Status, Statuses}, {"origin", q.Origin, shared.Origins()}} {
		if field.value != "" && !slices.Contains(field.allowed, field.value) {
			return invalid("the %s must be one of %s, not %.100q", field.name, strings.Join(field.allowed, ", "), field.value)
		}
	}
	switch {
	case len(strings.Fields(folded(q.Search))) > mostTerms || len(q.Tags) > mostTerms:
		return invalid("a search may have at most %d words and %[1]d tags", mostTerms)
	case q.Limit < 0 || q.Offset < 0:
		return invalid("the limit and the offset cannot be negative")
	case q.Figure != "" && q.Sort != "":
		return invalid("a leaderboard is sorted by its figure, so give either a figure or a sort")
	case q.Figure == "" && q.PerCore:
		return invalid("ranking per core needs a figure")
	}
	return nil
}

func (q *Query) order() string {
	order, direction := orders[cmp.Or(q.Sort, "added")], " ASC"
	if order.descending != q.Reverse {
		direction = " DESC"
	}
	return order.by + direction + " NULLS LAST, added DESC, n DESC" // a coarse clock gives runs the same time
}

// filter returns the query's condition on the listing.
func (q *Query) filter() condition {
	c := visible(q.UploadsOnly)
	if q.UploadsOnly { // a board leaves out emulated runs; the words spare it reading every summary
		c.and("(instr(words, ?) = 0 OR (SELECT CAST(summary AS TEXT) ->> 'link' FROM runs WHERE runs.id = listing.run) IS NULL)", shared.Emulated)
	}
	for _, field := range [][2]string{{"suite", strings.ToLower(q.Suite)}, {"listing.host", q.Host}, {"status", q.Status}, {"verdict", q.Verdict}, {"origin", q.Origin}} {
		if field[1] != "" {
			c.and(field[0]+" = ?", field[1])
		}
	}
	for _, tag := range q.Tags {
		c.and("n IN (SELECT n FROM tags WHERE tag = ?)", tag)
	}
	for word := range strings.FieldsSeq(folded(q.Search)) {
		c.and("instr(words, ?)", word)
	}
	return c
}

// condition is a WHERE clause with its arguments.
type condition struct {
	terms []string
	args  []any
}

func (c *condition) and(term string, args ...any) {
	c.terms, c.args = append(c.terms, term), append(c.args, args...)
}

func (c *condition) sql() string { return cmp.Or(strings.Join(c.terms, " AND "), "TRUE") }

// visible is what every query on behalf of a board starts from.
func visible(uploadsOnly bool) (c condition) {
	if uploadsOnly {
		c.and("origin = 'uploaded'")
	}
	return c
}
