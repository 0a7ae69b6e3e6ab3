package report_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

func exported(t rapid.TB, r *shared.Result, name string, anonymous bool) string {
	t.Helper()
	format, err := report.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	if anonymous {
		format = format.Anonymous()
	}
	var text strings.Builder
	if err := format.Write(&text, r); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return text.String()
}

// fullResult has something in every field that an export shows. Its texts and numbers come from two functions.
func fullResult(text func() string, number func() float64) *shared.Result {
	when := time.Date(2024, 2, 29, 12, 0, 0, 5, time.UTC)
	repeats := &shared.Repeats{Median: shared.Real(number()), Best: shared.Real(number()), Worst: shared.Int(3), Spread: shared.Real(number())}
	group := text()
	finite := func() float64 { // JSON has no other outside a Value
		if x := number(); !math.IsNaN(x) && !math.IsInf(x, 0) {
			return x
		}
		return 1
	}
	table := shared.Table{
		Key: text(), Title: text(), About: text(), Group: group,
		Columns: []shared.Column{{Key: "x", Label: text(), Unit: "B"}, {Key: "y", Label: text(), Unit: text(), Better: shared.Lower}, {Key: "kind", Label: text()}},
		Charts: []shared.Chart{
			{Kind: shared.Lines, X: "x", Y: []string{"y"}, Split: []string{"kind"}, Title: text()},
			{Kind: shared.Lines, X: "x", Y: []string{"y"}, LogX: true, LogY: true},
			{Kind: shared.StackedBars, X: "kind", Y: []string{"x", "y"}},
		},
	}
	for range 3 {
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{shared.Real(number()), shared.Real(number()), shared.Text(text())}})
	}
	table.Cases[0].Repeats = map[string]*shared.Repeats{"y": repeats}
	return &shared.Result{
		Version: shared.FormatVersion, ID: strings.Repeat("a", 26), Seq: 4, Status: shared.Finished, Verdict: shared.Passed, Error: text(),
		Created: when, Started: when, Ended: when.Add(time.Minute),
		Spec:   shared.Spec{Suite: "new", Ranks: 2, Profile: true, Transport: text(), Options: map[string]string{text(): text()}},
		System: shared.System{Host: text(), User: text(), CPU: text(), Entered: map[string]string{"location": text()}},
		Label:  shared.Label{Title: text(), Tags: []string{text()}, Note: text()},
		Origin: &shared.Origin{Format: text(), Tool: "tool " + text(), File: text(), Text: text(), Stated: []shared.Statement{{Label: text(), Value: text()}}},
		Plan: shared.Plan{
			Ranks: []shared.Rank{{Host: text()}}, Notes: []string{text()}, Groups: []shared.Group{{Title: group, About: text()}},
			Sections: []shared.Section{{Name: text(), Finished: when, Verdict: shared.Passed, Tables: []shared.Table{table}, Figures: []shared.Figure{{
				Key: text(), Label: text(), Unit: text(), Group: group, Value: shared.Real(number()), Better: shared.Higher, Verdict: shared.Passed, Headline: true,
				Caveats: []shared.Caveat{{Label: text(), About: text()}}, PerRank: []shared.Value{shared.Real(number()), {}}, Repeats: repeats,
			}}}},
		},
		Sensors: &shared.Sensors{
			Step: finite(), Machines: 2, Throttled: []shared.Period{{From: finite(), To: finite()}},
			Curves:   []shared.Curve{{Quantity: shared.Power, Host: text(), Values: []shared.Value{shared.Real(number()), {}, shared.Int(3)}}},
			Sections: []shared.SensedSection{{Name: text(), Period: shared.Period{From: finite(), To: finite()}, Throttles: []shared.Throttle{shared.Throttle(text())}}},
			Hosts:    []shared.SensedHost{{Name: text(), Joules: finite(), Covers: text(), Throttles: []shared.Throttle{shared.Throttle(text())}}},
			Missing:  []shared.MissingSensor{{Quantity: shared.Quantity(text()), Why: text(), Host: text(), Machines: 1}},
		},
		Profiles: []shared.Profile{{Start: when, NoCounters: text(), Regions: []shared.Region{{
			Label: text(), Wall: 2, Calls: []shared.Calls{{Name: text(), Bucket: 8, Count: 1, Total: 1}, {Name: "MPI_Send", Peer: 1, Bytes: 8, Count: 1}},
		}}}},
	}
}

