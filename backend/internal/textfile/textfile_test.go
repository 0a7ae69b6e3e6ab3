package textfile

import (
	"slices"
	"strings"
	"testing"
)

func TestLinesAsEditorsSaveThem(t *testing.T) {
	for _, content := range []string{
		"a b\n\nc", "\ufeffa b\r\n# no\r\nc\r\n", " a b # one\r\t\rc\r",
		"\xff\xfea\x00 \x00b\x00\n\x00\n\x00c\x00", "\xfe\xff\x00a\x00 \x00b\x00\n\x00\n\x00c",
	} {
		if got, err := Lines(strings.NewReader(content), len(content)); err != nil || !slices.Equal(got, []Line{{1, "a b"}, {3, "c"}}) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
		if _, err := Lines(strings.NewReader(content), len(content)-1); err == nil {
			t.Errorf("%q is taken with a byte too many", content)
		}
	}
}
