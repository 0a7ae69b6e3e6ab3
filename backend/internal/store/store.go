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
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// migrations[i] takes the schema from version i to i+1. A released one never changes.
var migrations = []string{`
	CREATE TABLE runs (
		id        TEXT PRIMARY KEY,
		created   INTEGER NOT NULL,          -- Unix nanoseconds
		host      TEXT NOT NULL,             -- of the owner
		heartbeat INTEGER NOT NULL,          -- the owner's last write, in Unix nanoseconds
		ended     INTEGER NOT NULL DEFAULT 0,
		cancel    INTEGER NOT NULL DEFAULT 0,
		seq       INTEGER NOT NULL DEFAULT 0,
		summary   TEXT NOT NULL
	) STRICT;
	CREATE INDEX runs_by_age ON runs (created);
	CREATE INDEX runs_under_way ON runs (created) WHERE NOT ended;
	CREATE TABLE events (
		run  TEXT NOT NULL,
		seq  INTEGER NOT NULL,
		slot TEXT,          -- an event replaces the one that has its slot
		body TEXT NOT NULL,
		PRIMARY KEY (run, seq),
		UNIQUE (run, slot)
	) STRICT;
	CREATE TABLE settings (
		key   TEXT PRIMARY KEY,
		value TEXT NOT NULL
	) STRICT;
`, `
	CREATE TABLE imports (
		run      TEXT PRIMARY KEY,
		digest   BLOB NOT NULL,    -- SHA-256 of the file's text
		uploaded INTEGER NOT NULL,
		position INTEGER NOT NULL, -- of the run in the file
		UNIQUE (digest, uploaded, position)
	) STRICT;
	CREATE TABLE originals (
		digest  BLOB PRIMARY KEY,
		gzipped BLOB NOT NULL
	) STRICT;
	CREATE TABLE tokens (
		token   TEXT PRIMARY KEY,
		scope   TEXT NOT NULL,
		name    TEXT NOT NULL,
		created INTEGER NOT NULL   -- Unix nanoseconds
	) STRICT;
`, `
	-- These tables follow from the runs' summaries. They are narrow, so that a search of all runs is quick.
	CREATE TABLE listing (
		n       INTEGER PRIMARY KEY,
		run     TEXT NOT NULL UNIQUE,
		added   INTEGER NOT NULL, -- Unix nanoseconds
		date    INTEGER,          -- of the measurement, in Unix milliseconds
		origin  TEXT NOT NULL,
		host    TEXT NOT NULL,
		suite   TEXT NOT NULL,
		status  TEXT NOT NULL,
		verdict TEXT NOT NULL,
		ranks   INTEGER NOT NULL,
		title   TEXT NOT NULL,
		words   TEXT NOT NULL     -- all that a search looks at, with its case folded
	) STRICT;
	CREATE INDEX listing_by_age ON listing (added);
	CREATE INDEX listing_by_host ON listing (host, origin);
	CREATE INDEX listing_by_suite ON listing (suite, origin);
	CREATE TABLE tags (
		n      INTEGER NOT NULL,
		tag    TEXT NOT NULL,
		origin TEXT NOT NULL,
		PRIMARY KEY (n, tag)
	) STRICT, WITHOUT ROWID;
	CREATE INDEX tags_by_name ON tags (tag, origin);
	-- A measure is one way in which runs declare a headline figure. An upload may declare any.
	CREATE TABLE measures (
		id     INTEGER PRIMARY KEY,
		key    TEXT NOT NULL,
		label  TEXT NOT NULL,
		unit   TEXT NOT NULL,
		better TEXT NOT NULL,
		origin TEXT NOT NULL,
		runs   INTEGER NOT NULL,
		UNIQUE (key, label, unit, better, origin)
	) STRICT;
	CREATE TABLE scores (
		measure  INTEGER NOT NULL,
		host     TEXT NOT NULL,
		n        INTEGER NOT NULL,
		value    REAL NOT NULL,
		per_core REAL,
		low      REAL NOT NULL, -- of the repeats, or 0
		high     REAL NOT NULL,
		caveats  TEXT NOT NULL,
		work     TEXT NOT NULL,
		PRIMARY KEY (measure, host, n)
	) STRICT, WITHOUT ROWID;
	CREATE INDEX scores_by_run ON scores (n);
	CREATE TRIGGER run_deleted AFTER DELETE ON runs BEGIN
		DELETE FROM listing WHERE run = old.id;
	END;
	CREATE TRIGGER unlisted AFTER DELETE ON listing BEGIN
		DELETE FROM tags WHERE n = old.n;
		DELETE FROM scores WHERE n = old.n;
	END;
	CREATE TRIGGER score_deleted AFTER DELETE ON scores BEGIN
		UPDATE measures SET runs = runs - 1 WHERE id = old.measure;
		DELETE FROM measures WHERE id = old.measure AND runs = 0;
	END;
`, `
	CREATE TABLE baselines (
		name  TEXT PRIMARY KEY,
		run   TEXT NOT NULL,
		saved INTEGER NOT NULL -- Unix nanoseconds
	) STRICT;
`, tracesSchema}

// listedSince is the first version of the schema whose summaries and listing hold what they do now.
const listedSince = 3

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
	} else if isFull(err) {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)"}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(1) // goroutines then queue in order, in place of retrying on a busy file
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s *Store) migrate(ctx context.Context) error {
	var version int
	if err := s.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		// Another process may have got here first.
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version > len(migrations) {
			return fmt.Errorf("it has format %d and this flopdeck reads up to %d; use a newer flopdeck", version, len(migrations))
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", strings.Join(migrations[version:], ";"), len(migrations)))
		if err == nil && version < listedSince {
			err = listAll(ctx, tx)
		}
		return err
	})
}

func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// unguessable returns 130 random bits as 26 letters and digits.
func unguessable() string { return strings.ToLower(rand.Text()) }
