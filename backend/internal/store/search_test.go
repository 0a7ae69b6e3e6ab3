package store

import (
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

// scored returns an imported run of HPL with one rank.
func scored(title string, tflops float64, changes ...func(*shared.Result)) *shared.Result {
	day := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	r := &shared.Result{
		Version: shared.FormatVersion, Status: shared.Finished, Verdict: shared.Passed, Created: day, Started: day,
		Spec: shared.Spec{Suite: "hpl", Ranks: 1}, System: shared.System{Host: "oak"}, Label: shared.Label{Title: title},
		Origin: &shared.Origin{Format: "xhpl output", Tool: "HPL"},
		Plan: shared.Plan{Groups: []shared.Group{{Title: "HPL"}}, Sections: []shared.Section{{Name: "HPL", Figures: []shared.Figure{
			{Key: "HPL_Tflops", Label: "HPL", Group: "HPL", Unit: "TFlop/s", Value: shared.Real(tflops), Better: shared.Higher, Headline: true},
			{Key: "HPL_N", Label: "HPL N", Group: "HPL", Value: shared.Int(1000)},
		}}}},
	}
	for _, change := range changes {
		change(r)
	}
	return r
}

func scoreOf(r *shared.Result) *shared.Figure { return &r.Sections[0].Figures[0] }

func asUpload(r *shared.Result) { r.Origin.Uploaded = true }

func inYear(year int) func(*shared.Result) {
	return func(r *shared.Result) { r.Created = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }
}

func holding(t *testing.T, runs ...*shared.Result) *Store {
	s := openIn(t, t.TempDir())
	if err := s.Import(t.Context(), rand.Text(), runs); err != nil {
		t.Fatal(err)
	}
	return s
}

// expectListed compares the titles, each after its place if it has one.
func expectListed(t *testing.T, s *Store, q Query, want string) {
	t.Helper()
	var got []string
	for _, r := range must(s.Search(t.Context(), q)).Runs {
		got = append(got, strings.TrimPrefix(fmt.Sprint(r.Place, ".", r.Label.Title), "0."))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%+v gives %q, want %q", q, got, want)
	}
}

func TestRunsAreSearchedFilteredAndSorted(t *testing.T) {
	s := holding(t,
		scored("b", 1, inYear(2010), func(r *shared.Result) {
			r.Label.Tags, r.Label.Note, r.System.CPU = []string{"night", "lab"}, "ÜBER 100% of\nits_peak", "Acme Z9"
		}),
		scored("A", 2, inYear(2024), asUpload, func(r *shared.Result) { r.Label.Tags, r.Spec.Ranks, r.System.Host = []string{"lab"}, 8, "elm" }),
		scored("c", 3, inYear(2003), func(r *shared.Result) {
			r.Spec.Suite, r.Verdict, r.Origin.Format = "hpcc", shared.Failed, "hpccoutf.txt"
		}),
		scored("d", 4, func(r *shared.Result) { r.Started, r.System.Host, r.Spec.Ranks, r.Verdict = time.Time{}, "", 0, "" }),
	)
	for _, c := range []struct {
		Query
		want string
	}{
		{Query{}, "d c A b"},
		{Query{Reverse: true}, "b A c d"},
		{Query{Limit: 2, Offset: 1}, "c A"},
		{Query{Offset: math.MaxInt}, ""},
		{Query{Sort: "date"}, "A b c d"},
		{Query{Sort: "date", Reverse: true}, "c b A d"},
		{Query{Sort: "title"}, "A b c d"},
		{Query{Sort: "host"}, "A c b d"},
		{Query{Sort: "suite"}, "c d A b"},
		{Query{Sort: "ranks", Limit: 3}, "A c b"},
		{Query{Search: "über z9 NIGHT"}, "b"},
		{Query{Search: "über elm"}, ""},
		{Query{Search: "%"}, "b"},
		{Query{Search: "_"}, "b"},
		{Query{Search: "' OR 1 --"}, ""},
		{Query{Search: "hpccoutf"}, "c"},
		{Query{Suite: "HPL", Host: "oak"}, "b"},
		{Query{Tags: []string{"lab"}}, "A b"},
		{Query{Tags: []string{"lab", "night"}}, "b"},
		{Query{Verdict: "failed"}, "c"},
		{Query{Verdict: "none"}, "d"},
		{Query{Status: "running"}, ""},
		{Query{Origin: "imported"}, "d c b"},
		{Query{Origin: "imported", UploadsOnly: true}, ""},
		{Query{Figure: "hpl", Tags: []string{"lab"}, Search: "a"}, "1.A 2.b"},
	} {
		expectListed(t, s, c.Query, c.want)
	}
	if page := must(s.Search(t.Context(), Query{Host: "oak", Limit: 1})); page.Total != 2 {
		t.Errorf("a page of one counts %d runs in all", page.Total)
	}
	for _, q := range []Query{
		{Sort: "summary"}, {Verdict: "good"}, {Origin: "x"}, {Status: "x"}, {Limit: -1}, {Offset: -1}, {PerCore: true},
		{Figure: "nothing"}, {Figure: "HPL", Sort: "date"}, {Search: strings.Repeat("a ", 2000)},
	} {
		if _, err := s.Search(t.Context(), q); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%+.40v gives %v", q, err)
		}
	}
}

