package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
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
`, `
	CREATE TABLE traces (
		run     TEXT PRIMARY KEY,
		gzipped BLOB NOT NULL
	) STRICT;
	CREATE TRIGGER trace_deleted AFTER DELETE ON runs BEGIN
		DELETE FROM traces WHERE run = old.id;
	END;
`}

// listedSince is the first version of the schema whose summaries and listing hold what they do now.
const listedSince = 3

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
