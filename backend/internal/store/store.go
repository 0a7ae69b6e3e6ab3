// Package store keeps runs in SQLite, as the events that they consist of.
//
// Several processes share one store: the owner of a run appends to it, and servers follow it by
// sequence number. It uses the rollback journal, because WAL does not work on NFS.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Store is a folder with a database and the locks of the processes that use it.
type Store struct {
	db   *sql.DB
	dir  string
	host string
	// lenient is set by [OpenToRun], and full if that found no room for the database.
	lenient bool
	full    error
}

// DefaultDir returns the store's folder when the user names none.
func DefaultDir() (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "flopdeck"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a folder with --data", err)
	}
	return filepath.Join(home, ".local", "share", "flopdeck"), nil
}

// Open opens the store in a folder, and creates it if need be.
func Open(ctx context.Context, dir string) (*Store, error) {
	s, err := open(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("opening the store in %s: %w", dir, err)
	}
	return s, nil
}

func open(ctx context.Context, dir string) (s *Store, err error) {
	s = &Store{}
	if s.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if s.host, err = os.Hostname(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	// The database holds the owner's token, so it must not be readable even in a folder that is.
	path := filepath.Join(s.dir, "flopdeck.db")
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)"}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(1) // goroutines then queue in order, in place of retrying on a busy file
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(s.db.Close(), explainClosed(path, err))
	}
	return s, nil
}

// explainClosed asks the system why SQLite cannot open a file, which SQLite does not say.
// Asking beforehand would be wrong: closing a file drops every lock that the process has on it.
func explainClosed(path string, err error) error {
	if e, is := errors.AsType[*sqlite.Error](err); is && e.Code() == codes.SQLITE_CANTOPEN {
		file, cause := os.Open(path)
		if cause != nil {
			return cause
		}
		_ = file.Close()
	}
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// unguessable returns 130 random bits as 26 letters and digits.
func unguessable() string { return strings.ToLower(rand.Text()) }
