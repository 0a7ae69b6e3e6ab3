package importer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
)

// report has a table whose first column counts up, and a size that equals its line's number when numbered from 120.
var report = []string{
	"# A made-up benchmark, whose header is long enough for a paste of it to be taken for a listing",
	"# Date : Mon Jan 5 10:20:30 2026", "", "# of its calls, none had more than 125 bytes to begin with, and the rest had what the table says", "#bytes #repetitions t[usec] Mbytes/sec",
	"1 1000 0.50 2.00", "2 1000 0.50 4.00", "3 1000 0.50 6.00", "128 1000 0.50 256.00", "129 130 0.50 258.00", "130 1000 0.50 260.00", "131 1000 0.50 262.00", "132 1000 0.50 264.00",
	"", "# The end of it, after which nothing more is printed by the program that this stands for",
}

func decorated(format string, first int, between string) string {
	var lines []string
	for i, line := range report {
		lines = append(lines, strings.NewReplacer("NUMBER", fmt.Sprint(first+i), "LINE", line).Replace(format))
	}
	return strings.Join(lines, between)
}

func TestCleaningUndoesWhatHappensToAReport(t *testing.T) {
	want := slices.DeleteFunc(slices.Clone(report), func(line string) bool { return line == "" })
	for name, text := range map[string]string{
		"as it is":          decorated("LINE", 1, "\n"),
		"CRLF":              decorated("LINE", 1, "\r\n"),
		"CR doubled":        decorated("LINE", 1, "\r\r\n"),
		"CR":                decorated("LINE", 1, "\r"),
		"indented":          decorated("\u00a0\u00a0 LINE \t", 1, "\n"),
		"coloured":          decorated("\x1b[1;32mLINE\x1b[0m", 1, "\n"),
		"zero bytes":        decorated("LINE\x00", 1, "\n"),
		"cat -n":            decorated("    NUMBER\tLINE", 1, "\n"),
		"grep -n":           decorated("NUMBER:LINE", 40, "\n"),
		"paste site":        decorated("  NUMBER. LINE", 1, "\n"),
		"editor":            decorated("NUMBER | LINE", 1, "\n"),
		"line breaks lost":  "117 118 119 " + decorated("NUMBER LINE", 120, " "),
		"srun":              decorated(" 0: LINE", 1, "\n"),
		"Open MPI":          decorated("[1,0]<stdout>:LINE", 1, "\n"),
		"Open MPI 5":        decorated("[prterun-node1-77@1,0]<stdout>: LINE", 1, "\n"),
		"Hydra":             decorated("[0] LINE", 1, "\n"),
		"Cray":              decorated("nid001 0: LINE", 1, "\n"),
		"time and rank":     decorated("2026-01-05T10:20:30.123Z 0: LINE", 1, "\n"),
		"quoted twice":      decorated(">> LINE", 1, "\n"),
		"numbered and rank": decorated("NUMBER. [0] LINE", 1, "\n"),
	} {
		var got []string
		for _, line := range cleaned(t, text) {
			got = append(got, line.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestLinesKeepTheirNumbersInTheFile(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		if lines := cleaned(t, decorated("LINE", 1, end)); lines[2].Number != 4 || lines[len(lines)-1].Number != len(report) {
			t.Errorf("with %q the lines are %v", end, lines)
		}
	}
}

func TestTooManyLinesAreRefused(t *testing.T) {
	if _, err := Read("", strings.NewReader(strings.Repeat("a\n", mostLines))); err == nil || !strings.Contains(err.Error(), "20 million lines") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzCleanLines(f *testing.F) {
	f.Add(decorated("NUMBER LINE", 120, " "))
	f.Add(decorated("NUMBER. [0] LINE", 1, "\r\n"))
	f.Fuzz(func(t *testing.T, text string) {
		size, last := 0, 1
		for _, line := range cleaned(t, text) {
			if line.Text == "" || strings.ContainsAny(line.Text, "\r\n") || line.Number < last {
				t.Fatalf("%+v follows line %d", line, last)
			}
			size, last = size+len(line.Text), line.Number
		}
		if size > len(text) {
			t.Fatalf("%d bytes became %d", len(text), size)
		}
	})
}

func cleaned(t *testing.T, text string) []source.Line {
	t.Helper()
	lines, err := cleanLines(text)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestAnEmptyFileIsCalledEmpty(t *testing.T) {
	for _, text := range []string{"", "\ufeff \r\n"} {
		if _, err := Read("", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), "it is empty") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
