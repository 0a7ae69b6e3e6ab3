package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// parse reads a command line and starts nothing. It returns what was printed, such as help or completions.
func parse(t *testing.T, args ...string) (string, error) {
	t.Helper()
	root, out, accepted := (&app{}).rootCommand(), &strings.Builder{}, errors.New("accepted")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd || cmd.Name() == "help" {
			return nil
		}
		return accepted
	}
	root.SetOut(out)
	root.SetErr(&strings.Builder{})
	root.SetArgs(args)
	if _, err := execute(t.Context(), root); !errors.Is(err, accepted) {
		return out.String(), err
	}
	return out.String(), nil
}

func allCommands(parent *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{parent}
	for _, cmd := range parent.Commands() {
		all = append(all, allCommands(cmd)...)
	}
	return all
}

func TestMistakesAreAnsweredWithTheWayOn(t *testing.T) {
	for line, want := range map[string]string{
		"rnu":                                 `unknown command "rnu"; the nearest is run`,
		"rnu --help":                          "the nearest is run",
		"ls":                                  "the nearest is list",
		"linpack --np 2":                      "as in: flopdeck run hpl",
		"baseline sav":                        "the nearest is save",
		"token frob":                          "there are issue, list, revoke",
		"completion tcsh":                     "there are bash, zsh, fish, powershell",
		"help run hlp":                        `there is no suite "hlp"; the nearest is hpl`,
		"run hlp --unheard-of":                "the nearest is hpl",
		"run hpl stream":                      "name one suite, or none to run all",
		"run hpl cli.go":                      "a file goes after --input",
		"check a b":                           "as in --hosts a,b",
		"run hpl -np 2":                       "unknown flag: -np; the nearest is --np",
		"run hpl --ranks 2":                   "the nearest is --np",
		"run hpl --host a":                    "the nearest is --hosts",
		"run hpl --unheard-of":                "unknown flag: --unheard-of",
		"run stream --tune":                   "it goes with run hpl",
		"run --tune":                          "--tune needs its suite; it goes with run hpl",
		"serve --port 80":                     "the nearest is --listen",
		"show last -o run.html":               "so add > FILE",
		"run hpl --np two":                    `--np must be a whole number, not "two"`,
		"run imb -np two":                     `--np must be a whole number, not "two"`,
		"run --watts 40W":                     `a number without a unit, not "40W"`,
		"run --duration 2d":                   `such as 30s or 1h30m, not "2d"`,
		"baseline save last":                  "an argument is missing; write: flopdeck baseline save ID NAME",
		"push last http://a/upload#token=abc": `"http://a/upload" is an argument too many; the upload link goes after --to`,
	} {
		if _, err := parse(t, strings.Fields(line)...); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, which does not end in %q", line, err, want)
		}
	}
}

var shellWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

