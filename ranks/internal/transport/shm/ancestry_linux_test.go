package shm

import (
	"os"
	"testing"
)

func TestTheNearestCommonAncestorIsFound(t *testing.T) {
	if got := parentOf(uint32(os.Getpid())); got != uint32(os.Getppid()) {
		t.Errorf("the parent is %d, want %d", got, os.Getppid())
	}
	for want, peer := range []ancestry{{99}, {30, 20, 1}, {41, 31, 20, 1}, {7, 1}} {
		if got := (ancestry{30, 20, 1}).toCommon(peer); got != want {
			t.Errorf("%v is met after %d generations, want %d", peer, got, want)
		}
	}
}
