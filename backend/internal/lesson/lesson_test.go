package lesson

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

func sample(tb testing.TB, replacements ...string) string {
	content, err := os.ReadFile("../../e2e/testdata/lessons/waiting.md")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.NewReplacer(replacements...).Replace(string(content))
}

// asking returns a lesson with the sample's run.
func asking(rule, explanation string) string {
	return "---\ntitle: T\nquestion: Q\nruns: [{name: loop, suite: imbalance, ranks: 2}]\n" + rule + "\n---\n## Explanation\n\n" + explanation + "\n"
}

func parse(tb testing.TB, source string) *Lesson {
	tb.Helper()
	l, err := Parse("sample", []byte(source))
	if err != nil {
		tb.Fatal(err)
	}
	return l
}

// finished returns the lesson's runs as declared. Imbalance gets a time of 2 s, and a rank for each number of pairs.
func finished(l *Lesson, pairs ...int) (results []*shared.Result) {
	for _, run := range l.Runs {
		r := &shared.Result{ID: "id", Spec: run.Spec, Status: shared.Finished, Verdict: shared.Passed}
		r.Plan, _ = ranks.Declare(run.Spec)
		if results = append(results, r); r.Section("Imbalance") == nil {
			continue
		}
		r.Figure("Imbalance_Time").Value, r.Figure("Imbalance_Waiting").Value = shared.Real(2), shared.Real(33.333)
		for rank, n := range pairs {
			t := r.Sections[0].Table("ranks")
			t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{shared.Int(rank), shared.Int(10), shared.Int(n), shared.Real(1), shared.Real(1)}})
		}
	}
	return results
}

func play(t *testing.T, l *Lesson, guess string, results []*shared.Result) *shared.Lesson {
	t.Helper()
	page, err := l.Page(results, guess)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestTheBuiltInLessonsLoad(t *testing.T) {
	list := new(Library).List()
	if len(list.Lessons) != 6 || list.Faults != nil {
		t.Fatalf("the list is %+v", list)
	}
}

// On a busy machine, a short -time ends IMB's table before the rows that a lesson quotes.
func TestTheBuiltInLessonsLeaveTheTimeCutToThePreset(t *testing.T) {
	files, err := new(Library).read()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if f.err != nil {
			t.Fatal(f.err)
		}
		for _, run := range f.lesson.Runs {
			if seconds := run.Spec.Options["time"]; run.Spec.Suite == "imb" && seconds != "" {
				t.Errorf("%s gives the run %s -time %s", f.name, run.Name, seconds)
			}
		}
	}
}

func TestTheRunsDecideWhichChoiceIsRight(t *testing.T) {
	l := parse(t, sample(t))
	for want, pairs := range map[string][]int{"Rank 0": {300, 100}, "Rank 1": {100, 300}, "Rank 0, or Rank 1": {100, 103}} {
		if a := play(t, l, "A", finished(l, pairs...)).Answer; a.Text != want || a.Right != strings.HasPrefix(want, "Rank 0") {
			t.Errorf("with %v the answer is %+v", pairs, a)
		}
	}
	l = parse(t, asking("choices: [{text: few, when: max(loop.ranks.pairs) < 5}, {text: many, when: max(loop.ranks.pairs) > 50}]", "{{answer}}"))
	for want, pairs := range map[string]int{"few": 1, "many": 99, "None of the choices": 20} {
		if a := play(t, l, "", finished(l, pairs)).Answer; a.Text != want || a.Remark != "" {
			t.Errorf("with %d the answer is %+v", pairs, a)
		}
	}
}

