package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/push"
	"github.com/flopdeck/flopdeck/backend/internal/store"
)

func (a *app) accessCommands() []*cobra.Command {
	return []*cobra.Command{a.labelCommand(), a.deleteCommand(), a.pushCommand(), a.tokenCommand(), agentCommand()}
}

// asUsage gives the status of bad input to an error that the arguments have caused, and leaves any other as it is.
func asUsage(err error) error {
	if _, unknown := errors.AsType[store.NotFoundError](err); unknown {
		return usage(fmt.Errorf("%w; flopdeck list shows the runs in this store", err))
	}
	_, refused := errors.AsType[push.RefusedError](err)
	for _, kind := range []error{fs.ErrNotExist, fs.ErrExist, fs.ErrInvalid, store.ErrUnderWay} {
		refused = refused || errors.Is(err, kind)
	}
	if refused {
		return usage(err)
	}
	return err
}
