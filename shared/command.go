package shared

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Command returns a command line for the spec, without the name of its input file.
// The spec may be a stranger's, so a shell takes each of its texts for one plain word.
func (s Spec) Command() string { return s.commandLine(s.words()...) }

func (s Spec) words() []string {
	words := []string{"flopdeck", "run", shellWord(s.Suite)}
	if s.Sweep != nil {
		words[1] = "sweep"
		words = append(words, s.Sweep.words()...)
	}
	if s.Ranks > 0 {
		words = append(words, "--np", strconv.Itoa(s.Ranks))
	}
	if s.Transport != "" {
		words = append(words, "--transport", shellWord(s.Transport))
	}
	if s.Link != "" {
		words = append(words, "--link", shellWord(s.Link))
	}
	if s.Interface != "" {
		words = append(words, "--iface", shellWord(s.Interface))
	}
	if s.Threads > 1 {
		words = append(words, "--threads", strconv.Itoa(s.Threads))
	}
	if s.CPUs != "" {
		words = append(words, "--cpus", shellWord(strings.Join(strings.Fields(s.CPUs), "")))
	}
	if s.Kernel != "" {
		words = append(words, "--kernel", shellWord(s.Kernel))
	}
	if s.Repeat > 1 {
		words = append(words, "--repeat", strconv.Itoa(s.Repeat))
	}
	if s.Duration > 0 {
		words = append(words, "--duration", time.Duration(s.Duration*float64(time.Second)).String())
	}
	if s.Preset != "" {
		words = append(words, "--preset", shellWord(s.Preset))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		words = append(words, "--"+shellWord(name)+"="+shellWord(s.Options[name]))
	}
	if s.Profile {
		words = append(words, "--profile")
	}
	if s.Trace {
		words = append(words, "--trace")
	}
	if s.TraceEvents > 0 {
		words = append(words, "--trace-events", strconv.Itoa(s.TraceEvents))
	}
	return words
}

func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ,.:=^_+-/", r)
	}
	switch text = Printable(text); {
	case strings.ContainsFunc(text, special):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	case strings.Contains(text, " "):
		return `"` + text + `"`
	}
	return text
}

// commandLine joins the words of a run's command line. A program comes after all of them.
func (s Spec) commandLine(words ...string) string {
	if s.Suite == Exec {
		words = append(slices.Delete(words, 1, 2), s.ProgramLine()) // exec stands in place of run
	}
	return strings.Join(words, " ")
}

// Command is [Spec.Command] with the run's hosts, or the launcher that started it.
func (r *Result) Command() string {
	spec, ranks := r.Spec, strconv.Itoa(r.Spec.Ranks)
	switch r.Route {
	case "ssh":
		if r.Nodes != nil {
			return spec.commandLine(append(spec.words(), "--hosts", shellWord(r.slots()))...)
		}
	case "srun":
		spec.Ranks = 0
		return "srun --nodes " + strconv.Itoa(len(r.Nodes)) + " --ntasks " + ranks + " " + spec.Command()
	case "mpirun":
		spec.Ranks = 0
		return "mpirun -np " + ranks + " " + spec.Command()
	}
	return spec.Command()
}

// slots returns the hosts in their order and with their ranks, as --hosts takes them.
func (r *Result) slots() string {
	var words, alike []string
	for i := range r.Nodes {
		n, name := &r.Nodes[i], r.Nodes[i].hostName()
		if strings.Contains(name, ":") {
			name = "[" + name + "]"
		}
		if alike = append(alike, name); i+1 == len(r.Nodes) || r.Nodes[i+1].Ranks != n.Ranks {
			for _, word := range FoldHosts(alike) {
				words = append(words, word+":"+strconv.Itoa(n.Ranks))
			}
			alike = nil
		}
	}
	return strings.Join(words, ",")
}
