//go:build trial

package e2e

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func TestTrialLessons(t *testing.T) {
	const longest = 30 * time.Second
	// Under an emulated link the answer is the same on any machine, and the explanations derive it.
	derived := map[string]string{"broadcast": "Ring", "summa": "4 rows of 2 ranks"}
	s, _ := serveWith(t)
	var list shared.Lessons
	if _, answer := s.call("GET /api/lessons", ""); json.Unmarshal([]byte(answer), &list) != nil || len(list.Lessons) == 0 || list.Faults != nil {
		t.Fatal("the lessons are", answer)
	}
	for _, lesson := range list.Lessons {
		start := time.Now()
		answer := s.playBuiltIn(lesson.Name)
		took := time.Since(start)
		t.Logf("%-12s %4.1f s  %s %v", lesson.Name, took.Seconds(), answer.Text, answer.Choices)
		if took > longest {
			t.Errorf("%s took longer than %v", lesson.Name, longest)
		}
		if want, is := derived[lesson.Name]; is && answer.Text != want {
			t.Errorf("%s explains %q, but the run gave %q", lesson.Name, want, answer.Text)
		}
	}
}
