package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

const (
	// lastRun stands for the ID of the run that was added last.
	lastRun = "last"
	// shortestID is the fewest characters that may stand for an ID. Fewer could be a slip, and delete the wrong run.
	shortestID = 4
	idHelp     = "An ID may be cut short, down to 4 characters. The run's link serves too, and \"" + lastRun + "\" is the latest run."
)

// folder returns that of the store.
func (a *app) folder() (string, error) {
	if dir := cmp.Or(a.data, os.Getenv("FLOPDECK_DATA")); dir != "" {
		return dir, nil
	}
	return store.DefaultDir()
}

// withStore opens the store for the time of a command.
func (a *app) withStore(ctx context.Context, use func(*store.Store) error) error {
	return a.withOpened(ctx, store.Open, use)
}

func (a *app) withOpened(ctx context.Context, open func(context.Context, string) (*store.Store, error), use func(*store.Store) error) error {
	dir, err := a.folder()
	if err != nil {
		return usage(err)
	}
	s, err := open(ctx, dir)
	if err != nil {
		return fmt.Errorf("%w\n--data DIR or FLOPDECK_DATA names another folder for the runs", err)
	}
	defer s.Close()
	return use(s)
}

// withRun is [app.withStore] for a command about one run, which the user has named as [idHelp] says.
func (a *app) withRun(ctx context.Context, name string, use func(s *store.Store, id string) error) error {
	return a.withStore(ctx, func(s *store.Store) error {
		id, err := wholeID(ctx, s, name)
		if err != nil {
			return err
		}
		return use(s, id)
	})
}

// wholeID returns the ID that a name stands for. One that stands for none comes back as it is, for the store to refuse.
func wholeID(ctx context.Context, s *store.Store, name string) (string, error) {
	if id, whole := compare.RunID(name); whole {
		return id, nil
	}
	if name == lastRun {
		latest, err := s.Search(ctx, store.Query{Limit: 1})
		if err != nil || len(latest.Runs) == 0 {
			return "", cmp.Or(err, usage(errors.New("there is no last run, as this store has none; flopdeck run makes one")))
		}
		return latest.Runs[0].ID, nil
	}
	if len(name) < shortestID || len(strings.Fields(name)) != 1 {
		return name, nil
	}
	found, err := s.Search(ctx, store.Query{Search: name})
	if err != nil {
		return "", asUsage(err)
	}
	var ids []string
	for _, run := range found.Runs {
		if strings.HasPrefix(run.ID, name) {
			ids = append(ids, run.ID)
		}
	}
	switch len(ids) {
	case 0:
		return name, nil
	case 1:
		return ids[0], nil
	}
	return "", usage(fmt.Errorf("%q is the start of %s: %s", name, shared.Count(len(ids), "ID"), strings.Join(ids, ", ")))
}

func wholeIDs(ctx context.Context, s *store.Store, names []string) (ids []string, err error) {
	ids = make([]string, len(names))
	for i, name := range names {
		if ids[i], err = wholeID(ctx, s, name); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
