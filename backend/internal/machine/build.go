package machine

import (
	"cmp"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
)

// hashDigits is how much of a commit or of the source's hash is shown.
const hashDigits = 12

// sourceHash reads the source only when it is called, which a rank is spared.
var sourceHash = func() string { return "unknown" }

// BuiltFrom takes what the root package embeds. It must come before any other use of this package.
func BuiltFrom(contents fs.FS) {
	sourceHash = sync.OnceValue(func() string {
		hash, _ := embedded.SourceHash(contents) // embedded files can always be read
		return fmt.Sprintf("%.*s", hashDigits, hash)
	})
}

// Version names the source of this build, and is the same on every platform.
func Version() string { return revision(buildInfo()) + " source " + sourceHash() }

// SameSource reports whether the build of that [Version] has the source of this one, however each was built.
func SameSource(version string) bool { return strings.HasSuffix(version, " source "+sourceHash()) }

// Build is [Version] with the toolchain and the platform.
func Build() string {
	return fmt.Sprintf("%s %s %s/%s", Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func buildInfo() *debug.BuildInfo {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(info, &debug.BuildInfo{})
}

// revision is what Go took from git: a tag or a version made from the commit, with +dirty for a modified tree.
func revision(info *debug.BuildInfo) string {
	version := cmp.Or(strings.Trim(info.Main.Version, "()"), "devel")
	for _, s := range info.Settings {
		if commit := fmt.Sprintf("%.*s", hashDigits, s.Value); s.Key == "vcs.revision" && !strings.Contains(version, commit) {
			return version + " commit " + commit
		}
	}
	return version
}

// buildFlags returns the settings that affect speed.
func buildFlags() string {
	var flags []string
	for _, s := range buildInfo().Settings {
		if slices.Contains([]string{"-gcflags", "-tags", "-race", "GOAMD64", "GOARM64", "GORISCV64", "GOEXPERIMENT"}, s.Key) {
			flags = append(flags, s.Key+"="+s.Value)
		}
	}
	return cmp.Or(strings.Join(flags, " "), "none")
}
