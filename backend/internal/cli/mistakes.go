package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// otherWords holds what people who come from other tools call a command, a suite or a flag.
var otherWords = map[string]string{
	"ls": "list", "rm": "delete", "remove": "delete", "export": "show", "report": "show", "diff": "compare", "upload": "push",
	"server": "serve", "dashboard": "serve", "linpack": "hpl", "xhpl": "hpl", "gups": "randomaccess", "pingpong": "imb",
	"ranks": "np", "ntasks": "np", "n": "np", "port": "listen", "nodes": "hosts", "nodelist": "hosts", "machinefile": "hostfile",
}

// nearest returns the name that a word is a slip for, or "" if none is near: a far-fetched guess misleads.
func nearest(word string, names []string) string {
	word = strings.ToLower(word)
	if name := otherWords[word]; slices.Contains(names, name) && !slices.Contains(names, word) {
		return name
	}
	letters := func(text string) string { return string(slices.Sorted(slices.Values([]byte(text)))) }
	edits := func(name string) int {
		if letters(name) == letters(word) || len(word) > 1 && strings.HasPrefix(name, word) {
			return 0
		}
		return levenshtein.ComputeDistance(word, name)
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return edits(name) > len(word)/3 })
	if len(near) == 0 {
		return ""
	}
	return slices.MinFunc(near, func(a, b string) int { return cmp.Or(edits(a)-edits(b), len(a)-len(b)) })
}

// choicesFor ends a message about a word that is not among some names.
func choicesFor(word string, names []string) string {
	if name := nearest(word, names); name != "" {
		return "the nearest is " + name
	}
	return "there are " + strings.Join(names, ", ")
}

func commandNames(parent *cobra.Command) (names []string) {
	for _, cmd := range parent.Commands() {
		if !cmd.Hidden {
			names = append(names, cmd.Name())
		}
	}
	return names
}

func unknownCommand(cmd *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	word := strings.ToLower(words[0])
	if run := subcommand(cmd, "run"); run != nil && subcommand(cmd, word) == nil {
		if suite := cmp.Or(otherWords[word], word); subcommand(run, suite) != nil {
			return fmt.Errorf("unknown command %q; a suite is started by run, as in: flopdeck run %s", words[0], suite)
		}
	}
	return fmt.Errorf("unknown command %q; %s", words[0], choicesFor(word, commandNames(cmd)))
}

func unknownSuite(cmd *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	return fmt.Errorf("there is no suite %q; %s", words[0], choicesFor(words[0], commandNames(cmd)))
}

// takes checks that a command has so many arguments. The hint says where one more may belong.
func takes(count int, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, words []string) error {
		if len(words) <= count {
			return atLeast(count)(cmd, words)
		}
		extra, _, _ := strings.Cut(words[count], "#") // a link may end in a token
		return fmt.Errorf("%q is an argument too many; %s", extra, cmp.Or(hint, "write: "+usageLine(cmd)))
	}
}

func atLeast(count int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, words []string) error {
		if len(words) < count {
			return fmt.Errorf("an argument is missing; write: %s", usageLine(cmd))
		}
		return nil
	}
}

// valueKinds says what pflag's types take, where its own errors quote Go's parsers.
var valueKinds = map[string]string{
	"int": "a whole number", "float64": "a number without a unit", "bool": "true or false",
	"duration": "a time in s, m or h, such as 30s or 1h30m",
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return cmd.ValidateArgs(words) // the flags are those of a command that was mistyped
	}
	if bad, is := errors.AsType[*pflag.InvalidValueError](err); is && valueKinds[bad.GetFlag().Value.Type()] != "" {
		return fmt.Errorf("--%s must be %s, not %q", bad.GetFlag().Name, valueKinds[bad.GetFlag().Value.Type()], bad.GetValue())
	}
	unknown, is := errors.AsType[*pflag.NotExistError](err)
	if !is {
		return err
	}
	dashes, name := "--", unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		dashes = "-"
		name, _, _ = strings.Cut(letters, "=")
	}
	return fmt.Errorf("unknown flag: %s%s%s", dashes, name, flagHint(cmd, name))
}

// flagHint returns the end of a message about a flag that a command lacks.
func flagHint(cmd *cobra.Command, name string) string {
	var names []string
	for _, f := range flagsOf(cmd) {
		names = append(names, f.Name)
	}
	switch meant := nearest(name, names); {
	case meant != "":
		return "; the nearest is --" + meant
	case slices.Contains([]string{"o", "out", "output"}, name) && slices.Contains(names, "format"):
		return "; the report goes to standard output, so add > FILE"
	}
	if owners := ownersOf(name, cmd.Root()); owners != nil {
		return "; it goes with " + strings.Join(owners, ", ")
	}
	return ""
}

// ownersOf returns the commands below a parent that have a flag of their own with a name.
func ownersOf(name string, parent *cobra.Command) (owners []string) {
	for _, cmd := range parent.Commands() {
		if f := cmd.LocalFlags().Lookup(name); f != nil && !f.Hidden {
			owners = append(owners, strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" "))
		} else if !isSweep(cmd) { // its suites are those of run
			owners = append(owners, ownersOf(name, cmd)...)
		}
	}
	return owners
}
