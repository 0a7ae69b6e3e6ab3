package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/imbargs"
	"github.com/flopdeck/flopdeck/shared"
)

const imbHelp = `

A command line for IMB-MPI1 works unchanged: name benchmarks as arguments, and write flags with one dash or two. Beside the flags below, -input FILE reads the names from a file, and -msglen FILE the sizes, one to a line. With --hosts or --hostfile, --exclude names hosts, and -exclude benchmarks.`

// acceptIMBArguments has a command read its arguments as IMB-MPI1 does, which cobra cannot.
func acceptIMBArguments(cmd *cobra.Command, suite shared.Suite) {
	cmd.Use, cmd.Long = "imb [BENCHMARK...]", cmd.Long+imbHelp
	cmd.Example = "  flopdeck run imb --np 4 -npmin 4 -msglog 3:16 PingPong Allreduce"
	cmd.DisableFlagParsing, cmd.ValidArgsFunction = true, completeFlagValue
	// Args runs before everything that needs the flags, and its errors are those of usage.
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		options := append(slices.Clone(suite.Options), shared.Option{Name: "help", Switch: true})
		cmd.InheritedFlags().VisitAll(func(f *pflag.Flag) {
			options = append(options, shared.Option{Name: f.Name, Switch: f.NoOptDefVal != ""})
			if f.Value.Type() == "stringArray" {
				args = takeRepeated(cmd.Flags(), f.Name, args, "--"+f.Name, "-"+f.Name)
			}
		})
		if files, _ := imbargs.Take(args, "--hostfile", "-hostfile"); files != nil || cmd.Flags().Changed("hosts") {
			args = takeRepeated(cmd.Parent().PersistentFlags(), "exclude", args, "--exclude")
		}
		given, err := imbargs.Parse(args, options)
		if err != nil {
			return err
		}
		if _, asked := given["help"]; asked {
			return pflag.ErrHelp
		}
		for name, value := range given {
			if err := cmd.Flags().Set(name, value); err != nil {
				return explainFlagError(cmd, err)
			}
		}
		return nil
	}
}

// takeRepeated sets a flag that adds up to each value that its spellings have, and returns the other arguments.
func takeRepeated(flags *pflag.FlagSet, name string, args []string, spellings ...string) []string {
	values, rest := imbargs.Take(args, spellings...)
	for _, value := range values {
		_ = flags.Set(name, value) // it takes any text
	}
	return rest
}

// completeFlagValue does what cobra leaves out where it does not read the flags.
func completeFlagValue(cmd *cobra.Command, words []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(words) > 0 && strings.HasPrefix(words[len(words)-1], "-") {
		if complete, has := cmd.GetFlagCompletionFunc(strings.TrimLeft(words[len(words)-1], "-")); has {
			return complete(cmd, nil, typed)
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}
