// Package room holds what a room's server, its students' ranks and its lecturer's page say to each other.
// It serves the backend's classroom, the rank that runs in a browser, and the dashboard.
package room

import (
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// The limits that pages state.
const (
	MostRooms    = 4
	MostStudents = 64
	// LongestName counts characters.
	LongestName = 24
	LongestRun  = 2 * time.Minute
)

// Board is the state of a room. Students get it without what is marked as the lecturer's.
type Board struct {
	// Present counts the students.
	Present int `json:"present"`
	// Run is the latest, if there has been one.
	Run *Run `json:"run,omitempty"`

	// The rest is the lecturer's.
	Code     string    `json:"code,omitempty"`
	Link     string    `json:"link,omitempty"`
	Opened   time.Time `json:"opened,omitzero"`
	Students []Student `json:"students,omitempty"`
	// Compiling is set until the students' program exists, and Problem says why it never will.
	Compiling bool   `json:"compiling,omitempty"`
	Problem   string `json:"problem,omitempty"`
}

// Student is somebody who has agreed to compute.
type Student struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Ready means that the device has loaded the program.
	Ready bool `json:"ready,omitempty"`
}

// Run is one ping-pong and one product, by the students who were ready when it started.
type Run struct {
	Number  int            `json:"number"`
	Product Product        `json:"product"`
	Status  shared.Status  `json:"status"`
	Verdict shared.Verdict `json:"verdict,omitempty"`
	Error   string         `json:"error,omitempty"`
	// Devices is in the order of the ranks, which fill the grid row by row.
	Devices []Device `json:"devices"`
	// Seconds and Gflops are those of a product that has passed its check.
	Seconds float64 `json:"seconds,omitempty"`
	Gflops  float64 `json:"gflops,omitempty"`

	// The rest is the lecturer's. ID is that of the stored run, and Unstored says why there is none.
	ID       string `json:"id,omitempty"`
	Unstored string `json:"unstored,omitempty"`
	// Picture holds the tiles of all ranks, each in its place, as rows of shades.
	Picture []byte `json:"picture,omitempty"`
}

// Device is one rank's line on the board. A figure is 0 until it is known.
type Device struct {
	Student int    `json:"student"`
	Name    string `json:"name"`
	// Latency is in milliseconds, and Bandwidth in MB/s.
	Latency   float64        `json:"latency,omitempty"`
	Bandwidth float64        `json:"bandwidth,omitempty"`
	Gflops    float64        `json:"gflops,omitempty"`
	Panels    int            `json:"panels,omitempty"`
	Verdict   shared.Verdict `json:"verdict,omitempty"`
	// Gone says how it dropped out, in words that follow its name.
	Gone string `json:"gone,omitempty"`
}

// Notice is a text message to a student, who must answer each one. An empty one asks only for that.
type Notice struct {
	// You is the student's ID, in the first notice.
	You   int    `json:"you,omitempty"`
	Board *Board `json:"board,omitempty"`
}

// Job is what a rank needs to start. A student's page finds it on the board.
type Job struct {
	Run     int     `json:"run"`
	Rank    int     `json:"rank"`
	Product Product `json:"product"`
}

// The sizes of ping-pong's messages.
const (
	ShortMessage = 8
	LongMessage  = 32 << 10
)

// Report is a text message from a student. An empty one is only a sign of life.
// A rank reports Short, Long, Solo, each Panel and Block, in that order and one at a time.
type Report struct {
	Ready bool `json:"ready,omitempty"`

	Run int `json:"run,omitempty"`
	// Short and Long count one-way trips of a message.
	Short *Timing `json:"short,omitempty"`
	Long  *Timing `json:"long,omitempty"`
	// Solo counts products that the device made alone, and Block is its part of the common one.
	Solo  *Timing `json:"solo,omitempty"`
	Block *Timing `json:"block,omitempty"`
	// Sums comes with Solo and Block. See [Product.Residual].
	Sums Vector `json:"sums,omitempty"`
	// Panel counts from 1, and Tile shows the rank's block after it.
	Panel int    `json:"panel,omitempty"`
	Tile  []byte `json:"tile,omitempty"`
	// Failure ends the run.
	Failure string `json:"failure,omitempty"`
}

// Timing is how long something took that was done Count times. A browser's clock is too coarse to time it once.
type Timing struct {
	Count   int     `json:"count"`
	Seconds float64 `json:"seconds"`
}

// Each returns the seconds of one time.
func (t Timing) Each() float64 { return t.Seconds / float64(t.Count) }
