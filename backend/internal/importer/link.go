package importer

import (
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// emulatedLink returns the link that a report of ours names in a caveat or in a profile's command, if any.
func emulatedLink(lines []source.Line) string {
	for _, line := range lines {
		before, rest, found := strings.Cut(line.Text, " --link ")
		if !found || !strings.Contains(before, shared.Emulated) && !strings.Contains(before, "flopdeck run ") {
			continue
		}
		if end := strings.IndexAny(rest, ` "<`); end >= 0 {
			rest = rest[:end]
		}
		if link, err := shared.ParseLink(rest); err == nil && !link.IsZero() {
			return rest
		}
	}
	return ""
}
