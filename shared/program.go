package shared

import (
	"cmp"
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
