package launch

import (
	"encoding/json"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Invitation is all that a process needs to take a seat. It is as secret as the run.
type Invitation struct {
	Seat int `json:"seat"`
	// Name is what the process is to call its host, if not by its host name.
	Name string `json:"name,omitempty"`
	// URLs are tried in turn. A process on the host with the identity Near tries Loopback first.
	URLs     []string      `json:"urls"`
	Loopback string        `json:"loopback,omitempty"`
	Near     string        `json:"near,omitempty"`
	Secret   ranks.Secret  `json:"secret"`
	Access   *ranks.Access `json:"access,omitempty"`
	// Program is never encoded, or a server could have an agent run anything.
	Program *Program `json:"-"`
	// shortcut takes the program's output from a keeper in the owner's own process, which spares encoding it.
	shortcut chan<- programNews
}

// news is what a seat tells the owner. One field is set.
type news struct {
	// Version comes first and alone, so that every release can read it of every other.
	Version string          `json:"version,omitempty"`
	Hello   *hello          `json:"hello,omitempty"`
	Answer  json.RawMessage `json:"answer,omitempty"`
	Started *child          `json:"started,omitempty"`
	Exited  *child          `json:"exited,omitempty"`
	Sensed  *senseNews      `json:"sensed,omitempty"`
	Program *programNews    `json:"program,omitempty"`
	Failure string          `json:"failure,omitempty"`
}

// hello describes a seat's process and its host.
type hello struct {
	PID        int                `json:"pid"`
	Process    machine.Process    `json:"process"`
	Identity   machine.Identity   `json:"identity"`
	Node       shared.Node        `json:"node"`
	Share      ranks.Share        `json:"share"`
	Interfaces []shared.Interface `json:"interfaces"`
	// Local and Remote are the ends of its connection to NATS.
	Local  string `json:"local"`
	Remote string `json:"remote"`
	// NoProgram says why the host cannot run the program of the run.
	NoProgram string `json:"noProgram,omitempty"`
}

// child is a rank that a keeper has started.
type child struct {
	Rank int `json:"rank"`
	PID  int `json:"pid"`
	// Ending says how it ended, and what it wrote.
	Ending string `json:"ending,omitempty"`
}

// order is what the owner tells a seat. One field is set.
type order struct {
	// Reserve asks for the host's place in its queue. The answer is true once the seat has it,
	// and follows a new hello. An answer of false comes first if there is a wait.
	Reserve bool  `json:"reserve,omitempty"`
	Run     *span `json:"run,omitempty"`
	// Evict asks for the removal of frozen seats on the same host. The answer comes first.
	Evict []machine.Process `json:"evict,omitempty"`
	// Checkup asks for a part of the doctor's examination.
	Checkup *checkup `json:"checkup,omitempty"`
	// Sense starts the sampling of the sensors, or asks for a reading.
	Sense   *senseOrder   `json:"sense,omitempty"`
	Program *programOrder `json:"program,omitempty"`
}

// span is Count ranks from First on, of Size in all.
type span struct {
	First int `json:"first"`
	Count int `json:"count"`
	Size  int `json:"size"`
	// Merged gives each rank of a program one pipe for its output and its errors, which keeps their order.
	Merged bool `json:"merged,omitempty"`
}