func TestALeaderboardRanksOnlyWhatIsAScore(t *testing.T) {
	latency := func(r *shared.Result) { f := scoreOf(r); f.Key, f.Label, f.Better = "Latency", "Latency", shared.Lower }
	s := holding(t,
		scored("wide", 8, func(r *shared.Result) { r.Spec.Ranks = 16 }), scored("tie1", 2), scored("tie2", 2), scored("slow", 1),
		scored("coreless", 4, func(r *shared.Result) { r.Spec.Ranks = 0 }),
		scored("failed", 99, func(r *shared.Result) { scoreOf(r).Verdict = shared.Failed }),
		scored("nan", math.NaN()), scored("inf", math.Inf(1)), scored("huge", math.MaxFloat64),
		scored("text", 0, func(r *shared.Result) { scoreOf(r).Value = shared.Text("9") }),
		scored("unit", 50, asUpload, func(r *shared.Result) { scoreOf(r).Unit = "MFlop/s" }),
		scored("upside", 50, asUpload, func(r *shared.Result) { scoreOf(r).Better = shared.Lower }),
		scored("far", 9, latency), scored("near", 3, latency), scored("zero", 0, latency),
	)
	expectListed(t, s, Query{Figure: "HPL_Tflops"}, "1.wide 2.coreless 3.tie1 3.tie2 5.slow")
	expectListed(t, s, Query{Figure: "HPL_Tflops", Offset: 3, Limit: 1}, "3.tie2")
	expectListed(t, s, Query{Figure: "HPL_Tflops", Reverse: true, Limit: 1}, "5.slow")
	expectListed(t, s, Query{Figure: "HPL_Tflops", PerCore: true}, "1.tie1 1.tie2 3.slow 4.wide")
	expectListed(t, s, Query{Figure: "Latency"}, "1.near 2.far")
	if last := must(s.Search(t.Context(), Query{Figure: "HPL", PerCore: true, Offset: 3})).Runs[0]; last.Score.Value.Float() != 0.5 || last.Headlines[0].Value.Float() != 8 {
		t.Errorf("the score per core is %+v, and the headline %+v", last.Score, last.Headlines[0])
	}
	if _, err := s.Search(t.Context(), Query{Figure: "Latency", PerCore: true}); !errors.Is(err, fs.ErrInvalid) {
		t.Errorf("a latency per core gives %v", err)
	}
}

func TestARunsBestTransportStandsBesideImportedRuns(t *testing.T) {
	over := func(transport string, rate float64) func(*shared.Result) {
		return func(r *shared.Result) {
			f := *scoreOf(r)
			f.Key, f.Label, f.Value = "Pair_"+transport+"_MBs", "Pair, "+transport, shared.Real(rate)
			r.Sections[0].Figures = append(r.Sections[0].Figures, f)
		}
	}
	s := holding(t, scored("ours", 1, over("tcp", 2), over("shm", 9), over("nats", 1)), scored("theirs", 5, func(r *shared.Result) { scoreOf(r).Key = "Pair_MBs" }))
	expectListed(t, s, Query{Figure: "Pair_MBs"}, "1.ours 2.theirs")
	expectListed(t, s, Query{Figure: "Pair, tcp"}, "1.ours")
	if best := must(s.Search(t.Context(), Query{Figure: "Pair_MBs"})).Runs[0].Score; best.Label != "Pair, shm" {
		t.Errorf("the score is %+v", best)
	}
}

