package store

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"unicode/utf8"
)

// ErrUnderWay refuses what can be done only to a run that has ended.
var ErrUnderWay = errors.New("the run is under way")

// refusal is a request that the store will not meet. It matches its kind, and reads as its reason.
type refusal struct {
	kind   error
	reason string
}

func (r refusal) Error() string { return r.reason }
func (r refusal) Unwrap() error { return r.kind }

// NotFoundError says that a run is not in the store. It matches [fs.ErrNotExist].
type NotFoundError struct{ ID string }

func (e NotFoundError) Error() string { return fmt.Sprintf("there is no run %q", e.ID) }

// Is makes the error match [fs.ErrNotExist].
func (NotFoundError) Is(target error) bool { return target == fs.ErrNotExist }

// validName fits a path's segment, a command line and a table.
var validName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._-]*$`)

// checkName refuses a name that a token or a baseline cannot have.
func checkName(of, name string) error {
	if !validName.MatchString(name) || utf8.RuneCountInString(name) > 60 {
		return refusal{fs.ErrInvalid, "a " + of + "'s name has up to 60 letters, digits, spaces, dots, dashes and underscores, and begins with a letter or a digit"}
	}
	return nil
}
