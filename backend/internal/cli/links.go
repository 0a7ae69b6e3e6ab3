package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

// linkTo says how to see a page of the dashboard in the browser.
func (a *app) linkTo(ctx context.Context, s *store.Store, path string) string {
	if address := s.ServerAddress(ctx); address != "" {
		return "See it at " + address + path
	}
	if address := s.PublicURL(ctx); address != "" {
		return "While its server runs, see it at " + address + path
	}
	serve := "flopdeck serve"
	if a.data != "" {
		serve += " --data " + a.data
	}
	return fmt.Sprintf("To see it, start \"%s\" and open http://%s%s", serve, defaultListen, path)
}

// submitted is a run or a sweep that is about to start.
type submitted interface {
	ID() string
	Unstored() error
}

func (a *app) linkToRun(ctx context.Context, s *store.Store, run submitted) string {
	if err := run.Unstored(); err != nil {
		return fmt.Sprintf("Keep its report: the store has no room for it (%v).", err)
	}
	return a.linkTo(ctx, s, "/runs/"+run.ID())
}

// tokenAddress returns where the links of tokens point.
func tokenAddress(ctx context.Context, s *store.Store) string {
	return cmp.Or(s.PublicURL(ctx), s.ServerAddress(ctx), "http://"+defaultListen)
}