func TestPagesAddUpToTheWholeList(t *testing.T) {
	var runs []*shared.Result
	for i := range 23 {
		runs = append(runs, scored(fmt.Sprint(i%3), float64(1+i%5), inYear(2000+i%4), func(r *shared.Result) { r.Spec.Ranks = i % 3 }))
	}
	s := holding(t, runs...)
	must(s.db.Exec("UPDATE listing SET added = n / 4")) // as a coarse clock would have it
	rapid.Check(t, func(t *rapid.T) {
		q := Query{Reverse: rapid.Bool().Draw(t, "reverse"), Sort: rapid.SampledFrom(append(slices.Clip(Sorts), "")).Draw(t, "sort")}
		if q.Sort == "" {
			q.Figure, q.PerCore = "HPL", rapid.Bool().Draw(t, "per core")
		}
		whole := must(s.Search(t.Context(), q)).Runs
		q.Limit, q.Offset = rapid.IntRange(1, 9).Draw(t, "limit"), rapid.IntRange(0, len(whole)).Draw(t, "offset")
		page := must(s.Search(t.Context(), q))
		same := func(a, b shared.Summary) bool { return a.ID == b.ID && a.Place == b.Place }
		if page.Total != len(whole) || !slices.EqualFunc(page.Runs, whole[q.Offset:min(q.Offset+q.Limit, len(whole))], same) {
			t.Errorf("the page is %+v", page)
		}
	})
}

func TestABoardLearnsNothingOfTheOtherRuns(t *testing.T) {
	private := func(r *shared.Result) {
		r.System.Host, r.Spec.Suite, r.Label.Tags, scoreOf(r).Label = "secret", "secret", []string{"secret"}, "secret"
	}
	s := holding(t, scored("secret", 9, private), scored("secret", 9, private, func(r *shared.Result) { scoreOf(r).Key = "secret" }), scored("shown", 1, asUpload))
	_, refused := s.Search(t.Context(), Query{Figure: "other", UploadsOnly: true})
	board := must(s.Search(t.Context(), Query{Figure: "HPL_Tflops", UploadsOnly: true}))
	seen := string(must(json.Marshal([]any{board, must(s.Menus(t.Context(), true)), must(s.Search(t.Context(), Query{UploadsOnly: true})), refused.Error()})))
	if strings.Contains(seen, "secret") || board.Total != 1 || board.Runs[0].Place != 1 {
		t.Errorf("a board sees %s", seen)
	}
}

func TestTheListingFollowsEditsAndDeletion(t *testing.T) {
	r := scored("old", 1, func(r *shared.Result) { r.Label.Tags, r.System.Host = []string{"before"}, "" })
	s, ctx := holding(t, r), t.Context()
	must(s.Relabel(ctx, r.ID, func(l *shared.Label) { *l = shared.Label{Title: "new", Tags: []string{"after"}} }))
	if err := s.Enter(ctx, r, map[string]string{"name": "Big Iron", "processors": "1"}); err != nil {
		t.Fatal(err)
	}
	expectListed(t, s, Query{Search: "old"}, "")
	expectListed(t, s, Query{Search: "new", Host: "Big Iron", Figure: "HPL"}, "1.new")
	if tags := must(s.Menus(ctx, false)).Tags; !slices.Equal(tags, []string{"after"}) {
		t.Errorf("the tags are %q", tags)
	}
	if err := s.Delete(ctx, r.ID); err != nil {
		t.Fatal(err)
	}
	for _, table := range []string{"listing", "tags", "scores", "measures"} {
		if rows := must(decodeAll[int](ctx, s.db, "SELECT count(*) FROM "+table))[0]; rows != 0 {
			t.Errorf("%s keeps %d rows", table, rows)
		}
	}
}

