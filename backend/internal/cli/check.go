package cli

import "github.com/spf13/cobra"

const checkHelp = `

DGEMM, STREAM and HPL run on every node by itself, and the links are tested in rounds of pairs. Nodes are listed worst first, and the last line is an --exclude for flopdeck, srun or sbatch. The exit status is 1 if a node or a link is blamed. This is the same as "flopdeck run check".`

// checkCommand is "run check" under a shorter name. It comes from a "run" of its own, and so has all of its flags.
func (a *app) checkCommand() *cobra.Command {
	run := a.withSuites(&cobra.Command{}, hplDatFormat)
	check := subcommand(run, "check")
	run.RemoveCommand(check)
	check.Flags().AddFlagSet(run.PersistentFlags())
	check.Short, check.Long = "Find the node or the link that holds a cluster down", check.Short+checkHelp
	check.Example = `  flopdeck check --hosts 'node[01-16]'
  flopdeck check --hosts 'node[01-16]' --exclude node07
  srun --nodes 16 --exclusive --ntasks-per-node 64 flopdeck check`
	return check
}
