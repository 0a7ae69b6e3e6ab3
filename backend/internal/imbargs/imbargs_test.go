package imbargs

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

var options = []shared.Option{
	{Name: "np"}, {Name: "npmin"}, {Name: "off_cache"}, {Name: "exclude"}, {Name: "benchmarks"}, {Name: "msgsize"}, {Name: "algorithm"},
	{Name: "check", Switch: true}, {Name: "help", Switch: true},
	{Name: "sync", Choices: []string{"on", "off"}}, {Name: "multi", Choices: []string{"off", "0", "1"}},
}

func TestParse(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"names": "# these\nBcast\n", "sizes": "1k\n7\n", "bad": "1\n\n2 KB\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"--np 2 PingPong -npmin 4 -check Bcast":   "map[benchmarks:PingPong,Bcast check:true np:2 npmin:4]",
		"--npmin=4 --algorithm=bcast=binomial -h": "map[algorithm:bcast=binomial help:true npmin:4]",
		"-off_cache -1 -sync Disable -multi 0":    "map[multi:0 off_cache:-1 sync:off]",
		"-exclude a,b -exclude c -sync 1":         "map[exclude:a,b,c sync:on]",
		"Barrier -input names -msglen sizes":      "map[benchmarks:Barrier,Bcast msgsize:1024,7]",
		"-npmn 2":                                 "there is no flag -npmn; the nearest is -npmin",
		"-sync of":                                "the nearest is off",
		"-npmin":                                  "-npmin needs a value",
		"-npmin -check":                           "-npmin needs a value",
		"-msglen bad":                             `-msglen: bad: line 3: "2 KB" is not one size`,
		"-input absent":                           "-input: open absent",
	} {
		given, err := Parse(strings.Fields(line), options)
		if got := fmt.Sprint(given, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, content := range []string{
		"0\n4k\n2M", "\ufeff0\r\n4K\r\n2m\r\n", "# sizes\r 0 \r\r4 K # a page\r2M\r",
		"\xff\xfe0\x00\n\x004\x00k\x00\n\x002\x00M\x00",
	} {
		if got, err := readSizes(strings.NewReader(content)); err != nil || !slices.Equal(got, []string{"0", "4096", "2097152"}) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
	for content, want := range map[string]string{
		"# none\n": "no sizes", "1\n-4": "line 2", "1,024": "line 1", strings.Repeat("1\n", maxFile): "larger than",
	} {
		if _, err := readSizes(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", content, err, want)
		}
	}
}

// FuzzFiles requires that no line can smuggle a separator or a sign into an option.
func FuzzFiles(f *testing.F) {
	for _, seed := range []string{"PingPong\n# no\nBcast", "0\r\n4k\r\n999999999999M", "\xff\xfe1\x00", "a,b"} {
		f.Add(seed)
	}
	digits := regexp.MustCompile(`^\d+$`)
	f.Fuzz(func(t *testing.T, content string) {
		sizes, _ := readSizes(strings.NewReader(content))
		for _, size := range sizes {
			if !digits.MatchString(size) {
				t.Errorf("size %q", size)
			}
		}
		names, _ := readNames(strings.NewReader(content))
		for _, name := range names {
			if name == "" || strings.ContainsAny(name, ", \t\r\n") {
				t.Errorf("name %q", name)
			}
		}
	})
}
