package doctor

import (
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Survey is all that the owner has learnt.
type Survey struct {
	Hosts []Host
	// Absent lists the hosts that did not join, or left.
	Absent []Absence
	// Owner is the name of the machine that asked, and OwnerFindings is what [ExamineOwner] found there.
	Owner         string
	OwnerFindings []Finding
	// Faster says that the hosts share a faster network than the one chosen, if they do.
	Faster string
}

// Host is one that was examined. Its node has the network that a run would choose.
type Host struct {
	shared.Node
	Findings []Finding
	// Skew is the least by which its clock is ahead of the owner's, or behind it.
	Skew time.Duration
	// Deaf says why it could not listen for calls.
	Deaf string
	// Calls holds the outcome of each call that it made, by the name of the host that it called.
	Calls map[string]Outcome
}

// Absence is a host and its trouble, in words that follow its name.
type Absence struct{ Host, Trouble string }
