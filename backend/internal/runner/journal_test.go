package runner

import (
	"syscall"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func TestAFullDiskDoesNotFillTheMemory(t *testing.T) {
	j, result := &journal{run: &store.Run{Unstored: syscall.ENOSPC}}, &shared.Result{}
	j.add(shared.Event{Section: &shared.Section{Name: "first"}}, result)
	for n := range 100 {
		j.add(shared.Event{Progress: &shared.Progress{SecondsLeft: float64(n)}}, result)
		if n == 50 {
			j.add(shared.Event{Section: &shared.Section{Name: "second"}}, result)
		}
		if j.flush(t.Context()) == nil {
			t.Fatal("a write succeeds on a full disk")
		}
	}
	if p := j.pending; len(p) != 3 || p[0].Section.Name != "first" || p[1].Section.Name != "second" || p[2].Progress.SecondsLeft != 99 {
		t.Errorf("%d events wait, want both sections and the last progress", len(p))
	}
}
