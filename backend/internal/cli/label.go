package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) labelCommand() *cobra.Command {
	var (
		typed  shared.Label
		untags []string
	)
	cmd := &cobra.Command{
		Use: "label ID", Short: "Give a run a title, tags and a note",
		Long:    "Give a run a title, tags and a note, and print them. What no flag names stays as it is. Everybody with the run's link sees all three.\n\n" + idHelp,
		Example: `  flopdeck label last --title "After the BIOS update" --tag lab,zen5 --note "SMT was off."`,
		Args:    takes(1, "a title goes after --title, in quotes"), ValidArgsFunction: firstOnly(a.completeFrom(runChoices)),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&typed.Title, "title", "", "set the title to `TEXT`, one line of up to 200 characters; \"\" removes it")
	flags.StringArrayVar(&typed.Tags, "tag", nil, "add `TAGS`, with commas between: up to 20, of 40 characters each")
	flags.StringArrayVar(&untags, "untag", nil, "remove `TAGS`, with commas between")
	flags.StringVar(&typed.Note, "note", "", "set the note to `TEXT` of up to 10,000 characters; \"\" removes it")
	change := func(l *shared.Label) {
		if flags.Changed("title") {
			l.Title = typed.Title
		}
		if flags.Changed("note") {
			l.Note = typed.Note
		}
		for unwanted := range strings.SplitSeq(strings.Join(untags, ","), ",") {
			l.Tags = slices.DeleteFunc(l.Tags, func(tag string) bool { return tag == strings.TrimSpace(unwanted) })
		}
		l.Tags = append(l.Tags, typed.Tags...)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withRun(cmd.Context(), args[0], func(s *store.Store, id string) error {
			label, err := s.Relabel(cmd.Context(), id, change)
			if err != nil {
				return asUsage(err)
			}
			return writeLabel(cmd.OutOrStdout(), label)
		})
	}
	return cmd
}

func writeLabel(w io.Writer, l shared.Label) error {
	note := strings.Split(l.Note, "\n")
	for i := range note {
		note[i] = shared.Printable(note[i])
	}
	_, err := fmt.Fprintf(w, "Title: %s\nTags:  %s\nNote:  %s\n",
		shared.Printable(l.Title), shared.Printable(strings.Join(l.Tags, ", ")), strings.Join(note, "\n       "))
	return err
}
