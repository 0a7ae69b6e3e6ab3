package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"syscall"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// isFull reports whether a write may have failed for lack of room. SQLite takes a spent quota for an I/O error.
func isFull(err error) bool {
	if e, is := errors.AsType[*sqlite.Error](err); is {
		return slices.Contains([]int{codes.SQLITE_FULL, codes.SQLITE_IOERR_WRITE, codes.SQLITE_IOERR_FSYNC}, e.Code())
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// OpenToRun is [Open] for a run whose report goes to a terminal, and which a full disk must therefore not stop.
// If there is no room, [Store.Create] gives a run that is not stored.
func OpenToRun(ctx context.Context, dir string) (*Store, error) {
	s, err := Open(ctx, dir)
	if isFull(err) {
		s = &Store{dir: dir, full: err} // it stands in for the one that could not be made, and stays empty
		if s.db, err = sql.Open("sqlite", ":memory:"); err == nil {
			s.db.SetMaxOpenConns(1) // each connection would have a database of its own
			err = s.migrate(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	s.lenient = true
	return s, nil
}