func TestAHistoryFollowsOneMachine(t *testing.T) {
	larger := func(r *shared.Result) { r.Sections[0].Figures[1].Value = shared.Int(2000) }
	s := holding(t,
		scored("elsewhere", 7, func(r *shared.Result) { r.System.Host = "elm" }),
		scored("third", 3, inYear(2003), larger), scored("first", 1, inYear(2001)), scored("fourth", 4, inYear(2004), larger),
		scored("second", 2, inYear(2002), func(r *shared.Result) {
			scoreOf(r).Repeats, _ = shared.NewRepeats([]shared.Value{shared.Real(1.5), shared.Real(2), shared.Real(2.5)}, shared.Higher)
		}),
		scored("failed", 9, func(r *shared.Result) { scoreOf(r).Verdict = shared.Failed }),
		scored("undated", 5, larger, func(r *shared.Result) { r.Started = time.Time{} }),
	)
	h, got := must(s.History(t.Context(), "", "")), ""
	for _, p := range h.Points {
		got += fmt.Sprintln(p.Title, p.Date.Year(), p.Value, p.Low, p.High, p.Changed, p.Work)
	}
	const want = `undated 1 5 0 0 false HPL N 2000 · 1 rank
first 2001 1 0 0 false HPL N 1000 · 1 rank
second 2002 2 1.5 2.5 false HPL N 1000 · 1 rank
third 2003 3 0 0 true HPL N 2000 · 1 rank
fourth 2004 4 0 0 false HPL N 2000 · 1 rank
`
	if got != want || h.Host != "oak" || h.Total != 5 || !slices.Equal(h.Hosts, []string{"elm", "oak"}) {
		t.Errorf("the history of %s among %s is\n%s", h.Host, h.Hosts, got)
	}
	if h := must(s.History(t.Context(), "oak", "nothing")); len(h.Points) != 0 || len(h.Figures) != 1 {
		t.Errorf("an unknown figure gives %+v", h)
	}
}

func TestAStoreOfTheFirstSchemaOpensWhole(t *testing.T) {
	dir, ctx, old := t.TempDir(), t.Context(), scored("", 2)
	db := must(sql.Open("sqlite", filepath.Join(dir, "flopdeck.db")))
	must(db.ExecContext(ctx, migrations[0]+"; PRAGMA user_version = 1"))
	for n, id := range []string{"sound", "damaged"} {
		// That schema's summaries had no CPU, no cores and no work.
		summary := fmt.Sprintf(`{"id":%q,"created":"2020-01-01T00:00:00Z","host":"oak","suite":"hpl","ranks":4,"transport":"shm","status":"finished"}`, id)
		must(db.ExecContext(ctx, "INSERT INTO runs VALUES (?, ?, 'oak', 7, 1, 0, 3, ?)", id, n, summary))
		for i, e := range []shared.Event{
			{Created: &shared.Creation{ID: id, Spec: shared.Spec{Suite: "hpl", Ranks: 4}, System: shared.System{Host: "oak", CPU: "Acme Z9"}}},
			{Planned: &old.Plan}, {Ended: &shared.Ending{Status: shared.Finished}},
		} {
			e.Seq, e.Time = i+1, old.Created
			must(db.ExecContext(ctx, "INSERT INTO events VALUES (?, ?, NULL, ?)", id, e.Seq, string(must(json.Marshal(e)))))
		}
	}
	must(db.ExecContext(ctx, "UPDATE events SET body = '{' WHERE run = 'damaged' AND seq = 2"))
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := openIn(t, dir)
	if all := must(s.Search(ctx, Query{Host: "oak", Origin: "measured"})); all.Total != 2 || all.Runs[0].ID != "damaged" {
		t.Errorf("the list is %+v", all)
	}
	if found := must(s.Search(ctx, Query{Search: "acme", Figure: "HPL", PerCore: true})); found.Total != 1 || found.Runs[0].Score.Value.Float() != 0.5 {
		t.Errorf("the search finds %+v", found)
	}
	if r, h := must(s.Result(ctx, "sound")), must(s.History(ctx, "oak", "")); r.Value("HPL_Tflops").Float() != 2 || len(h.Points) != 1 {
		t.Errorf("the run is %+v, and its history %+v", r, h)
	}
}
