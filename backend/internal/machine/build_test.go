package machine

import (
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheRevisionNamesTheCommitOnce(t *testing.T) {
	stamp := []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0123456789abcdef0123"}}
	for _, c := range []struct {
		version  string
		settings []debug.BuildSetting
		want     string
	}{
		{"v1.2.0", stamp, "v1.2.0 commit 0123456789ab"},
		{"v1.2.0+dirty", stamp, "v1.2.0+dirty commit 0123456789ab"},
		{"v0.0.0-20260102030405-0123456789ab", stamp, "v0.0.0-20260102030405-0123456789ab"},
		{"(devel)", nil, "devel"},
		{"", nil, "devel"},
	} {
		if got := revision(&debug.BuildInfo{Main: debug.Module{Version: c.version}, Settings: c.settings}); got != c.want {
			t.Errorf("%q is named %q, want %q", c.version, got, c.want)
		}
	}
}

func TestOnlyTheSourceDecidesWhichBuildsGoTogether(t *testing.T) {
	defer func(own func() string) { sourceHash = own }(sourceHash)
	BuiltFrom(fstest.MapFS{"main.go": {Data: []byte("old")}})
	old := Version()
	BuiltFrom(fstest.MapFS{"main.go": {Data: []byte("new")}})
	_, hash, _ := strings.Cut(Version(), " source ")
	for version, want := range map[string]bool{Version(): true, "v1.2.0 commit 0123456789ab source " + hash: true, old: false, "v1.2.0": false, "": false} {
		if SameSource(version) != want {
			t.Errorf("%q goes with %q: %t", version, Version(), !want)
		}
	}
}
