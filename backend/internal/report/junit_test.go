package report

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func TestJUnitKeepsTextAsTextAndAnAbortAsAnError(t *testing.T) {
	const hostile = "]]></error><testcase name=\"x\"/>&\x00\x1b\xff\uffff"
	now := time.Now()
	r := &shared.Result{Status: shared.Aborted, Error: hostile, Spec: shared.Spec{Suite: hostile}, Rounds: []shared.Rounds{{First: 1, Last: 1, Short: 1, Reason: hostile}}}
	r.Sections = []shared.Section{
		{Name: hostile, Finished: now, Verdict: shared.Passed}, {Name: hostile, Finished: now, Verdict: shared.Failed},
		{Name: "unchecked", Finished: now, Verdict: shared.Unchecked}, {Name: "unfinished"},
	}
	r.Judgement = &shared.Judgement{Findings: []shared.Finding{{Key: hostile, Acceptance: shared.Short}, {Key: "open"}, {Key: "met", Acceptance: shared.Met}}}
	var out bytes.Buffer
	var read struct {
		Suite junitSuite `xml:"testsuite"`
	}
	if err := WriteJUnit(&out, r); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &read); err != nil {
		t.Fatal(err)
	}
	s := read.Suite
	if len(s.Cases) != 9 || s.Tests != 9 || s.Failures != 3 || s.Errors != 3 || s.Skipped != 1 || s.Cases[2].Name == s.Cases[3].Name ||
		!strings.Contains(s.Cases[0].Error.Text, "]]></error>") {
		t.Errorf("it reads as %+v", s)
	}
}
