package imb

import (
	"regexp"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
)

// version is a release such as 3.2 or 2019 Update 6. Its methods say what changed when, and are false if it is unknown.
type version struct{ major, minor int }

var versionNumbers = regexp.MustCompile(`^(\d+)\D*(\d*)`)

func parseVersion(text string) version {
	m := versionNumbers.FindStringSubmatch(text)
	return version{bysize.Count(m[1]).Int(), bysize.Count(m[2]).Int()}
}

func (v version) before(major, minor int) bool {
	return v.major > 0 && (v.major < major || v.major == major && v.minor < minor)
}

func (v version) since(major, minor int) bool { return v.major > 0 && !v.before(major, minor) }

func (v version) printsLastLine() bool { return v.since(3, 1) }

// shiftsRoot reports whether collectives by default move their root, and have no barrier between calls.
func (v version) shiftsRoot() bool { return v.before(2017, 0) }

// scattersWhole reports whether Reduce_scatter's size is that of the whole vector, and not of one rank's block.
func (v version) scattersWhole() bool { return v.before(2019, 1) }

// megabyte returns the bytes of an MB, or 0 if only the rows can tell.
func (v version) megabyte() float64 {
	switch {
	case v.before(2017, 0):
		return binaryMB
	case v.since(2017, 2):
		return decimalMB
	}
	return 0
}

// window returns the default of -window_size, or 0.
func (v version) window() int {
	switch {
	case v.before(2021, 2):
		return 64
	case v.since(2021, 2):
		return 256
	}
	return 0
}
