package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

// choicesMark annotates a flag with the values that completion offers for it.
const choicesMark = "choices"

// mostOfferedRuns is how far back completion looks.
const mostOfferedRuns = 200

// shellSigns finds what a shell might act on. Titles and hosts come with strangers' uploads too.
var shellSigns = regexp.MustCompile(`[^\pL\pN.,:-]+`)

func offer(flags *pflag.FlagSet, name string, choices ...string) {
	_ = flags.SetAnnotation(name, choicesMark, choices) // the flag has just been added
}

func (a *app) offerCompletion(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.InitDefaultCompletionCmd()
	cmd := menu(subcommand(root, "completion"))
	cmd.Short, cmd.Long = "Print the script that completes commands, flags and run IDs in a shell", ""
	cmd.Example = "  source <(flopdeck completion bash)"
	a.completeFlags(root)
}

// completeFlags goes by a flag's choices, or else by the word for its value in the help.
func (a *app) completeFlags(cmd *cobra.Command) {
	byValue := map[string]cobra.CompletionFunc{
		"FILE": cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		"DIR":  cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		"ID":   a.completeFrom(runChoices), "RUN": orFiles(a.completeFrom(runChoices)),
		"BASELINE": orFiles(a.completeFrom(baselineChoices)),
	}
	register := func(f *pflag.Flag) {
		value, _ := pflag.UnquoteUsage(f)
		complete := byValue[value]
		if choices := f.Annotations[choicesMark]; choices != nil {
			complete = cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
		}
		if complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // one that is inherited may have it already
		}
	}
	cmd.Flags().VisitAll(register)
	cmd.PersistentFlags().VisitAll(register)
	for _, child := range cmd.Commands() {
		a.completeFlags(child)
	}
}

// completeFrom offers what is in the store. A key press makes none where there is none.
func (a *app) completeFrom(choices func(*cobra.Command, *store.Store) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (all []cobra.Completion, _ cobra.ShellCompDirective) {
		dir, _ := a.folder()
		if _, err := os.Stat(dir); err == nil {
			_ = a.withStore(cmd.Context(), func(s *store.Store) error {
				all = slices.DeleteFunc(choices(cmd, s), func(c cobra.Completion) bool { return !strings.HasPrefix(c, typed) })
				return nil
			})
		}
		return all, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// orFiles lets the shell offer files where nothing else matches.
func orFiles(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, words []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		all, directive := complete(cmd, words, typed)
		return all, directive &^ cobra.ShellCompDirectiveNoFileComp
	}
}

// firstOnly completes a command's first argument, and no other.
func firstOnly(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, words []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(words) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, words, typed)
	}
}

func runChoices(cmd *cobra.Command, s *store.Store) (all []cobra.Completion) {
	latest, _ := s.Search(cmd.Context(), store.Query{Limit: mostOfferedRuns})
	for _, run := range latest.Runs {
		about := fmt.Sprintf("%s %s on %s %s", run.Created.Local().Format(toTheMinute), run.Suite, run.Machine(), run.Label.Title)
		all = append(all, cobra.CompletionWithDesc(run.ID, strings.TrimSpace(shellSigns.ReplaceAllString(about, " "))))
	}
	return append(all, cobra.CompletionWithDesc(lastRun, "the latest run"))
}

func baselineChoices(cmd *cobra.Command, s *store.Store) []cobra.Completion {
	saved, _ := s.Baselines(cmd.Context())
	return baselineNames(saved)
}

func tokenChoices(cmd *cobra.Command, s *store.Store) (all []cobra.Completion) {
	tokens, _ := s.Tokens(cmd.Context())
	for _, t := range tokens {
		all = append(all, cobra.CompletionWithDesc(t.Name, string(t.Scope)))
	}
	return all
}
