// Package doctor finds what would stop or spoil a run on some hosts, and says how to mend it.
//
// [Examine], [Listen] and [Call] work on each host. The owner collects their answers in a [Survey],
// of which [Diagnose] makes the report.
package doctor

import "fmt"

// Level says how much a finding matters.
type Level string

const (
	// Problem would stop or spoil a run.
	Problem Level = "problem"
	// Advice leaves a run valid, but its figures may be lower or less steady than they could be.
	Advice Level = "advice"
	// Unknown is what could not be read.
	Unknown Level = "unknown"
	// Fine was checked, and needs nothing.
	Fine Level = "fine"
)

// levels are in the order of the report.
var levels = []Level{Problem, Advice, Unknown, Fine}

// Finding is the outcome of one check on one host.
type Finding struct {
	Level Level  `json:"level"`
	Topic string `json:"topic"`
	// Text and Remedy leave the host's own figures to Seen, so that hosts with one trouble fold together.
	Text   string `json:"text,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	Seen   string `json:"seen,omitempty"`
}

// someHost in a remedy stands for the name of the first host that has the finding.
const someHost = "{host}"

func fine() Finding                       { return Finding{Level: Fine} }
func problem(text, remedy string) Finding { return Finding{Level: Problem, Text: text, Remedy: remedy} }
func advice(text, remedy string) Finding  { return Finding{Level: Advice, Text: text, Remedy: remedy} }

func unreadable(path string) Finding {
	return Finding{Level: Unknown, Text: "/" + path + " cannot be read."}
}

func (f Finding) seeing(format string, args ...any) Finding {
	f.Seen = fmt.Sprintf(format, args...)
	return f
}

func (f Finding) about(topic string) Finding {
	f.Topic = topic
	return f
}
