package shared

import "time"

// Origin says where a result came from that this store did not measure.
type Origin struct {
	// Format names what was read, such as "hpccoutf.txt".
	Format string `json:"format"`
	// Tool is the program that measured, with its version if that is known. It is empty for flopdeck's own exports.
	Tool string `json:"tool,omitempty"`
	File string `json:"file,omitempty"`
	// ID is the one that an exported result had.
	ID     string    `json:"id,omitempty"`
	Stored time.Time `json:"stored"`
	// Uploaded marks a result that somebody pushed to this server.
	Uploaded bool `json:"uploaded,omitempty"`
	// Stated holds what the text says about its system, in the text's order.
	Stated []Statement `json:"stated,omitempty"`
	// Text is the whole file as it was given. It may be large, so only exports carry it.
	Text string `json:"text,omitempty"`
}

// Statement is one thing that an imported text says.
type Statement struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// FromText reports whether the result was read from a report, and so holds only what that printed.
func (r *Result) FromText() bool { return r.Origin != nil && r.Origin.Tool != "" }

// Stated returns what an imported text says under a label, or "".
func (r *Result) Stated(label string) string {
	if r.Origin != nil {
		for _, s := range r.Origin.Stated {
			if s.Label == label {
				return s.Value
			}
		}
	}
	return ""
}

// Uploaded reports whether somebody pushed the result to this server.
func (r *Result) Uploaded() bool { return r.Origin != nil && r.Origin.Uploaded }

// ImportedRun is what a server answers for each run of a file that it has imported.
type ImportedRun struct {
	ID     string   `json:"id"`
	Format string   `json:"format"`
	Notes  []string `json:"notes,omitempty"`
}
