package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const manualEnd = `.SH EXIT STATUS
0 if all checks passed, 1 if a check or the run failed, 2 for bad usage or input, and 130 if interrupted.
.SH FILES
.TP
.I ~/.local/share/flopdeck/flopdeck.db
The stored runs, unless \fB\-\-data\fR, \fBFLOPDECK_DATA\fR or \fBXDG_DATA_HOME\fR names another place.
.SH SEE ALSO
The full manual begins at \fIREADME.md\fR, which is in \fI/usr/share/doc/flopdeck\fR or in the release's archive.
`

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manual", Short: "Print the man page", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), manual(cmd.Root()))
			return err
		},
	}
}

// manual returns one man page for all commands. Cobra's generator makes a page of each, with all inherited flags.
func manual(root *cobra.Command) string {
	page := manPage{ofRun: map[string]bool{}}
	page.macro(".TH FLOPDECK 1")
	page.macro(".nh\n.ad l") // no hyphens inside flags and paths
	page.macro(".SH NAME\nflopdeck \\- %s", strings.ToLower(root.Short))
	page.macro(".SH SYNOPSIS\n\\fBflopdeck\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...] [\\fIflags\\fR]")
	page.macro(".SH DESCRIPTION")
	page.explain(root)
	page.macro(".SH COMMANDS\nA command also takes the flags of the one that it belongs to.")
	page.commands(root)
	return page.String() + manualEnd
}

// manPage is text in roff.
type manPage struct {
	strings.Builder
	// ofRun holds the help texts of run's flags and suites, which sweep and others repeat.
	ofRun map[string]bool
}

// roffEscapes keeps a dot or a quote at the start of a line from being read as a request, and lets flags be copied.
var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n.", "\n\\&.")

func (p *manPage) macro(format string, texts ...string) {
	var escaped []any
	for _, text := range texts {
		escaped = append(escaped, roffEscapes.Replace("\n" + text)[1:])
	}
	fmt.Fprintf(p, format+"\n", escaped...)
}

// commands begins with run and serve, which a newcomer needs first.
func (p *manPage) commands(parent *cobra.Command) {
	var first, rest []*cobra.Command
	for _, cmd := range parent.Commands() {
		if slices.Contains([]string{"run", "serve"}, cmd.Name()) {
			first = append(first, cmd)
		} else if cmd.IsAvailableCommand() {
			rest = append(rest, cmd)
		}
	}
	for _, cmd := range append(first, rest...) {
		if !p.repeats(parent, cmd.Use+cmd.Short) {
			p.macro(".SS %s", parent.CommandPath()+" "+cmd.Use)
			p.explain(cmd)
			p.commands(cmd)
		}
	}
}

// repeats reports whether a command's help text has been given under run.
func (p *manPage) repeats(cmd *cobra.Command, text string) bool {
	if cmd.Name() == "run" {
		p.ofRun[text] = true
		return false
	}
	return p.ofRun[text]
}

func (p *manPage) explain(cmd *cobra.Command) {
	about := cmp.Or(cmd.Long, strings.TrimSuffix(cmd.Short, ".")+".")
	for paragraph := range strings.SplitSeq(strings.Trim(about+"\n\n"+cmd.Example, "\n"), "\n\n") {
		if paragraph = strings.Trim(paragraph, "\n"); strings.Contains("\n"+paragraph, "\n  ") || strings.Contains(paragraph, "\t") {
			p.macro(".PP\n.nf\n%s\n.fi", paragraph) // commands and tables keep their lines
		} else {
			p.macro(".PP\n%s", paragraph)
		}
	}
	p.flags(cmd)
}

func (p *manPage) flags(cmd *cobra.Command) {
	var repeated []string
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		switch {
		case f.Hidden || f.Name == "help":
		case p.repeats(cmd, f.Name+f.Usage+f.DefValue):
			repeated = append(repeated, "--"+f.Name)
		default:
			p.flag(f)
		}
	})
	if len(repeated) > 0 {
		p.macro(".PP\nAs for \\fBflopdeck run\\fR: %s.", strings.Join(repeated, ", "))
	}
}

func (p *manPage) flag(f *pflag.Flag) {
	value, about := pflag.UnquoteUsage(f)
	about, _, _ = strings.Cut(about, "; on this CPU") // the page is for every machine
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
		about += " (default " + f.DefValue + ")"
	}
	p.macro(".TP\n\\fB%s\\fR \\fI%s\\fR\n%s", "--"+f.Name, value, about)
}
