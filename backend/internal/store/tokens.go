package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Issue makes a token. Without a name, it gets its scope and a number for one.
func (s *Store) Issue(ctx context.Context, scope shared.Scope, name string) (shared.Token, error) {
	if !slices.Contains([]shared.Scope{shared.JoinScope, shared.UploadScope, shared.BoardScope}, scope) {
		return shared.Token{}, refusal{fs.ErrInvalid, fmt.Sprintf("the scope must be join, upload or board, not %q", scope)}
	}
	if err := checkName("token", name); err != nil && name != "" {
		return shared.Token{}, err
	}
	t := shared.Token{Name: name, Scope: scope, Created: time.Now().UTC(), Secret: unguessable()}
	err := s.write(ctx, func(tx *sql.Tx) error {
		taken, err := decodeAll[string](ctx, tx, "SELECT json_quote(name) FROM tokens")
		if err != nil {
			return err
		}
		if slices.Contains(taken, name) {
			return refusal{fs.ErrExist, fmt.Sprintf("there is a token named %q already", name)}
		}
		for n := 1; t.Name == "" || slices.Contains(taken, t.Name); n++ {
			t.Name = fmt.Sprintf("%s-%d", scope, n)
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO tokens VALUES (?, ?, ?, ?)", t.Secret, t.Scope, t.Name, t.Created.UnixNano())
		return err
	})
	return t, err
}

// Tokens returns those that were issued and not revoked, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]shared.Token, error) {
	return decodeAll[shared.Token](ctx, s.db, `
		SELECT json_object('name', name, 'scope', scope, 'token', token, 'created', strftime('%FT%TZ', created / 1000000000, 'unixepoch'))
		FROM tokens ORDER BY created, rowid`)
}

// Revoke ends the token with a name.
func (s *Store) Revoke(ctx context.Context, name string) error {
	return s.changeRow(ctx, "DELETE FROM tokens WHERE name = ?", name, refusal{fs.ErrNotExist, fmt.Sprintf("there is no token named %q", name)})
}

// Scope returns what a token allows, or "" if it was never issued or has been revoked.
func (s *Store) Scope(ctx context.Context, secret string) (scope shared.Scope, err error) {
	if err = s.db.QueryRowContext(ctx, "SELECT scope FROM tokens WHERE token = ?", secret).Scan(&scope); errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return scope, err
}