func TestExportsImportWithoutLoss(t *testing.T) {
	texts := rapid.OneOf(rapid.StringN(0, 12, -1), rapid.SampledFrom([]string{`</script><!--`, `{"version":1,"id":"other"}`, "a\r\n\x00\u2028\ufeff&amp;"}))
	numbers := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.MaxFloat64, math.SmallestNonzeroFloat64, 0, 7}))
	rapid.Check(t, func(t *rapid.T) {
		r := fullResult(func() string { return texts.Draw(t, "text") }, func() float64 { return numbers.Draw(t, "number") })
		r.Label, _ = r.Label.Tidy() // a store holds no other, and one that is refused becomes empty
		format := rapid.SampledFrom([]string{"json", "html"}).Draw(t, "format")
		file, err := importer.Read("export", strings.NewReader(exported(t, r, format, false)))
		if err != nil {
			t.Fatal(err)
		}
		r.Origin.ID, r.Origin.Stored = r.ID, file.Runs[0].Origin.Stored // what an import adds
		want, _ := json.Marshal(r)
		if got, _ := json.Marshal(file.Runs[0]); string(got) != string(want) {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestTextStaysText(t *testing.T) {
	const hostile = "=1|\"><img src=x>[a](http://b) *c* `d`\n# e\x1b"
	r := fullResult(func() string { return hostile }, func() float64 { return 2.5 })
	if page := exported(t, r, "html", false); strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img") {
		t.Error("a text became markup in the page, or is missing")
	}
	summary := exported(t, r, "markdown", false)
	for _, raw := range []string{"1|", "><", "[a]", "http://", "*c*", " `d", "\n# e", "\x1b"} {
		if strings.Contains(summary, raw) {
			t.Errorf("the Markdown has %q:\n%s", raw, summary)
		}
	}
	if !strings.Contains(summary, `## =1\|"\>\<img src=x\>\[a\](http\://b) \*c\*`) {
		t.Errorf("the Markdown lacks its title:\n%s", summary)
	}
	rows, err := csv.NewReader(strings.NewReader(exported(t, r, "csv", false))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		for _, cell := range row {
			if strings.HasPrefix(cell, "=") || strings.Contains(cell, "\x1b") {
				t.Fatalf("a formula or a control character in %q", row)
			}
		}
	}
}

func TestNoFormatKeepsAName(t *testing.T) {
	const text = "Quill's run on kestrel, in /scratch/grant7/out"
	r := fullResult(func() string { return "plain" }, func() float64 { return 2.5 })
	r.Error, r.Notes, r.Label = text, []string{text}, shared.Label{Title: text, Tags: []string{"osprey"}, Note: text}
	r.Origin.File, r.Origin.Text, r.Origin.Stated = text, text, []shared.Statement{{Label: "Command", Value: text}, {Label: "Compiler", Value: text}}
	r.System.Compiler, r.System.Entered["name"], r.Spec.Options["file"] = text, text, text
	r.Sections[0].Tables[0].Cases[0].Values[2], r.Profiles[0].NoCounters = shared.Text(text), text
	r.Sensors.Hosts[0].Name, r.Sensors.Curves[0].Host, r.Sensors.Missing[0].Host = "osprey", "osprey", "kestrel"
	r.System.Host, r.System.User, r.System.Group, r.Ranks = "kestrel.lab.example", "quill", "finches", []shared.Rank{{Host: "kestrel"}, {Host: "osprey"}}
	for _, name := range []string{"text", "json", "csv", "markdown", "html", "junit", "ipm-xml"} {
		names := regexp.MustCompile(`(?i).{0,40}(kestrel|osprey|quill|finches|grant7|lab\.example)`)
		if !names.MatchString(exported(t, r, name, false)) {
			t.Errorf("%s has no name to lose", name)
		}
		if found := names.FindString(exported(t, r, name, true)); found != "" {
			t.Errorf("%s keeps a name: %s", name, found)
		}
	}
}

func TestHPLInContext(t *testing.T) {
	for _, c := range []struct {
		gflops  float64
		verdict shared.Verdict
		want    string
	}{
		{0.3, shared.Passed, "no TOP500 list: the first, of June 1993, ended at 0.422 GFlop/s"},
		{35, shared.Passed, "in June 1999, when the list ended at 24.7 GFlop/s (source"},
		{150, shared.Passed, "in June 2002, when the list ended at 134.3 GFlop/s, and would have led it in June 1994"},
		{8e5, shared.Passed, "June 2018, the latest list that flopdeck knows"},
		{150, shared.Failed, ""}, {150, shared.Unchecked, ""}, {math.NaN(), shared.Passed, ""},
	} {
		r := &shared.Result{}
		r.Sections = []shared.Section{{Figures: []shared.Figure{{Key: "HPL_Tflops", Unit: "TFlop/s", Value: shared.Real(c.gflops / 1000), Verdict: c.verdict}}}}
		for _, format := range []string{"markdown", "html"} {
			if text := exported(t, r, format, false); !strings.Contains(text, c.want) || strings.Contains(text, "top500.org") != (c.want != "") {
				t.Errorf("%s of %g GFlop/s, %s, should say %q", format, c.gflops, c.verdict, c.want)
			}
		}
	}
}

// TestEveryKeyIsDocumented looks for each type's keys in the first column of the table under a heading with its name.
func TestEveryKeyIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/json.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(part reflect.Type, heading string)
	check = func(part reflect.Type, heading string) {
		for part.Kind() == reflect.Pointer || part.Kind() == reflect.Slice || part.Kind() == reflect.Map {
			part = part.Elem()
		}
		if part.Kind() != reflect.Struct || part.Implements(reflect.TypeFor[json.Marshaler]()) {
			return
		}
		if heading == "" {
			heading = part.Name()
		}
		_, section, _ := strings.Cut(string(manual), "# "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		for field := range part.Fields() {
			if field.Anonymous {
				check(field.Type, heading)
				continue
			}
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !regexp.MustCompile("(?m)^\\| [^|]*`" + key + "`").MatchString(section) {
				t.Errorf("docs/json.md lacks the key %q under %s", key, heading)
			}
			check(field.Type, "")
		}
	}
	check(reflect.TypeFor[shared.Result](), "")
}
