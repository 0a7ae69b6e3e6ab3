package hplinput_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/shared"
)

var clean = []string{
	"title", "author", "out.txt file", "6 device", "2 orders", "100 200 300 N", "1", "32 NB", "1 PMAP", "2 grids", "1 2 P", "4 2 Q", "16.0 threshold",
	"1", "2 PFACT", "2", "4 8 NBMIN", "1", "3 NDIV", "1", "0 RFACT", "1", "5 BCAST", "1", "0 DEPTH", "1 SWAP", "60", "0 L1", "1 U", "1", "8 alignment",
	"-- separator --", "1 extra orders", "90 70", "2 extra blocks", "9 8 7",
}

var want = shared.HPLInput{
	N: []int{100, 200}, NB: []int{32}, ColumnMajor: true, Grids: []shared.Grid{{P: 1, Q: 4}, {P: 2, Q: 2}}, Threshold: 16,
	PFact: []int{2}, NBMin: []int{4, 8}, NDiv: []int{3}, RFact: []int{0}, Bcast: []int{5}, Depth: []int{0}, Swap: 1, SwapColumns: 60,
	PtransN: []int{90}, PtransNB: []int{9, 8},
}

// with returns the clean file with some lines, counted from 1, replaced.
func with(changes map[int]string) string {
	lines := slices.Clone(clean)
	for number, line := range changes {
		lines[number-1] = line
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(clean, "\r\n"))
	for name, text := range map[string]string{
		"clean":               with(nil),
		"CRLF":                strings.Join(clean, "\r\n"),
		"CR":                  strings.Join(clean, "\r"),
		"byte-order mark":     "\ufeff" + with(nil),
		"UTF-16":              utf16,
		"Latin-1":             with(map[int]string{2: "Universit\xe9"}),
		"indented":            "  " + strings.Join(clean, "\n\t "),
		"double spaced":       "\n" + strings.Join(clean, "\n \n"),
		"padded lists":        with(map[int]string{6: "100   \t200\u00a0300"}),
		"blank title":         with(map[int]string{1: "", 2: ""}),
		"numbers in a title":  with(map[int]string{1: "2 nodes", 2: "2026 12 25"}),
		"another title line":  "my cluster\n" + with(nil),
		"word for the device": with(map[int]string{4: "stdout"}),
		"comments":            with(map[int]string{8: "# was 64\n32# NB", 32: "##### separator"}),
		"blank separator":     with(map[int]string{32: ""}),
	} {
		if got, err := hplinput.Read(strings.NewReader(text), true); err != nil || !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestExtrasAreOptional(t *testing.T) {
	for text, blocks := range map[string][]int{
		strings.Join(clean[:31], "\n"):                         nil,
		with(map[int]string{33: "0", 34: "", 35: "0", 36: ""}): nil,
		with(map[int]string{33: "0", 34: "none"}):              {9, 8},
		with(map[int]string{33: "0", 34: ""}):                  {9, 8},
	} {
		if got, err := hplinput.Read(strings.NewReader(text), true); err != nil || got.PtransN != nil || !slices.Equal(got.PtransNB, blocks) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	if _, err := hplinput.Read(strings.NewReader(with(map[int]string{33: "99"})), false); err != nil {
		t.Errorf("HPL.dat ends at line 31, but: %v", err)
	}
}

func TestWrongFilesAreRefusedWithLineAndCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                      "the file is empty",
		strings.Repeat("1\n", hplinput.MaxSize): "larger than 64 KiB",
		strings.Join(clean[:20], "\n"):          "line 20: the file ends here, before the line for RFACT",
		with(map[int]string{5: "21"}):           "line 5: the number of N values must be from 1 to 20, not 21",
		with(map[int]string{5: "many"}):         "line 5: the number of N values must be a whole number",
		with(map[int]string{5: "4"}):            "line 6: 4 values of N were announced, but the line has only 3",
		with(map[int]string{6: "1e4 200"}):      `line 6: N must be a whole number in plain digits, not "1e4"`,
		with(map[int]string{6: "10,000 200"}):   `line 6: N must be a whole number in plain digits, not "10,000"`,
		with(map[int]string{1: "", 8: "0"}):     "line 8: NB must be at least 1, not 0",
		with(map[int]string{13: "16,0"}):        "line 13: the threshold must be a number",
		with(map[int]string{13: "NaN"}):         "line 13: the threshold must be a number",
		"\n\n" + with(map[int]string{23: "6"}):  "line 25: BCAST must be from 0 to 5, not 6",
		with(map[int]string{34: "-5"}):          "line 34: extra PTRANS order must be at least 1",
	} {
		if _, err := hplinput.Read(strings.NewReader(text), true); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
	}
}

// Other people's files are read where a copy of them lies beside the project.
func TestRealFiles(t *testing.T) {
	for name, order := range map[string]int{
		"HPL-crlf.dat": 70717, "HPL-inline-comments.dat": 12000, "HPL-sweep-4n-4nb-3grids.dat": 100, "HPL-tabs-threshold-0.01.dat": 4096,
		"hpccinf-3grids-no-final-newline.txt": 20352, "hpccinf-3n-5nb-tabs.txt": 3000, "hpccinf-surplus-values-long-lines.txt": 10000,
	} {
		content, err := os.ReadFile(filepath.Join("../../../../shared/samples/hpcc", name))
		if err != nil {
			t.Skip("the samples are not here")
		}
		if in, err := hplinput.Read(strings.NewReader(string(content)), true); err != nil || in.N[0] != order || in.PtransN != nil {
			t.Errorf("%s: %+v, %v", name, in, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(with(nil))
	f.Add(with(map[int]string{1: "", 32: "7"}))
	f.Fuzz(func(t *testing.T, text string) {
		in, err := hplinput.Read(strings.NewReader(text), true)
		if err != nil {
			return
		}
		if len(in.Grids) == 0 || slices.Min(in.N) < 0 || slices.Min(in.NB) < 1 || slices.Min(in.NDiv) < 2 || slices.Max(in.Bcast) > 5 {
			t.Errorf("accepted %+v", in)
		}
	})
}
