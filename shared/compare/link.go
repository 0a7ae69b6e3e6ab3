package compare

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// MaxRuns is the most runs that one comparison has. More would not fit side by side.
const MaxRuns = 8

// Path is that of the page.
const Path = "/compare"

// Query is what the link of a comparison says.
type Query struct {
	Runs []string
	// Baseline is one of Runs. If it is empty, the first is.
	Baseline string
	View     View
}

var runReference = regexp.MustCompile(`^(?:\S*/runs/)?(` + shared.IDPattern + `)/?(?:[?#]\S*)?$`)

// RunID returns the ID in a text that is one, or that is the link of a run.
func RunID(text string) (id string, ok bool) {
	if found := runReference.FindStringSubmatch(strings.TrimSpace(text)); found != nil {
		return found[1], true
	}
	return "", false
}

// Add adds a run by its ID or link, unless the query has it already, and returns its ID.
func (q *Query) Add(run string) (string, error) {
	id, ok := RunID(run)
	switch {
	case !ok:
		return "", fmt.Errorf("%q is neither the ID of a run nor its link", clean(run))
	case slices.Contains(q.Runs, id):
	case len(q.Runs) == MaxRuns:
		return "", fmt.Errorf("a comparison takes at most %d runs", MaxRuns)
	default:
		q.Runs = append(slices.Clip(q.Runs), id)
	}
	return id, nil
}

// NewQuery takes runs by their IDs or links. A baseline that is not among them is added.
// With an error it returns what came before the cause.
func NewQuery(runs []string, baseline string) (q Query, err error) {
	for _, run := range runs {
		if _, err := q.Add(run); err != nil {
			return q, err
		}
	}
	if baseline != "" {
		q.Baseline, err = q.Add(baseline)
	}
	return q, err
}

// ParseQuery reads the query of a link. Its add, which the page's form sends, is one more run.
// With an error it returns what came before the cause.
func ParseQuery(values url.Values) (Query, error) {
	runs := strings.FieldsFunc(strings.Join(values["runs"], ","), func(r rune) bool { return r == ',' || r == ' ' })
	q, err := NewQuery(runs, values.Get("baseline"))
	if err != nil {
		return q, err
	}
	switch view := View(values.Get("view")); view {
	case Total, PerCore:
		q.View = view
	case Measured, "":
	default:
		return q, fmt.Errorf("the view must be one of %s, %s, %s, not %q", Measured, Total, PerCore, clean(string(view)))
	}
	if added := strings.TrimSpace(values.Get("add")); added != "" {
		_, err = q.Add(added)
	}
	return q, err
}

// BaselineIndex returns the baseline's place in Runs.
func (q Query) BaselineIndex() int { return max(0, slices.Index(q.Runs, q.Baseline)) }

// Without returns the query without a run.
func (q Query) Without(id string) Query {
	if q.Runs = slices.DeleteFunc(slices.Clone(q.Runs), func(run string) bool { return run == id }); q.Baseline == id {
		q.Baseline = ""
	}
	return q
}

// Link returns the path and query of the page.
func (q Query) Link() string {
	if len(q.Runs) == 0 {
		return Path
	}
	link := Path + "?runs=" + strings.Join(q.Runs, ",")
	if q.Baseline != "" {
		link += "&baseline=" + q.Baseline
	}
	if q.View == Total || q.View == PerCore {
		link += "&view=" + string(q.View)
	}
	return link
}
