package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestANoticeHasTheTermsOfWhatIsLinked(t *testing.T) {
	const bsd = "Redistribution and use in source\n   and binary forms"
	for _, c := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"LICENSE": bsd, "unlinked/COPYING": "GNU General Public License"}, "BSD"},
		{map[string]string{"LICENSE": bsd, "linked/License.txt": "Apache License\n Version 2.0"}, "Apache-2.0 BSD"},
		{map[string]string{"THIRD_PARTY_LICENSES/other": bsd}, "BSD"},
		{map[string]string{"LICENSE": bsd, "linked/COPYING": "GNU LESSER GENERAL\nPUBLIC LICENSE"}, "may not go with"},
		{map[string]string{"LICENSE": "All rights reserved.", "license.go": bsd}, "no licence"},
	} {
		root, tree := t.TempDir(), fstest.MapFS{"linked/a.go": {}}
		for name, content := range c.files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if err := os.CopyFS(root, tree); err != nil {
			t.Fatal(err)
		}
		licences, text, err := dependency{"m v1", root, map[string]bool{root: true, filepath.Join(root, "linked"): true}}.notice()
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && (strings.Join(licences, " ") != c.want || !strings.Contains(text, bsd)) {
			t.Errorf("%q gives %q and the error %v, want %s", c.files, licences, err, c.want)
		}
	}
}