func TestAGuessedNumberIsHeldAgainstTheRun(t *testing.T) {
	l := parse(t, asking("measure: loop.Imbalance_Time\nunit: s", "Text."))
	for guess, want := range map[string]string{
		"2.5": "Your guess, 2.5 s, was within 25% of that.", "8": "Your guess, 8 s, was too high by a factor of 4.0.",
		"1": "Your guess, 1 s, was too low by a factor of 2.0.", "-1": "Your guess, -1 s, was too low.", "NaN": "", "A": "",
	} {
		a := play(t, l, guess, finished(l, 1)).Answer
		if a.Text != "2 s" || a.Remark != want || a.Right != (guess == "2.5") || a.Explanation[0].View != shared.ChartView {
			t.Errorf("%s gives %+v", guess, a)
		}
	}
}

func TestOnlyRunsThatFinishedAndPassedGiveAnAnswer(t *testing.T) {
	l := parse(t, sample(t))
	for want, spoil := range map[string]func(*shared.Result){
		"":                   func(r *shared.Result) { r.Status = shared.Running },
		"A check failed":     func(r *shared.Result) { r.Verdict = shared.Failed },
		"rank 1 died":        func(r *shared.Result) { r.Status, r.Error = shared.Aborted, "rank 1 died" },
		"was interrupted":    func(r *shared.Result) { r.Status = shared.Interrupted },
		"a column has 0 row": func(r *shared.Result) { r.Sections[0].Tables[0].Cases = nil },
		"has not measured":   func(r *shared.Result) { r.Figure("Imbalance_Waiting").Value = shared.Value{} },
	} {
		results := finished(l, 1, 3)
		spoil(results[0])
		if page := play(t, l, "B", results); page.Answer != nil || !strings.Contains(page.Failure, want) || (page.Failure == "") != (want == "") {
			t.Errorf("want no answer and %q, got %+v", want, page)
		}
	}
}

func TestOtherRunsAreRefused(t *testing.T) {
	l := parse(t, sample(t))
	for _, change := range [][]string{{"n: 4000", "n: 4001"}, {"ranks: 2", "ranks: 3"}, {"ranks: 2", "ranks: 2\n    link: latency=1ms"}} {
		if _, err := l.Page(finished(parse(t, sample(t, change...)), 1, 3), ""); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("a run with %q gives %v", change[1], err)
		}
	}
}

func TestPlaceholdersAndFormulas(t *testing.T) {
	plain := strings.NewReplacer(`<span class="measured">`, "", "</span>", "", "<p>", "", "</p>\n", "", `<span class="formula">`, "", "<i>", "", "</i>", "")
	for source, want := range map[string]string{
		"{{1+2*3*4}} {{-half}} {{2/3}} {{-123456.7}} {{999.99}} {{0}}":                    "25 -1 0.667 -123,457 1,000 0",
		"{{loop.Imbalance.pairs[rank >= 1 && rows == 10]}} {{mean(loop.ranks.pairs)}}":    "30 20",
		"{{first(loop.ranks.pairs)}} {{last(loop.ranks.pairs)}} {{min(4,\nhalf)}}":        "10 30 1",
		`{{choose(half > 1 || half != 1, 1/(half-1), "<b>")}} {{bytes(1536)}} {{answer}}`: "&lt;b&gt; 1.5 KiB 2",
		"{{loop.Imbalance_Deal}} {{round(sqrt(8))}} {{log2(abs(-8))}}":                    "blocks 3 3",
		"`{{code}} $x$` costs $5 or $10, \\$a\\$ {x}":                                     "<code>{{code}} $x$</code> costs $5 or $10, $a$ {x}",
		`$-x_1^{2n} < \alpha$`: `−x<sub>1</sub><sup>2n</sup><span class="operator">&lt;α`,
		"<script>alert(1)</script> [a](JaVaScript:alert(1)) [b](&#106;avascript:alert)": `&lt;script&gt;alert(1)&lt;/script&gt; <a href="">a</a> <a href="">b</a>`,
	} {
		l := parse(t, asking("measure: loop.Imbalance_Time\nvalues: {half: loop.Imbalance_Time / 2}", source))
		page := play(t, l, "", finished(l, 10, 30))
		if page.Answer == nil {
			t.Errorf("%s: %s", source, page.Failure)
		} else if got := plain.Replace(page.Answer.Explanation[1].HTML); got != want {
			t.Errorf("%s gives\n%s, want\n%s", source, got, want)
		}
	}
}

