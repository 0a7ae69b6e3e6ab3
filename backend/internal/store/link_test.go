package store

import (
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestAnEmulatedRunIsListedForItsOwnerAlone(t *testing.T) {
	s := holding(t,
		scored("real", 1, asUpload, func(r *shared.Result) { r.Label.Note = "no emulated link" }),
		scored("slowed", 2, asUpload, inYear(2021), func(r *shared.Result) { r.Spec.Link = "latency=1ms" }))
	expectListed(t, s, Query{Search: "slowed emulated"}, "slowed")
	expectListed(t, s, Query{UploadsOnly: true}, "real")
	expectListed(t, s, Query{Figure: "HPL"}, "1.real")
	expectListed(t, s, Query{Figure: "HPL", UploadsOnly: true}, "1.real")
	if h := must(s.History(t.Context(), "oak", "")); len(h.Points) != 1 || h.Points[0].Title != "real" {
		t.Errorf("the history is %+v", h.Points)
	}
}
