package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const exportFormat = "flopdeck's JSON or HTML export"

// exportStart finds a result in a JSON file, in the log of a job that printed one, and in an exported page.
var exportStart = regexp.MustCompile(`^\{\s*"version":\s*\d+,\s*"id":`)

// readExport returns nil, and no error, for a text that is no export of ours.
func readExport(text string) (*shared.Result, error) {
	start := strings.TrimSpace(text)
	for rest := start; ; rest = rest[1:] {
		i := strings.IndexByte(rest, '{')
		if i < 0 {
			if !strings.HasPrefix(start, "{") || !strings.Contains(start, `"spec"`) { // unless its keys have been sorted
				return nil, nil
			}
			break
		}
		if rest = rest[i:]; strings.Contains(rest[:min(len(rest), 32)], `"version"`) && exportStart.MatchString(rest[:min(len(rest), 80)]) {
			start = rest
			break
		}
	}
	r := &shared.Result{}
	err := json.NewDecoder(strings.NewReader(start)).Decode(r)
	switch {
	case r.Version > shared.FormatVersion:
		return nil, fmt.Errorf("it has format %d and this flopdeck reads up to %d; use a newer flopdeck", r.Version, shared.FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("it begins like %s, but is cut off or damaged: %w", exportFormat, err)
	case r.Version < 1:
		return nil, errors.New(`it is JSON without the "version" of flopdeck's export`)
	}
	if err := validate(r); err != nil {
		return nil, fmt.Errorf("it is like %s, but %w", exportFormat, err)
	}
	if r.Origin == nil {
		r.Origin = &shared.Origin{Format: "flopdeck export"}
	}
	r.Origin.ID, r.Origin.Uploaded = r.ID, false
	r.Trace = nil // an export holds only its summary
	if !r.Status.Ended() {
		r.Status, r.Progress = shared.Interrupted, shared.Progress{}
		r.Notes = append(r.Notes, "This run was exported before it had ended.")
	}
	return r, nil
}
