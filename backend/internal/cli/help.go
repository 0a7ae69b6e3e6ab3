package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

// The limits on the width of help, which is otherwise the terminal's.
const narrowestHelp, widestHelp = 60, 110

// flagGroups orders the many flags of the commands that start ranks. A flag that is not named here comes first.
var flagGroups = []struct{ title, names string }{
	{"Work", "preset repeat like"},
	{"Ranks", "np threads cpus kernel transport link"},
	{"Report", "format anonymous profile trace trace-events watts"},
	{"Acceptance", "expect baseline tolerance duration junit"},
	{"Several hosts", "hosts hostfile exclude iface binary join-timeout rendezvous"},
	{"An existing NATS cluster", "nats nats-creds nats-ca nats-cert nats-key"},
}

// addGroup adds commands that help lists under one title.
func addGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	parent.AddCommand(commands...)
}

// menu makes a command that only leads to others. Without its own RunE, cobra would answer any word with help and status 0.
func menu(cmd *cobra.Command, choices ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = unknownCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(choices...)
	return cmd
}

func offerHelp(root *cobra.Command) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) {
		cmd, err := helpTopic(cmd, cmd.Flags().Args())
		if err != nil {
			return // execute reports it
		}
		page := helpPage{width: widestHelp}
		if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
			page.width = min(max(columns-1, narrowestHelp), widestHelp)
		}
		page.describe(cmd)
		_, _ = fmt.Fprint(cmd.OutOrStdout(), page.String())
	})
	root.InitDefaultHelpCmd()
	help := subcommand(root, "help")
	help.Use, help.Short, help.Long = "help [COMMAND...]", "Explain a command", ""
	help.Args = func(_ *cobra.Command, words []string) error {
		_, err := helpTopic(root, words)
		return err
	}
}

// helpTopic returns the command below another that some words ask about.
func helpTopic(from *cobra.Command, words []string) (*cobra.Command, error) {
	topic, rest, _ := from.Find(words)
	if len(rest) > 0 && topic.HasSubCommands() {
		return nil, topic.ValidateArgs(rest)
	}
	return topic, nil
}

// execute runs the command that the arguments name. Cobra would answer --help with status 0 even behind a word that is no command.
func execute(ctx context.Context, root *cobra.Command) (*cobra.Command, error) {
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil && cmd.HasSubCommands() {
		_, err = helpTopic(cmd, cmd.Flags().Args())
	}
	return cmd, err
}

// subcommand returns the one with a name, or nil.
func subcommand(parent *cobra.Command, name string) *cobra.Command {
	for _, cmd := range parent.Commands() {
		if cmd.Name() == name {
			return cmd
		}
	}
	return nil
}

// helpPage is the help of one command. Cobra's own has no groups of flags, and does not break long lines.
type helpPage struct {
	strings.Builder
	width int
}

type helpEntry struct{ name, about string }

func (p *helpPage) describe(cmd *cobra.Command) {
	for line := range strings.SplitSeq(cmp.Or(strings.TrimSpace(cmd.Long), strings.TrimSuffix(cmd.Short, ".")+"."), "\n") {
		if strings.HasPrefix(line, "\t") { // a command to be copied
			p.WriteString(line + "\n")
		} else {
			p.flow("", line)
		}
	}
	flagsLast := " [flags]"
	if strings.Contains(cmd.Use, flagsLast) {
		flagsLast = ""
	}
	fmt.Fprintf(p, "\nUsage:\n  %s\n", usageLine(cmd)+flagsLast)
	if cmd.Example != "" {
		fmt.Fprintf(p, "\nExamples:\n%s\n", cmd.Example)
	}
	p.commands(cmd)
	p.flags(cmd)
	if cmd.HasAvailableSubCommands() {
		p.WriteString("\n")
		p.flow("", fmt.Sprintf("\"%s NAME --help\" explains each.", cmd.CommandPath()))
	}
}

// usageLine returns a command with its arguments.
func usageLine(cmd *cobra.Command) string {
	arguments := strings.TrimPrefix(cmd.Use, cmd.Name())
	if arguments == "" && cmd.HasSubCommands() {
		arguments = " COMMAND"
	}
	return cmd.CommandPath() + arguments
}

func (p *helpPage) commands(parent *cobra.Command) {
	groups := map[string][]helpEntry{}
	for _, cmd := range parent.Commands() {
		if !cmd.Hidden {
			groups[cmd.GroupID] = append(groups[cmd.GroupID], helpEntry{fmt.Sprintf("%-*s", cmd.NamePadding(), cmd.Name()), cmd.Short})
		}
	}
	rest := "Commands"
	for _, group := range parent.Groups() {
		p.list(group.Title, groups[group.ID])
		rest = "Other commands"
	}
	p.list(rest, groups[""])
}

func (p *helpPage) flags(cmd *cobra.Command) {
	own := flagsOf(cmd)
	var grouped [][]*pflag.Flag
	for _, group := range flagGroups {
		var members []*pflag.Flag
		for name := range strings.FieldsSeq(group.names) {
			if i := slices.IndexFunc(own, func(f *pflag.Flag) bool { return f.Name == name && !isOption(f) }); i >= 0 && reachesHosts(cmd) {
				members, own = append(members, own[i]), slices.Delete(own, i, i+1)
			}
		}
		grouped = append(grouped, members)
	}
	p.list("Flags", flagEntries(own))
	var common []helpEntry
	for i, members := range grouped {
		if cmd.GroupID != suitesGroup {
			p.list(flagGroups[i].title, flagEntries(members))
		} else if members != nil { // or they would push the suite's own flags off the screen
			var names []string
			for _, f := range members {
				names = append(names, "--"+f.Name)
			}
			common = append(common, helpEntry{flagGroups[i].title, strings.Join(names, " ")})
		}
	}
	if common != nil {
		p.list(fmt.Sprintf("Flags of every suite, which \"%s --help\" explains", cmd.Parent().CommandPath()), common)
	}
}

// flagsOf returns the flags that a user is told of: a command's own, and then those that it inherits.
func flagsOf(cmd *cobra.Command) (all []*pflag.Flag) {
	for _, set := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		set.VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && f.Name != "help" {
				all = append(all, f)
			}
		})
	}
	return all
}

func flagEntries(flags []*pflag.Flag) (entries []helpEntry) {
	for _, f := range flags {
		value, about := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			about += " (default " + f.DefValue + ")"
		}
		entries = append(entries, helpEntry{strings.TrimSpace("--" + f.Name + " " + value), about})
	}
	return entries
}

func (p *helpPage) list(title string, entries []helpEntry) {
	if len(entries) == 0 {
		return
	}
	column := len(slices.MaxFunc(entries, func(a, b helpEntry) int { return len(a.name) - len(b.name) }).name)
	fmt.Fprintf(p, "\n%s:\n", title)
	for _, e := range entries {
		p.flow(fmt.Sprintf("  %-*s  ", column, e.name), e.about)
	}
}

// flow writes a text after a lead, and indents its further lines as far.
func (p *helpPage) flow(lead, text string) {
	line := lead
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case utf8.RuneCountInString(line+word) >= p.width:
			p.WriteString(line + "\n")
			line = strings.Repeat(" ", len(lead))
		default:
			line += " "
		}
		line += word
	}
	p.WriteString(line + "\n")
}
