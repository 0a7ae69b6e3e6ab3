package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "token", Short: "Issue, list and revoke the links that let machines join, or others upload runs or see those", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }, // or cobra would take any word for a command
	}
	cmd.AddCommand(a.issueCommand(), a.tokenListCommand(), a.revokeCommand())
	return cmd
}

// linkAddress returns where the links of tokens point.
func linkAddress(ctx context.Context, s *store.Store) string {
	return cmp.Or(s.PublicURL(ctx), s.ServerAddress(ctx), "http://"+defaultListen)
}

var tokenUses = map[shared.Scope]string{
	shared.JoinScope:   "can make a machine an agent of this store's server, and do nothing else. Paste the command on each machine.",
	shared.UploadScope: "can add runs to this store, and do nothing else: flopdeck push ID --to 'LINK'",
	shared.BoardScope:  "can list and compare the uploaded runs in a browser, and sees no others.",
}

func (a *app) issueCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "issue upload|board|join", Short: "Issue a token, and print the link that carries it", Args: cobra.ExactArgs(1),
		Long: "Issue a token, and print the link that carries it.\nAn upload link lets its holder push runs to this store's server. A board link shows the runs that were pushed.\n" +
			"A join link makes a machine an agent; it is printed within the command to paste there.",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return a.withStore(ctx, func(s *store.Store) error {
				token, err := s.Issue(ctx, shared.Scope(args[0]), strings.TrimSpace(name))
				if err != nil {
					return asUsage(err)
				}
				address := linkAddress(ctx, s)
				token = token.At(address)
				line := token.Link
				if token.Scope == shared.JoinScope {
					line = token.JoinCommand()
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), line)
				fmt.Fprintf(os.Stderr, "Issued %q. Whoever has this link %s\n", token.Name, tokenUses[token.Scope])
				if server.Local(address) {
					fmt.Fprintln(os.Stderr, `The link works only on this machine. Once "flopdeck serve --listen :8080" runs, "flopdeck token list" gives it for others.`)
				}
				return err
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "by which to list and revoke it (default its scope and a number)")
	return cmd
}

func (a *app) tokenListCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use: "list", Short: "List the tokens with their links", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "json" {
				return usage(fmt.Errorf("the format must be text or json, not %q", format))
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				tokens, err := s.Tokens(cmd.Context())
				if err != nil {
					return err
				}
				address := linkAddress(cmd.Context(), s)
				for i, t := range tokens {
					tokens[i] = t.At(address)
				}
				if format == "json" {
					return json.NewEncoder(cmd.OutOrStdout()).Encode(tokens)
				}
				return writeTokens(cmd.OutOrStdout(), tokens)
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "of the list: text, json")
	return cmd
}

func writeTokens(w io.Writer, tokens []shared.Token) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "name\tscope\tissued\tlink") // Flush reports any error
	for _, t := range tokens {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.Name, t.Scope, t.Created.Local().Format("2006-01-02 15:04"), t.Link)
	}
	return table.Flush()
}

func (a *app) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME...", Short: "End tokens at once, which drops their agents; the runs that were uploaded with them stay", Args: cobra.MinimumNArgs(1),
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