func TestTheExamplesInHelpAreAccepted(t *testing.T) {
	example := regexp.MustCompile(`(?m)\bflopdeck ([^\n)]*?)(?: +[#>] .*|\))?$`)
	for _, cmd := range allCommands((&app{}).rootCommand()) {
		found := example.FindAllStringSubmatch(cmd.Example, -1)
		if cmd.GroupID != "" && cmd.GroupID != suitesGroup && found == nil {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, line := range found {
			if _, err := parse(t, shellWord.FindAllString(line[1], -1)...); err != nil {
				t.Errorf("%s: %v", line[0], err)
			}
		}
	}
}

func TestHelpIsFoundHoweverItIsAskedFor(t *testing.T) {
	for _, line := range []string{"run hpl --help", "help run hpl", "run --help hpl", "run hpl --n 5 -h"} {
		if got, err := parse(t, strings.Fields(line)...); err != nil || !strings.Contains(got, "Usage:\n  flopdeck run hpl [flags]") {
			t.Errorf("%s: got %.200q, %v", line, got, err)
		}
	}
}

func TestHelpNamesEveryFlagWithinItsWidth(t *testing.T) {
	for _, cmd := range allCommands((&app{}).rootCommand()) {
		page := helpPage{width: 99}
		page.describe(cmd)
		for _, f := range flagsOf(cmd) {
			if !slices.Contains(strings.Fields(page.String()), "--"+f.Name) {
				t.Errorf("the help of %s lacks --%s", cmd.CommandPath(), f.Name)
			}
		}
		for line := range strings.SplitSeq(page.String(), "\n") {
			if utf8.RuneCountInString(line) > page.width && !strings.HasPrefix(line, "\t") {
				t.Errorf("the help of %s has the long line %q", cmd.CommandPath(), line)
			}
		}
	}
}

func TestAFlagIsDescribedAlikeEverywhere(t *testing.T) {
	// These name one kind of thing, with which each command does something else.
	differ := []string{"baseline", "figure", "input", "name", "tag", "title"}
	seen := map[string]string{}
	for _, cmd := range allCommands((&app{}).rootCommand()) {
		for _, f := range flagsOf(cmd) {
			value, _ := pflag.UnquoteUsage(f)
			if value != strings.ToUpper(value) {
				t.Errorf("%s --%s does not name its value", cmd.CommandPath(), f.Name)
			}
			about, _, _ := strings.Cut(f.Usage, ": ") // choices may follow
			if other, again := seen[f.Name]; again && other != about && !isOption(f) && !slices.Contains(differ, f.Name) {
				t.Errorf("%s --%s is %q, and elsewhere %q", cmd.CommandPath(), f.Name, about, other)
			} else if !isOption(f) {
				seen[f.Name] = about
			}
		}
	}
}

func TestIMBKeepsRepeatedFlagsAndTellsHostsFromBenchmarks(t *testing.T) {
	for line, want := range map[string]string{
		"--expect a>1 -expect=b>2":                       "[a>1,b>2] [] ",
		"--exclude Bcast":                                "[] [] Bcast",
		"--exclude b --hosts a,b -exclude Bcast":         "[] [b] Bcast",
		"--hostfile f --exclude=a --exclude b Allreduce": "[] [a,b] ",
	} {
		run := (&app{}).runCommand()
		imb := subcommand(run, "imb")
		err := imb.ValidateArgs(strings.Fields(line))
		got := strings.Join([]string{run.Flag("expect").Value.String(), run.Flag("exclude").Value.String(), imb.Flag("exclude").Value.String()}, " ")
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
}

// storeWithRuns returns a store, which is also the default one, and the IDs of its runs from the oldest on.
func storeWithRuns(t *testing.T, titles ...string) (s *store.Store, ids []string) {
	t.Helper()
	t.Setenv("FLOPDECK_DATA", t.TempDir())
	s, err := store.Open(t.Context(), os.Getenv("FLOPDECK_DATA"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	for _, title := range titles {
		run := &shared.Result{
			Spec: shared.Spec{Suite: "hpl"}, Status: shared.Finished, Verdict: shared.Passed, Label: shared.Label{Title: title}, Origin: &shared.Origin{},
		}
		if err := s.Import(t.Context(), title, []*shared.Result{run}); err != nil {
			t.Fatal(err)
		}
		ids = append(ids, run.ID)
	}
	return s, ids
}

func TestARunIsNamedByTheStartOfItsIDItsLinkOrLast(t *testing.T) {
	s, ids := storeWithRuns(t, "first", "second")
	for name, want := range map[string]string{
		ids[0][:8]: ids[0], "http://a:8080/runs/" + ids[0] + "#system": ids[0], "last": ids[1],
		ids[0][:3]: ids[0][:3], ids[0][1:9]: ids[0][1:9], "first": "first",
	} {
		if got, err := wholeID(t.Context(), s, name); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
	empty, _ := storeWithRuns(t)
	if _, err := wholeID(t.Context(), empty, "last"); err == nil || !strings.Contains(err.Error(), "flopdeck run makes one") {
		t.Errorf("the last of no runs: %v", err)
	}
}

func TestCompletion(t *testing.T) {
	s, ids := storeWithRuns(t, "$(reboot) `now`")
	_, err := s.Issue(t.Context(), shared.UploadScope, "autumn")
	if err := errors.Join(err, s.SaveBaseline(t.Context(), "rack-a", ids[0], false)); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"run hp": "hpcc\t", "run hpl --preset ": "quick\nstandard\nfull\n:4", "run imb --preset ": "quick\n", "exec --transport ": "auto\n",
		"compare --format ": "text\njson\ncsv\nmarkdown\n:4", "run gemm --algorithm ": "cannon\n", "list --suite ": "stream\n",
		"check --baseline ": "rack-a\n", "baseline delete ": "rack-a\n", "token revoke ": "autumn\t", "run --like ": ids[0],
		"show " + ids[0][:2]: " reboot now\n", "push la": "last\t", "run hpl --input ": ":0\n", "run --np ": ":4\n",
	} {
		if got, err := parse(t, strings.Split("__complete "+line, " ")...); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q: got %q, %v; want %q", line, got, err, want)
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	got, _ := parse(t, "__complete", "--data", absent, "show", "")
	if _, err := os.Stat(absent); err == nil || strings.Contains(got, ids[0]) {
		t.Errorf("completion made a store, or read another: %q", got)
	}
}
