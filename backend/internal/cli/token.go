package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) tokenCommand() *cobra.Command {
	return menu(&cobra.Command{
		Use: "token", Short: "Hand out links for uploading runs, seeing those, or joining as an agent",
		Example: "  flopdeck token issue upload --name autumn\n  flopdeck token issue board\n  flopdeck token revoke autumn",
	}, a.issueCommand(), a.tokenListCommand(), a.revokeCommand())
}

var tokenUses = map[shared.Scope]string{
	shared.JoinScope:   "can make a machine an agent of this store's server, and do nothing else. Paste the command on each machine.",
	shared.UploadScope: "can add runs to this store, and do nothing else: flopdeck push ID --to 'LINK'",
	shared.BoardScope:  "can list and compare the uploaded runs in a browser, and sees no others.",
}

func (a *app) issueCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "issue upload|board|join", Short: "Issue a token, and print the link that carries it",
		Args: takes(1, "a name goes after --name"), ValidArgs: []string{string(shared.UploadScope), string(shared.BoardScope), string(shared.JoinScope)},
		Long: "Issue a token, and print the link that carries it. An upload link lets its holder push runs to this store's server. A board link shows the runs that were pushed. " +
			"A join link makes a machine an agent; it is printed within the command to paste there.",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return a.withStore(ctx, func(s *store.Store) error {
				token, err := s.Issue(ctx, shared.Scope(args[0]), strings.TrimSpace(name))
				if err != nil {
					return asUsage(err)
				}
				address := tokenAddress(ctx, s)
				token = token.At(address)
				line := token.Link
				if token.Scope == shared.JoinScope {
					line = token.JoinCommand()
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), line)
				sayf("Issued %q. Whoever has this link %s", token.Name, tokenUses[token.Scope])
				if server.Local(address) {
					say(`The link works only on this machine. Once "flopdeck serve --listen :8080" runs, "flopdeck token list" gives it for others.`)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "list and revoke it as `NAME` (default its scope and a number)")
	return cmd
}

func (a *app) tokenListCommand() *cobra.Command {
	var format formatFlag
	cmd := &cobra.Command{
		Use: "list", Short: "List the tokens with their links", Args: takes(0, ""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := format.check(); err != nil {
				return err
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				tokens, err := s.Tokens(cmd.Context())
				if err != nil {
					return err
				}
				address := tokenAddress(cmd.Context(), s)
				for i, t := range tokens {
					tokens[i] = t.At(address)
				}
				if len(tokens) == 0 {
					defer say("There are no tokens yet; flopdeck token issue makes one.")
				}
				return writeRows(cmd.OutOrStdout(), format, tokens, "name\tscope\tissued\tlink", func(t shared.Token) string {
					return fmt.Sprintf("%s\t%s\t%s\t%s", t.Name, t.Scope, t.Created.Local().Format(toTheMinute), t.Link)
				})
			})
		},
	}
	format.add(cmd.Flags(), "text", "json")
	return cmd
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME...", Short: "End tokens at once, which drops their agents; the runs that were uploaded with them stay",
		Args: atLeast(1), ValidArgsFunction: a.completeFrom(tokenChoices),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				var errs []error
				for _, name := range names {
					errs = append(errs, s.Revoke(cmd.Context(), name))
				}
				return asUsage(errors.Join(errs...))
			})
		},
	}
}
