package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// setting returns "" for a key that was never set.
func (s *Store) setting(ctx context.Context, key string) (value string, err error) {
	if err = s.db.QueryRowContext(ctx, "SELECT value FROM settings WHERE key = ?", key).Scan(&value); errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

const putSetting = "INSERT OR REPLACE INTO settings VALUES (?, ?)"

// Token returns the owner's token, which is made once for a store.
func (s *Store) Token(ctx context.Context) (string, error) {
	if _, err := s.db.ExecContext(ctx, "INSERT OR IGNORE INTO settings VALUES ('token', ?)", unguessable()); err != nil {
		return "", err
	}
	return s.setting(ctx, "token")
}

// Enter replaces the owner's entries in a run's System Information. Later runs on that run's hosts
// start with those that describe the system, but not with the cores and the power that this run used.
func (s *Store) Enter(ctx context.Context, run *shared.Result, entries map[string]string) error {
	lasting := maps.Clone(entries)
	delete(lasting, "processors")
	delete(lasting, "threads")
	delete(lasting, "watts")
	body, err := json.Marshal(lasting)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if run.Origin == nil { // another machine may have this one's name
			if _, err := tx.ExecContext(ctx, putSetting, "entries/"+run.Machine(), string(body)); err != nil {
				return err
			}
		}
		return appendEvents(ctx, tx, run.ID, shared.Event{Time: time.Now(), Entered: entries})
	})
}

// Entries returns what the owner last entered about a host.
func (s *Store) Entries(ctx context.Context, host string) (entries map[string]string, err error) {
	body, err := s.setting(ctx, "entries/"+host)
	if body != "" {
		err = json.Unmarshal([]byte(body), &entries)
	}
	return entries, err
}

// Announce records the address of a server of this store until withdraw is called or the process ends.
// If another server on this host has done so already, that one stays.
func (s *Store) Announce(ctx context.Context, address string) (withdraw func(), err error) {
	release, err := s.claim(s.serverLock())
	if errors.Is(err, errClaimed) {
		return func() {}, nil
	} else if err != nil {
		return nil, err
	}
	if _, err := s.db.ExecContext(ctx, putSetting, "server/"+s.host, address); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// ServerAddress returns that of the server that is running on this host, or "".
func (s *Store) ServerAddress(ctx context.Context) string {
	if !s.claimed(s.serverLock()) {
		return ""
	}
	address, _ := s.setting(ctx, "server/"+s.host)
	return address
}

// Publish records the address at which other machines reach this store's server. It is "" if they cannot.
func (s *Store) Publish(ctx context.Context, address string) error {
	_, err := s.db.ExecContext(ctx, putSetting, "url", address)
	return err
}

// PublicURL returns the address for links that are to travel, without a slash at its end, or "" if there is none.
// It outlasts the server, and holds on every host of the store: a job on a compute node links to the login node.
func (s *Store) PublicURL(ctx context.Context) string {
	address, _ := s.setting(ctx, "url")
	return address
}

func (s *Store) serverLock() string { return "server-" + s.host }
