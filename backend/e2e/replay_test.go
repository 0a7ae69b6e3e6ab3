package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared/replay"
	"github.com/flopdeck/flopdeck/shared/trace"
)

func (s *server) traceOf(line string) *trace.Trace {
	s.t.Helper()
	return s.fetchTrace(s.result(line + " --trace").ID)
}

// wholeScenes returns a trace's scenes, and holds each step to the scene's bounds.
func wholeScenes(t *testing.T, tr *trace.Trace, want int) []*replay.Scene {
	t.Helper()
	scenes := replay.Scenes(tr)
	if len(scenes) != want {
		t.Fatalf("%d scenes, want %d", len(scenes), want)
	}
	for _, scene := range scenes {
		if scene.Cut {
			t.Errorf("%s is cut short after %d steps", scene.Title, len(scene.Steps))
		}
		for _, step := range scene.Steps[1:] {
			if step.Begin < 0 || step.End < step.Begin || step.End > scene.Duration {
				t.Errorf("%q lasts from %v to %v of %v", step.Text, step.Begin, step.End, scene.Duration)
			}
			for _, r := range slices.Concat(step.Active, step.Done) {
				if m := scene.Matrices[r.Matrix]; min(r.Row, r.Col, r.Rows, r.Cols) < 0 || r.Row+r.Rows > m.Rows || r.Col+r.Cols > m.Cols {
					t.Errorf("%q has %+v outside %+v", step.Text, r, m)
				}
			}
		}
	}
	return scenes
}

