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
