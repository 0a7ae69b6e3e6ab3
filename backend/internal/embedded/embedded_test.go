package embedded

import (
	"testing"
	"testing/fstest"
)

func TestTheHashFollowsWhatIsBuiltAndNothingElse(t *testing.T) {
	hashWith := func(name, content string) string {
		tree := fstest.MapFS{"go.mod": {}, "ranks/gen/go.mod": {}, "ranks/ranks.go": {}}
		tree[name] = &fstest.MapFile{Data: []byte(content)}
		hash, err := SourceHash(tree)
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	plain := hashWith("go.mod", "")
	for name, counts := range map[string]bool{
		"go.mod": true, "go.sum": true, "main.go": true, "backend/backend.go": true, "backend/internal/ssh/host.sh": true,
		"frontend/a.go": true, "ranks/ranks.go": true, "shared/a/b.go": true, "web/base.css": true,
		"README.md": false, "docs/a.md": false, "backend/a_test.go": false, "ranks/testdata/a": false,
		"ranks/gen/main.go": false, "shared/.a.go.swp": false,
	} {
		if changed := hashWith(name, "edited") != plain; changed != counts {
			t.Errorf("editing %s changes the hash: %t", name, changed)
		}
	}
	if got := hashWith(HashFile, "0123"); got != "0123" {
		t.Errorf("a release has the hash %s", got)
	}
}
