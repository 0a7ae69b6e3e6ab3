package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/flopdeck/flopdeck/shared"
)

func slidePath(id string) string { return RunPath(id) + "/slide" }

// Lead tells a run's followers which slide to show.
func Lead(id string, slide shared.Slide) error {
	return call(http.MethodPut, slidePath(id), slide, nil)
}

// FollowSlides delivers the presenter's slide on every connection and every change, until ctx ends. Receive must not block.
func FollowSlides(ctx context.Context, id string, receive func(shared.Slide)) {
	subscribe(ctx, func() string { return slidePath(id) }, func(bool) {}, func(message string) error {
		var slide shared.Slide
		err := json.Unmarshal([]byte(message), &slide)
		if err == nil {
			receive(slide)
		}
		return err
	})
}
