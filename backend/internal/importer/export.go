package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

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
	// A newer format need not fit this one's types, and is refused for its version.
	if err := json.NewDecoder(strings.NewReader(start)).Decode(r); err != nil && r.Version <= shared.FormatVersion {
		return nil, fmt.Errorf("it begins like %s, but is cut off or damaged: %w", exportFormat, err)
	}
	if err := Adopt(r); err != nil {
		return nil, err
	}
	return r, nil
}

// Adopt makes a decoded export fit for this store, or says why it is not.
func Adopt(r *shared.Result) error {
	switch {
	case r.Version > shared.FormatVersion:
		return fmt.Errorf("it has format %d and this flopdeck reads up to %d; use a newer flopdeck", r.Version, shared.FormatVersion)
	case r.Version < 1:
		return errors.New(`it is JSON without the "version" of flopdeck's export`)
	}
	if err := validate(r); err != nil {
		return fmt.Errorf("it is like %s, but %w", exportFormat, err)
	}
	if r.Origin == nil {
		r.Origin = &shared.Origin{Format: "flopdeck export"}
	}
	r.Origin.ID, r.Origin.Uploaded, r.Origin.Stored = r.ID, false, time.Now()
	r.Trace = nil // an export holds only its summary
	if !r.Status.Ended() {
		r.Status, r.Progress = shared.Interrupted, shared.Progress{}
		r.Notes = append(r.Notes, "This run was exported before it had ended.")
	}
	if dropRunIDs(r) {
		r.Notes = append(r.Notes, "The runs of this sweep's points have stayed in the store that made them.")
	}
	return nil
}

// dropRunIDs reports whether a table named other runs. Their IDs lead nowhere here, and are the right to read them where they are.
func dropRunIDs(r *shared.Result) (dropped bool) {
	for i := range r.Sections {
		for j := range r.Sections[i].Tables {
			t := &r.Sections[i].Tables[j]
			for at := len(t.Columns) - 1; at >= 0; at-- {
				if !t.Columns[at].Runs {
					continue
				}
				t.Columns, dropped = slices.Delete(t.Columns, at, at+1), true
				for row := range t.Cases {
					t.Cases[row].Values = slices.Delete(t.Cases[row].Values, at, at+1)
				}
			}
		}
	}
	return dropped
}
