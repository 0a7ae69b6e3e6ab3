package shared

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Suite describes something that can be run. The command line makes its flags from it,
// and the dashboard its form.
type Suite struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	About   string   `json:"about"`
	Options []Option `json:"options,omitempty"`
	// InputFile names the original's input file, if the suite reads one.
	InputFile string `json:"inputFile,omitempty"`
	// Compares marks a suite that takes several transports in one run.
	Compares bool `json:"compares,omitempty"`
	// HasDefaults marks a suite that, without a preset, runs as its original does by default.
	HasDefaults bool `json:"hasDefaults,omitempty"`
}

// Option is one setting of a suite.
type Option struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	About   string `json:"about"`
	Default string `json:"default,omitempty"`
	// Choices lists the allowed values, where they are few.
	Choices []string `json:"choices,omitempty"`
	// Switch marks an option that is true or false.
	Switch bool `json:"switch,omitempty"`
	// Detail marks an option that a form shows only on request.
	Detail bool `json:"detail,omitempty"`
}

// Catalog is what a server can run, and with how many ranks it does by default.
type Catalog struct {
	Suites     []Suite  `json:"suites"`
	Transports []string `json:"transports"`
	// Kernels holds auto and the kernels that the server's CPU can run, fastest first.
	Kernels []string `json:"kernels"`
	Ranks   int      `json:"ranks"`
}

// suiteTitles holds the names that need more than a capital first letter.
var suiteTitles = map[string]string{
	AllSuites: "All suites", Exec: "Program", "hpcc": "HPC Challenge", "beff": "Latency and bandwidth", "randomaccess": "RandomAccess", "check": "Cluster check",
	"hpl": "HPL", "dgemm": "DGEMM", "stream": "STREAM", "ptrans": "PTRANS", "fft": "FFT", "imb": "IMB", "ipm": "IPM", "osu": "OSU",
}

// SuiteTitle returns a suite's name as headings and lists show it. It also knows those that only imported runs have.
func SuiteTitle(suite string) string {
	if strings.HasPrefix(suite, "imb-") { // another of IMB's programs, such as IMB-EXT
		return strings.ToUpper(suite)
	}
	_, first := utf8.DecodeRuneInString(suite)
	return cmp.Or(suiteTitles[suite], strings.ToUpper(suite[:first])+suite[first:])
}
