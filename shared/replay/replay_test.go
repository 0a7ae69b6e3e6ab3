package replay

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// An imported trace, or that of somebody's own program, may hold any marks. Real traces are tested in the root package.
func TestAnyMarksGiveScenesThatCanBeDrawn(t *testing.T) {
	names := []string{"", HPLScene, BcastScene, MoveA, MoveB, Multiply, SumC, LookAhead, Factor, Broadcast, Swap, Update, Substitute, Pause, End}
	for _, variant := range []string{"stationary-a", "stationary-b", "stationary-c", "stationary-c" + Overlapped, "dot", "cannon", "other"} {
		names = append(names, GemmScene+variant)
	}
	number := rapid.SampledFrom([]int{0, 0, 1, 1, 1, 2, 2, 3, 7, -1, largestNumber, math.MaxInt})
	rapid.Check(t, func(t *rapid.T) {
		tr := &trace.Trace{Names: names, Ranks: make([]trace.Rank, 2)}
		for at := range time.Duration(rapid.IntRange(0, 60).Draw(t, "marks")) {
			name := rapid.IntRange(0, len(names)-1).Draw(t, "name")
			values := rapid.SliceOfN(number, 0, 5).Draw(t, "values")
			for rank := range tr.Ranks {
				mark := trace.Mark{At: at, Name: trace.Name(name), Values: values}
				if opensScene(names[name]) {
					mark.Values = append([]int{rank, 1, 2}, values...)
				}
				tr.Ranks[rank].Marks = append(tr.Ranks[rank].Marks, mark)
			}
			tr.Messages = append(tr.Messages, trace.Message{Sent: at, Received: at + 1, From: int32(at % 2), To: int32(at / 2 % 2), Tag: int32(at % 3)})
		}
		for _, s := range Scenes(tr) {
			if len(s.Steps) == 0 || len(s.Ranks) != s.P*s.Q || s.Root >= len(s.Ranks) {
				t.Fatalf("%+v", s)
			}
			for _, m := range s.Matrices {
				if min(m.Rows, m.Cols, m.Block) < 1 {
					t.Fatalf("%s has %+v", s.Title, m)
				}
			}
		}
	})
}
