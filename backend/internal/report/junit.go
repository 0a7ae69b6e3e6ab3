package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

type junitSuite struct {
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr,omitempty"`
	Hostname   string          `xml:"hostname,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`

	named map[string]int
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// junitProblem has its message twice, since some readers show only the attribute, and others only the text.
type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func problem(message string, more ...string) *junitProblem {
	return &junitProblem{message, strings.Join(append([]string{message}, more...), "\n")}
}

// WriteJUnit writes a test case for the run itself, for each section's check, for each finding, and for the rounds.
// The names of the cases hold nothing measured, so that CI can follow each from build to build.
func WriteJUnit(w io.Writer, r *shared.Result) error {
	s := &junitSuite{Name: "flopdeck." + r.Spec.Suite, Time: junitSeconds(r.Started, r.Ended), Hostname: r.System.Host, named: map[string]int{}}
	s.Properties = []junitProperty{{"flopdeck", r.System.Version}}
	if !r.Started.IsZero() {
		s.Timestamp = r.Started.UTC().Format("2006-01-02T15:04:05")
	}
	ending := junitCase{Name: "finishes", Output: strings.Join(r.Notes, "\n")}
	if r.Status != shared.Finished {
		ending.Error = problem(strings.TrimSuffix(fmt.Sprintf("the run is %s: %s", r.Status, r.Error), ": "))
	}
	s.add("run", ending)
	if len(r.Rounds) > 0 {
		s.add("run", roundsCase(r))
	}
	for i := range r.Sections {
		if section := &r.Sections[i]; !section.Done() || section.Verdict != "" {
			s.add("check", checkCase(section))
		}
	}
	if j := r.Judgement; j != nil {
		for _, f := range j.Findings {
			s.addFinding(f, j.Remarks())
		}
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name    `xml:"testsuites"`
		Suite   *junitSuite `xml:"testsuite"`
	}{Suite: s}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
	}
	return err
}

func junitSeconds(from, to time.Time) string {
	if from.IsZero() || to.Before(from) {
		return "0"
	}
	return fmt.Sprintf("%.3f", to.Sub(from).Seconds())
}

func (s *junitSuite) add(class string, c junitCase) {
	c.Class, c.Time = s.Name+"."+class, cmp.Or(c.Time, "0")
	// GitLab drops a case whose name it has seen.
	id := class + " " + c.Name
	if s.named[id]++; s.named[id] > 1 {
		c.Name += fmt.Sprintf(" (%d)", s.named[id])
	}
	switch s.Tests++; {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
	s.Cases = append(s.Cases, c)
}

func checkCase(section *shared.Section) junitCase {
	c := junitCase{Name: section.Name, Time: junitSeconds(section.Started, section.Finished)}
	switch {
	case section.Verdict == shared.Failed:
		c.Failure = problem("the check failed in " + section.Name)
	case !section.Done():
		c.Error = problem("the run has not got to the end of " + section.Name)
	case section.Verdict != shared.Passed:
		c.Skipped = problem("the results were not checked")
	}
	for _, f := range section.Figures {
		if f.Better != "" && !f.Value.IsZero() {
			number, unit := f.Score()
			c.Output += strings.TrimSpace(f.Key+": "+number+" "+unit) + "\n"
		}
	}
	return c
}

func (s *junitSuite) addFinding(f shared.Finding, remarks []string) {
	class, c := "baseline", junitCase{Name: f.Key}
	if f.Baseline.IsZero() {
		// GitLab has told names apart by their letters and digits alone.
		words := map[string]string{">=": "at least", "<=": "at most", ">": "above", "<": "below", "=": "is"}
		class, c.Name, remarks = "expect", f.Key+" "+strings.Replace(f.Wanted(), f.Operator, words[f.Operator], 1), nil
	}
	switch f.Acceptance {
	case shared.Met:
		c.Output = f.String()
	case shared.Short:
		c.Failure = problem(f.String(), remarks...)
	default:
		c.Error = problem(f.String())
	}
	s.add(class, c)
}

func roundsCase(r *shared.Result) junitCase {
	c := junitCase{Name: "every round passes", Output: r.RoundsAbout()}
	var reasons []string
	for _, row := range slices.DeleteFunc(slices.Clone(r.Rounds), func(row shared.Rounds) bool { return !row.Wrong() }) {
		reasons = append(reasons, row.Reason)
	}
	if reasons != nil {
		c.Failure = problem(c.Output, reasons...)
	}
	return c
}
