package shared

import (
	"cmp"
	"slices"
	"strings"
)

// ProgramLine returns the program of a run with its arguments, quoted for a shell. It is empty for a benchmark.
func (s Spec) ProgramLine() string {
	words := make([]string, len(s.Program))
	for i, word := range s.Program {
		words[i] = cmp.Or(shellWord(word), "''")
	}
	return strings.Join(words, " ")
}

// ProgramName returns the name of the program's file, without its folder.
func (s Spec) ProgramName() string {
	if len(s.Program) == 0 {
		return ""
	}
	path := s.Program[0]
	return clip(Printable(path[strings.LastIndexAny(path, `/\`)+1:]))
}

// commandLine joins the words of a run's command line. A program comes after all of them.
func (s Spec) commandLine(words ...string) string {
	if s.Suite == Exec {
		words = append(slices.Delete(words, 1, 2), s.ProgramLine()) // exec stands in place of run
	}
	return strings.Join(words, " ")
}
