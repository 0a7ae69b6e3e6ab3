package web

import (
	"bytes"
	"io/fs"
	"testing"
)

func TestStylesHoldEverySheetOnce(t *testing.T) {
	names, _ := fs.Glob(Assets, "*.css")
	if len(names) != len(sheets) {
		t.Errorf("the files are %q, but the list is %q", names, sheets)
	}
	for _, name := range names {
		if sheet, _ := Assets.ReadFile(name); bytes.Count(Styles(), sheet) != 1 {
			t.Errorf("%s is not in the styles once", name)
		}
	}
}
