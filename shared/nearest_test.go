package shared

import "testing"

func TestNearestKnowsTheUsualSlips(t *testing.T) {
	for typed, want := range map[string]string{"hlp": "hpl", "HOST": "hosts", "hostf": "hostfile", "alm": "all"} {
		if got := Nearest(typed, []string{"all", "hostfile", "hosts", "hpl"}); got != want {
			t.Errorf("%s is taken for %s, want %s", typed, got, want)
		}
	}
}
