package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

const suitesGroup = "Suites"

// withSuites gives a command the flags of a run, and a command for each suite. It has the formats of a live run, but for some.
func (a *app) withSuites(cmd *cobra.Command, butFormats ...string) *cobra.Command {
	flags, catalog := &runFlags{}, ranks.Catalog(ranks.Capacity{})
	flags.addForRanks(cmd.PersistentFlags(), catalog, reportFormats(append(butFormats, report.Original)...))
	flags.addForSuites(cmd.PersistentFlags(), catalog)
	cmd.Args, cmd.RunE = withoutSuite, func(cmd *cobra.Command, _ []string) error { return a.run(cmd, *flags, "") }
	var suites []*cobra.Command
	for _, suite := range catalog.Suites {
		suites = append(suites, a.suiteCommand(suite, flags))
		// With --like or --baseline, the run that is repeated names the suite, so the flags of any may follow.
		for _, o := range suite.Options {
			if cmd.Flag(o.Name) == nil {
				addOption(cmd.Flags(), o).Hidden = true
			}
		}
	}
	addGroup(cmd, suitesGroup, suites...)
	return cmd
}

// suiteCommand makes a flag of each of the suite's options.
func (a *app) suiteCommand(suite shared.Suite, flags *runFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: suite.Name, Short: suite.About, Long: suite.About, Args: afterSuite,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd, *flags, suite.Name) },
	}
	for _, o := range suite.Options {
		addOption(cmd.Flags(), o)
	}
	if suite.InputFile != "" {
		cmd.Flags().StringVar(&flags.input, "input", "", "read a `FILE` in the format of "+suite.InputFile+", in place of a preset")
	}
	if suite.Compares {
		cmd.Long += " It compares several transports in one run, as with --transport shm,tcp."
	}
	if suite.HasDefaults {
		cmd.Long += " Without --preset, the original's defaults apply."
	}
	switch suite.Name {
	case "hpl":
		offerHPLDat(cmd)
	case "imb":
		acceptIMBArguments(cmd, suite)
	}
	return cmd
}

// withoutSuite checks a command line that names no suite that there is.
func withoutSuite(cmd *cobra.Command, words []string) error {
	err, flags := unknownSuite(cmd, words), cmd.Flags()
	if err != nil || flags.Changed("like") || flags.Changed("baseline") || isSweep(cmd) {
		return err
	}
	flags.Visit(func(f *pflag.Flag) {
		if isOption(f) && subcommand(cmd, shared.AllSuites).Flags().Lookup(f.Name) == nil {
			err = fmt.Errorf("--%s needs its suite; it goes with %s", f.Name, strings.Join(ownersOf(f.Name, cmd), ", "))
		}
	})
	return err
}

// afterSuite refuses a word after a suite's name, and guesses what it was meant for.
func afterSuite(cmd *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	hint := "flags start with two dashes, and " + hostsHint
	if _, err := os.Stat(words[0]); err == nil && cmd.Flag("input") != nil {
		hint = "a file goes after --input"
	} else if cmd.GroupID == suitesGroup && subcommand(cmd.Parent(), words[0]) != nil {
		hint = "name one suite, or none to run all"
	}
	return takes(0, hint)(cmd, words)
}

// optionMark annotates the flags that are options of a suite.
const optionMark = "option"

func isOption(f *pflag.Flag) bool {
	_, marked := f.Annotations[optionMark]
	return marked
}

// optionValue is a suite's setting as typed. The suite reads it.
type optionValue struct{ text string }

func (v *optionValue) String() string { return v.text }
func (*optionValue) Type() string     { return "VALUE" }

func (v *optionValue) Set(text string) error {
	v.text = text
	return nil
}

// capitalised finds a first word that has a capital only because it starts a sentence.
var capitalised = regexp.MustCompile(`^[A-Z][a-z]*[ ,]`)

func addOption(flags *pflag.FlagSet, o shared.Option) *pflag.Flag {
	// An option is described in sentences, as a form shows them.
	about := strings.TrimSuffix(capitalised.ReplaceAllStringFunc(o.About, strings.ToLower), ".")
	if o.Choices != nil {
		about += "; one of " + strings.Join(o.Choices, ", ")
	}
	if o.Switch {
		flags.Bool(o.Name, o.Default == "true", about)
	} else {
		flags.Var(&optionValue{o.Default}, o.Name, about)
	}
	flag := flags.Lookup(o.Name)
	flag.Annotations = map[string][]string{optionMark: nil, choicesMark: o.Choices}
	return flag
}
