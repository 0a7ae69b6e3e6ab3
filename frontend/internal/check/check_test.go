package check

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

func table(key, columns string, rows ...[]shared.Value) shared.Table {
	t := shared.Table{Key: key}
	for column := range strings.FieldsSeq(columns) {
		t.Columns = append(t.Columns, shared.Column{Key: column})
	}
	for _, row := range rows {
		t.Cases = append(t.Cases, shared.Case{Values: row})
	}
	return t
}

// The rows are those of a check that is under way, with some that only an imported result could have.
func TestTheCardShowsWhatIsThereAtAnySize(t *testing.T) {
	host := func(i int) shared.Value { return shared.Text("<n" + strconv.Itoa(i) + ">") }
	for size, want := range map[int]map[string]int{
		2:   {`class="waiting"`: 1, `class="busy"`: 1, "marked-bad": 2, "heat-0": 1, "heat-4": 1},
		20:  {`class="waiting"`: 19, `class="ring"`: 2, "&lt;n1&gt; to &lt;n0&gt;: 100": 1},
		257: {`class="waiting"`: 256, `class="ring"`: 2, "&lt;n0&gt; … &lt;n8&gt; to &lt;n0&gt; … &lt;n8&gt;: 100": 1},
	} {
		var r shared.Result
		for i := range size {
			r.Nodes = append(r.Nodes, shared.Node{Name: host(i).String()})
		}
		r.Sections = []shared.Section{
			{Name: findings.NodeSection, Tables: []shared.Table{table(findings.Measurements, "host HPL", []shared.Value{host(0), shared.Real(5)}, nil)}},
			{Name: findings.LinkSection, Tables: []shared.Table{table(findings.Measurements, "host peerHost out back",
				[]shared.Value{host(0), host(1), shared.Real(100), shared.Real(10)},
				[]shared.Value{host(0), host(1), shared.Real(math.NaN()), shared.Real(-1)},
				[]shared.Value{host(0), host(999), shared.Real(1), shared.Real(1)}, nil)}},
			{Name: findings.Section, Tables: []shared.Table{table(findings.DoubtedLinks, "host peerHost finding", []shared.Value{host(0), host(1), shared.Text("slow")}, nil)}},
		}
		page := app.HTMLString(Card(&r))
		for text, count := range want {
			if got := strings.Count(page, text); got != count {
				t.Errorf("with %d hosts, the card has %q %d times, want %d", size, text, got, count)
			}
		}
	}
}