// edges writes a step's transfers as "0>1 2>3", by rank.
func edges(scene *replay.Scene, step replay.Step) string {
	var all []string
	for _, t := range step.Transfers {
		all = append(all, fmt.Sprint(scene.Ranks[t.From], ">", scene.Ranks[t.To]))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func allEdges(scene *replay.Scene) (steps []string) {
	for _, step := range scene.Steps[1:] {
		steps = append(steps, edges(scene, step))
	}
	return steps
}

func TestReplayOfBroadcasts(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	for _, c := range []struct {
		algorithm    string
		ranks, bytes int
		rounds       []string
		last         string
	}{
		{"binomial", 8, 1000, []string{"0>4", "0>2 4>6", "0>1 2>3 4>5 6>7"}, "ranks 0, 2, 4 and 6 send the message to ranks 1, 3, 5 and 7, so 8 of 8 have it"},
		{"linear", 4, 1000, []string{"0>1", "0>2", "0>3"}, "rank 0 sends the message to rank 3, so 4 of 4 have it"},
		{"ring", 4, 96 << 10, []string{"0>1", "0>1 1>2", "0>1 1>2 2>3", "1>2 2>3", "2>3"}, "rank 2 sends a piece of the message to rank 3"},
	} {
		tr := s.traceOf(fmt.Sprintf("run imb --np %d -npmin %[1]d -msgsize %d -iter 2 -algorithm bcast=%s Bcast Allreduce", c.ranks, c.bytes, c.algorithm))
		scene := wholeScenes(t, tr, 1)[0]
		if got := allEdges(scene); !slices.Equal(got, c.rounds) || !strings.HasSuffix(scene.Title, c.algorithm) {
			t.Errorf("%s has the rounds %q, want %q", scene.Title, got, c.rounds)
		}
		if got := scene.Steps[len(scene.Steps)-1].Text; !strings.Contains(got, c.last) {
			t.Errorf("%s ends with %q", scene.Title, got)
		}
	}
}

func TestReplayOfEveryGemm(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	const rows, columns = "0>2 1>3 2>0 3>1", "0>1 1>0 2>3 3>2"
	// Each panel of 16 has 40 × 16 entries of A or 16 × 24 of B, and on a 2 × 2 grid each goes to one other rank.
	const ofA, ofB = 8 * 40 * 16, 8 * 16 * 24
	scenes := map[string]*replay.Scene{}
	for options, want := range map[string]struct {
		edges []string // nil where they depend on the alignment
		bytes map[int]int64
		steps int
	}{
		"":                         {[]string{rows, columns, "", rows, columns, ""}, map[int]int64{1: ofA, 2: ofB, 4: ofA}, 6},
		"--inst=false":             {[]string{rows, columns, rows, columns, "", ""}, map[int]int64{1: ofA, 2: ofB, 3: ofA}, 6},
		"--algorithm cannon":       {[]string{"1>3 3>1", "2>3 3>2", "", rows, columns, ""}, map[int]int64{4: 2 * ofA, 5: 2 * ofB}, 6},
		"--algorithm stationary-a": {nil, map[int]int64{2: 0, 3: 8 * 40 * 16}, 2 * 3},
		"--algorithm stationary-b": {nil, map[int]int64{2: 0, 3: 8 * 16 * 24}, 3 * 3},
		"--algorithm dot":          {nil, map[int]int64{3: 0, 4: 3 * 8 * 40 * 24}, 4},
	} {
		scene := wholeScenes(t, s.traceOf("run gemm --np 4 --m 40 --n 24 --k 32 --nb 16 "+options), 1)[0]
		if got := allEdges(scene); len(got) != want.steps || want.edges != nil && !slices.Equal(got, want.edges) {
			t.Fatalf("%s has the steps %q, want %d with %q", scene.Title, got, want.steps, want.edges)
		}
		for step, want := range want.bytes {
			var got int64
			for _, transfer := range scene.Steps[step].Transfers {
				got += transfer.Bytes
			}
			if got != want {
				t.Errorf("%s: %q moves %d bytes, want %d", scene.Title, scene.Steps[step].Text, got, want)
			}
		}
		scenes[options] = scene
	}
	if got, want := scenes[""].Steps[4].Active, []replay.Region{{Col: 16, Rows: 40, Cols: 16}}; !slices.Equal(got, want) {
		t.Errorf("the second panel of A is %+v", got)
	}
}

func TestReplayColoursCannonsPartsAsItsMessagesMoveThem(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	scene := wholeScenes(t, s.traceOf("run gemm --np 9 --m 6 --n 6 --k 6 --algorithm cannon"), 1)[0]
	for i, step := range scene.Steps[1:] {
		for matrix, shifts := range step.Shifts {
			before := scene.Steps[i].Shifts[matrix]
			for part := range 9 {
				from, to := scene.Holder(matrix, before, part%3, part/3), scene.Holder(matrix, shifts, part%3, part/3)
				sent := slices.IndexFunc(step.Transfers, func(t replay.Transfer) bool { return t.From == from })
				if moved := shifts > before && sent >= 0; moved && step.Transfers[sent].To != to || !moved && from != to {
					t.Errorf("%q moves part %d of matrix %d from %d to %d, but its messages are %s", step.Text, part, matrix, from, to, edges(scene, step))
				}
			}
		}
	}
	if len(scene.Steps) != 10 {
		t.Errorf("%d steps", len(scene.Steps))
	}
}

func TestReplayOfHPL(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	// Two sizes on a 2 × 3 grid that is filled by rows, with all six broadcasts and three depths.
	dat := input(t, map[int]string{5: "2", 6: "80 70", 7: "1", 8: "16", 9: "0", 10: "1", 11: "2", 12: "3", 22: "6", 23: "0 1 2 3 4 5", 24: "3", 25: "0 1 2"})
	for _, threads := range []string{"1", "2"} {
		tr := s.traceOf("run hpl --np 6 --input " + dat + " --threads " + threads)
		scenes := wholeScenes(t, tr, 36)
		for _, scene := range scenes {
			checkElimination(t, scene)
		}
		if got := edges(scenes[0], scenes[0].Steps[2]); got != "0>1 1>2 3>4 4>5" {
			t.Errorf("%q has the messages %s", scenes[0].Steps[2].Text, got)
		}
		checkCuts(t, tr, scenes)
	}
}

func checkElimination(t *testing.T, scene *replay.Scene) {
	t.Helper()
	var factored, sent, updated int
	for _, step := range scene.Steps {
		reached := map[int]bool{}
		for _, transfer := range step.Transfers {
			reached[transfer.To] = true
			if alongRow := transfer.From%2 == transfer.To%2; alongRow != strings.Contains(step.Text, "sends it") && !strings.Contains(step.Text, "substitution") {
				t.Errorf("%q has the messages %s", step.Text, edges(scene, step))
			}
		}
		switch {
		case strings.Contains(step.Text, "choosing a pivot"):
			owner := scene.Ranks[scene.Holder(0, 0, 0, factored)]
			if want := fmt.Sprintf("ranks %d and %d factor columns %d to", owner, owner+3, 16*factored); owner != factored%3 || !strings.Contains(step.Text, want) {
				t.Errorf("%q, want %q", step.Text, want)
			}
			factored++
		case strings.Contains(step.Text, "sends it"):
			if sent++; len(reached) != 4 || sent != factored {
				t.Errorf("%q has the messages %s", step.Text, edges(scene, step))
			}
		case strings.Contains(step.Text, " with it"):
			if trailing := step.Active[1]; trailing.Row != 16*updated || updated >= sent {
				t.Errorf("%q works on %+v", step.Text, trailing)
			}
			updated++
		}
	}
	if factored != 5 || sent != 5 || updated != 5 {
		t.Errorf("%s factors %d panels, sends %d and updates with %d", scene.Title, factored, sent, updated)
	}
}

// checkCuts takes ever more of one rank's marks away, as a full buffer does. What is shown must then be part of the whole.
func checkCuts(t *testing.T, tr *trace.Trace, whole []*replay.Scene) {
	t.Helper()
	rank, partial := &tr.Ranks[4], 0
	for len(rank.Marks) > 37 {
		rank.Marks = rank.Marks[:len(rank.Marks)-37]
		scenes := replay.Scenes(tr)
		last := len(scenes) - 1
		got, want := scenes[last], whole[last]
		if got.Cut {
			partial++
		} else if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s has %d of its %d steps, and does not say that it is cut", got.Title, len(got.Steps), len(want.Steps))
		}
		for i, step := range got.Steps {
			if step.Text != want.Steps[i].Text || edges(got, step) != edges(want, want.Steps[i]) {
				t.Fatalf("a cut trace has %q with %s, and the whole one %q with %s", step.Text, edges(got, step), want.Steps[i].Text, edges(want, want.Steps[i]))
			}
		}
	}
	if partial == 0 {
		t.Error("no cut fell within a scene")
	}
}

func TestReplayOfAFullBufferSaysSo(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	scenes := replay.Scenes(s.traceOf("run gemm --np 2 --m 8 --n 8 --k 500 --nb 1 --trace-events 2000"))
	if len(scenes) != 1 || !scenes[0].Cut || len(scenes[0].Steps) < 10 || len(scenes[0].Steps) >= 1500 {
		t.Fatalf("the scenes are %+v", scenes)
	}
}
