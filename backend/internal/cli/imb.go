package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/imbargs"
	"github.com/flopdeck/flopdeck/shared"
)

const imbHelp = `

A command line for IMB-MPI1 works unchanged: name benchmarks as arguments, and write flags with one dash or two.
Beside the flags below, -input FILE reads the names from a file, and -msglen FILE the sizes, one to a line.
Without --preset, IMB's own defaults apply.`

// acceptIMBArguments has "run imb" read its arguments as IMB-MPI1 does, which cobra cannot.
func acceptIMBArguments(run *cobra.Command, catalog shared.Catalog) {
	suite := catalog.Suites[slices.IndexFunc(catalog.Suites, func(s shared.Suite) bool { return s.Name == "imb" })]
	cmd := run.Commands()[slices.IndexFunc(run.Commands(), func(c *cobra.Command) bool { return c.Name() == suite.Name })]
	cmd.Use, cmd.Long = "imb [BENCHMARK...]", suite.About+imbHelp
	cmd.Example = "  flopdeck run imb --np 4 -npmin 4 -msglog 3:16 PingPong Allreduce"
	cmd.DisableFlagParsing = true
	// Args runs before everything that needs the flags, and its errors are those of usage.
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		options := append(slices.Clone(suite.Options), shared.Option{Name: "help", Switch: true})
		cmd.InheritedFlags().VisitAll(func(f *pflag.Flag) {
			options = append(options, shared.Option{Name: f.Name, Switch: f.NoOptDefVal != ""})
		})
		given, err := imbargs.Parse(args, options)
		if err != nil {
			return err
		}
		if _, asked := given["help"]; asked {
			return pflag.ErrHelp
		}
		for name, value := range given {
			if err := cmd.Flags().Set(name, value); err != nil {
				return err
			}
		}
		return nil
	}
}
