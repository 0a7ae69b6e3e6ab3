// Package control is the control plane: over NATS, ranks fetch their job, find one another, and
// report to the process that owns the run.
package control

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/shared"
)

// Job is what the ranks are to do, and with how much of the host.
type Job struct {
	Spec shared.Spec   `json:"spec"`
	Host host.Capacity `json:"host"`
	// Watched means that a browser on this host may be showing the run.
	Watched bool `json:"watched"`
}

// Report is one message from a rank to the owner. One of the fields after Rank is set.
type Report struct {
	Rank int `json:"rank"`
	// Event comes from rank 0 only, unless it is a profile.
	Event     *shared.Event `json:"event,omitempty"`
	Heartbeat *Heartbeat    `json:"heartbeat,omitempty"`
	Failure   string        `json:"failure,omitempty"`
	// Done means that the rank has run every step, and waits for the owner to hang up.
	Done bool `json:"done,omitempty"`
	// Flushed answers the owner's last call: the rank has sent all that it had recorded.
	Flushed bool `json:"flushed,omitempty"`
}

// HeartbeatInterval is the time between a rank's heartbeats.
const HeartbeatInterval = 500 * time.Millisecond

// Heartbeat says that a rank is alive, and what it is doing.
type Heartbeat struct {
	Section string `json:"section"`
	// Done is the finished share of the section, or 0 if the rank does not know.
	Done float64 `json:"done"`
	// Calls counts the rank's communicator calls, and Call describes the latest.
	Calls uint32 `json:"calls"`
	Call  string `json:"call"`
}

// Secret admits a process to one run. Everything else that the run's processes share is derived from it.
type Secret string

func (s Secret) derive(purpose string) string {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(purpose))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Credentials returns the NATS user and password of the run.
func (s Secret) Credentials() (user, password string) {
	return "run-" + s.derive("user")[:8], s.derive("password")
}

// Subjects returns the pattern of all NATS subjects that the run uses.
func (s Secret) Subjects() string { return s.subject(">") }

func (s Secret) subject(name string) string {
	return "flopdeck." + s.derive("subjects")[:8] + "." + name
}

// patience is long because a new rank may share its core with many others that are starting.
const patience = 2 * time.Minute

// connect never reconnects: NATS would lose messages meanwhile, and say that it had sent them.
func (s Secret) connect(url string, options ...nats.Option) (*nats.Conn, error) {
	return nats.Connect(url, append(options, nats.UserInfo(s.Credentials()), nats.CustomInboxPrefix(s.subject("reply")),
		nats.NoReconnect(), nats.Timeout(patience))...)
}

// Ticket is all that a process needs to become a rank.
type Ticket struct {
	Rank, Size int
	// URL is that of the NATS server.
	URL    string
	Secret Secret
}

// The environment carries a ticket, because other users can read a command line.
const (
	rankVariable   = "FLOPDECK_RANK"
	sizeVariable   = "FLOPDECK_SIZE"
	urlVariable    = "FLOPDECK_NATS"
	secretVariable = "FLOPDECK_SECRET"
)

// Environment returns the variables that hand the ticket to a new process.
func (t Ticket) Environment() []string {
	return []string{
		rankVariable + "=" + strconv.Itoa(t.Rank), sizeVariable + "=" + strconv.Itoa(t.Size),
		urlVariable + "=" + t.URL, secretVariable + "=" + string(t.Secret),
	}
}

// TicketFromEnvironment is the inverse of [Ticket.Environment].
func TicketFromEnvironment() (Ticket, error) {
	t := Ticket{URL: os.Getenv(urlVariable), Secret: Secret(os.Getenv(secretVariable))}
	_, err := fmt.Sscan(os.Getenv(rankVariable)+" "+os.Getenv(sizeVariable), &t.Rank, &t.Size)
	if err != nil || t.Rank < 0 || t.Rank >= t.Size || t.URL == "" || t.Secret == "" {
		return t, fmt.Errorf("a rank needs %s, %s, %s and %s, which flopdeck sets when it starts one", rankVariable, sizeVariable, urlVariable, secretVariable)
	}
	return t, nil
}

// offering is one rank's part of an exchange.
type offering struct {
	Rank  int    `json:"rank"`
	Value []byte `json:"value"`
}