func TestTheTablesOfSeveralRunsShareAChart(t *testing.T) {
	l := parse(t, sample(t, "runs:\n", "runs:\n  - {name: other, label: Other, suite: imbalance}\n", "chart(loop.ranks)", "chart(other.ranks.waiting, loop.ranks.waiting)"))
	table := play(t, l, "", finished(l, 1, 3)).Answer.Explanation[1].Table
	var bars []string
	for _, c := range table.Cases {
		bars = append(bars, table.Value(c, table.Charts[0].X).String())
	}
	if !slices.Equal(bars, []string{"Other 0", "Other 1", "loop 0", "loop 1"}) || !slices.Equal(table.Charts[0].Y, []string{"waiting"}) {
		t.Errorf("the bars are %q of %+v", bars, table.Charts)
	}
}

func TestAFaultIsNamedOnLoading(t *testing.T) {
	const timed = "measure: loop.Imbalance_Time"
	for cause, source := range map[string]string{
		"no front matter":                    "# Notes\n",
		"at most 128 KiB":                    strings.Repeat("x", MaxSize+1),
		"line 2 is not UTF-8":                sample(t, "Who does", "Wer l\xf6st"),
		"needs quotation marks":              sample(t, "Who does", "Week 1: who does"),
		"line 7 must hold a whole number":    sample(t, "ranks: 2", "ranks: two"),
		`no key "questions"`:                 sample(t, "question:", "questions:"),
		`run 1: there is no key "np"`:        sample(t, "ranks: 2", "np: 2"),
		`there is no suite "imbalanced"`:     sample(t, "suite: imbalance", "suite: imbalanced"),
		`no option "size"`:                   sample(t, "{n:", "{size:"),
		"--deal must be one of":              sample(t, "deal: blocks", "deal: fair"),
		"--n must be from 2":                 sample(t, "4000", "1"),
		`"my-run" cannot be a name`:          sample(t, "name: loop", "name: my-run"),
		"choice A needs a text, and a value": sample(t, "pick: highest\n", ""),
		"choice B uses no figure":            sample(t, "loop.ranks.pairs[rank == 1]", "2 * 3"),
		`choice A: there is no column "ranks"; the nearest is rank,`:                sample(t, "rank == 0", "ranks == 0"),
		"line 24: loop has no figure \"Waiting\"; the nearest is Imbalance_Waiting": sample(t, "Imbalance_Waiting", "Waiting"),
		"only after the heading":      sample(t, "Row $i$", "{{1}}"),
		"it has no explanation":       sample(t, "## Explanation", "", "{{", "", "}}", ""),
		"a paragraph of its own":      sample(t, "\n\n{{chart", "\n{{chart"),
		"needs trace: true":           sample(t, "chart(loop.ranks)", "timeline(loop)"),
		"needs profile: true":         sample(t, "loop.ranks)", "loop.profile)"),
		`cannot hold \int`:            sample(t, `\frac`, `\int`),
		"line 9: a lesson cannot":     asking(timed, "![](a.png)"),
		"line 9: {{ has no }}":        asking(timed, "{{1"),
		"is no expression":            asking(timed, "{{1 +}}"),
		"there is no operator ^":      asking(timed, "{{2^3}}"),
		`there is no function "exec"`: asking(timed, "{{exec(1)}}"),
		"no finite number":            asking(timed, "{{1/0}}"),
		`there is no value "b"`:       asking(timed, `{{choose(loop.Imbalance_Time > 1, "a", b)}}`),
		"a depends on itself":         asking(timed+"\nvalues: {a: b, b: a + 1}", "Text."),
		"within must be":              asking(timed+"\nwithin: 0.1", "Text."),
		"either measure":              asking("", "Text."),
	} {
		if _, err := Parse("faulty", []byte(source)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestAFileReadsAlikeHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	page := func(source string) *shared.Lesson {
		l := parse(t, source)
		return play(t, l, "A", finished(l, 1, 3))
	}
	for _, saved := range []string{"\ufeff" + clean, "\n\n" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide} {
		if got := page(saved); !reflect.DeepEqual(got, page(clean)) {
			t.Errorf("%.20q reads as %+v", saved, got)
		}
	}
}

func TestAFolderAddsToTheBuiltInLessonsAndReplacesThem(t *testing.T) {
	good := &fstest.MapFile{Data: []byte(sample(t))}
	library := &Library{folder: fstest.MapFS{
		"summa.md": good, "Week 2.MD": good, "empty.md": {}, "pipe.md": {Mode: fs.ModeNamedPipe}, "._summa.md": {}, "README.md": {}, "notes.txt": {},
	}}
	list := library.List()
	if len(list.Lessons) != 7 || !list.Lessons[4].Own || list.Lessons[6].Name != "Week 2" ||
		len(list.Faults) != 2 || !strings.HasPrefix(list.Faults[0], "empty.md: ") || list.Faults[1] != "pipe.md: it is no plain file" {
		t.Errorf("the list is %+v", list)
	}
}

// checkInert requires well-formed markup with nothing in it that runs or loads.
func checkInert(t *testing.T, html string) {
	elements := strings.Fields("root p a em strong code pre h1 h2 h3 h4 h5 h6 ul ol li blockquote hr br table thead tbody tr th td span i sub sup")
	printable := strings.Map(func(r rune) rune {
		if r < ' ' || r >= 0xfffe {
			return ' '
		}
		return r
	}, html)
	decoder := xml.NewDecoder(strings.NewReader("<root>" + strings.NewReplacer("<br>", "<br/>", "<hr>", "<hr/>").Replace(printable) + "</root>"))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%v in %s", err, html)
		}
		if element, is := token.(xml.StartElement); is {
			active := func(a xml.Attr) bool {
				return !slices.Contains([]string{"href", "title", "class", "align", "start"}, a.Name.Local) ||
					a.Name.Local == "href" && strings.HasPrefix(strings.ToLower(strings.TrimSpace(a.Value)), "javascript:")
			}
			if !slices.Contains(elements, element.Name.Local) || slices.ContainsFunc(element.Attr, active) {
				t.Fatalf("%+v in %s", element, html)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add(asking("measure: loop.Imbalance_Time", "<b> [a](<javascript:x> 'y') <http://a> &#0; $$\\sqrt{a}\n\\text{<}$$\n\n|a|\n|-:|\n|{{answer}}|"))
	paths, _ := fs.Glob(builtin, "builtin/*")
	for _, path := range paths {
		content, _ := builtin.ReadFile(path)
		f.Add(string(content))
	}
	f.Fuzz(func(t *testing.T, source string) {
		l, err := Parse("fuzzed", []byte(source))
		if err != nil {
			return
		}
		page := play(t, l, "A", finished(l, 1, 3))
		if checkInert(t, page.Introduction); page.Answer != nil {
			for _, block := range page.Answer.Explanation {
				checkInert(t, block.HTML)
			}
		}
	})
}

// FuzzExplanation reaches the parsers of placeholders and formulas, which few changes to a whole file do.
func FuzzExplanation(f *testing.F) {
	f.Add(`*{{max(loop.ranks.pairs[rank < 2], -1) / 3}}* $\frac{a_1}{\log b^2}$ [a](b "c") <http://a>`)
	f.Add("> {{choose(1 == 2, \"a\", bytes(3))}}\n\n{{chart(loop.ranks.rows, loop.ranks.rows)}}\n\n- $$\\text{a}\n  b$$")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("fuzzed", []byte(asking("measure: loop.Imbalance_Time", text)))
		if err != nil {
			return
		}
		if a := play(t, l, "1", finished(l, 1, 3)).Answer; a != nil {
			for _, block := range a.Explanation {
				checkInert(t, block.HTML)
			}
		}
	})
}
