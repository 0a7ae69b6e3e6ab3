package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/push"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const longestTokenFile = 4 << 10

type pushFlags struct {
	to, tokenFile, title string
	anonymous            bool
}

func (a *app) pushCommand() *cobra.Command {
	var flags pushFlags
	cmd := &cobra.Command{
		Use: "push ID --to URL", Short: "Copy a run to another flopdeck server, and print its link there",
		Long: "Copy a run to another flopdeck server, and print its link there. That needs an upload token from the server's owner: " +
			"in --token-file, at the end of the upload link, or in FLOPDECK_TOKEN. Other users of a machine can see a command's arguments.\n\n" + idHelp,
		Example: `  flopdeck push last --to 'https://bench.example.org/upload#token=TOKEN' --anonymous
  flopdeck push k3xq --to https://bench.example.org --token-file token.txt --title "Team 4"`,
		Args: takes(1, "the upload link goes after --to"), ValidArgsFunction: firstOnly(a.completeFrom(runChoices)),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := flags.target()
			if err != nil {
				return usage(err)
			}
			return a.withRun(cmd.Context(), args[0], func(s *store.Store, id string) error { return asUsage(flags.send(cmd, s, id, target)) })
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&flags.to, "to", "", "send it to `URL`: the upload link that the server's owner handed out, or the server's address")
	cmd.Flags().StringVar(&flags.tokenFile, "token-file", "", "read the upload token, or the whole link, from `FILE`")
	cmd.Flags().StringVar(&flags.title, "title", "", "give the copy the title `TEXT` (default the run's own)")
	addAnonymous(cmd.Flags(), &flags.anonymous)
	return cmd
}

func (f pushFlags) target() (push.Target, error) {
	if f.to == "" {
		return push.Target{}, errors.New("name the server with --to, such as --to https://bench.example.org")
	}
	var token []byte
	if f.tokenFile != "" {
		file, err := os.Open(f.tokenFile)
		if err != nil {
			return push.Target{}, fmt.Errorf("--token-file: %w", err)
		}
		defer file.Close()
		if token, err = io.ReadAll(io.LimitReader(file, longestTokenFile)); err != nil {
			return push.Target{}, fmt.Errorf("--token-file: %w", err)
		} else if len(token) == 0 {
			return push.Target{}, fmt.Errorf("the token file %s is empty", f.tokenFile)
		}
	}
	return push.NewTarget(f.to, string(token), os.Getenv("FLOPDECK_TOKEN"))
}

func (f pushFlags) send(cmd *cobra.Command, s *store.Store, id string, to push.Target) error {
	run, err := s.Whole(cmd.Context(), id)
	if err != nil {
		return err
	}
	run = withoutNames(run, f.anonymous)
	if cmd.Flags().Changed("title") { // after the names have gone: this one is meant to be seen
		run.Label.Title = f.title
	}
	if run.Label, err = run.Label.Tidy(); err != nil {
		return usage(err)
	}
	trace, err := s.PackedTrace(cmd.Context(), id)
	if err != nil && !errors.Is(err, store.ErrNoTrace) {
		return err
	}
	if len(trace) > push.MostTrace {
		sayf("Note: The copy has no trace, as that has %s and a push carries up to %s.", shared.Bytes(len(trace)), shared.Bytes(push.MostTrace))
		trace = nil
	}
	link, err := push.Send(cmd.Context(), to, run, trace)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
	return err
}
