package control

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
)

// Ticket is all that a process needs to become a rank.
type Ticket struct {
	Rank, Size int
	// URL is that of the NATS server.
	URL    string
	Secret Secret
	// Access is nil for the server that the run's owner embeds.
	Access *Access
}

// The environment carries a ticket, because other users can read a command line.
const (
	rankVariable   = "FLOPDECK_RANK"
	sizeVariable   = "FLOPDECK_SIZE"
	urlVariable    = "FLOPDECK_NATS"
	secretVariable = "FLOPDECK_SECRET"
	accessVariable = "FLOPDECK_ACCESS"
)

// Environment returns the variables that hand the ticket to a new process.
func (t Ticket) Environment() []string {
	access, _ := json.Marshal(t.Access) // bytes always encode
	return []string{
		rankVariable + "=" + strconv.Itoa(t.Rank), sizeVariable + "=" + strconv.Itoa(t.Size),
		urlVariable + "=" + t.URL, secretVariable + "=" + string(t.Secret), accessVariable + "=" + string(access),
	}
}

// TicketFromEnvironment is the inverse of [Ticket.Environment].
func TicketFromEnvironment() (Ticket, error) {
	t := Ticket{URL: os.Getenv(urlVariable), Secret: Secret(os.Getenv(secretVariable))}
	_, err := fmt.Sscan(os.Getenv(rankVariable)+" "+os.Getenv(sizeVariable), &t.Rank, &t.Size)
	if access := os.Getenv(accessVariable); access != "" && err == nil {
		err = json.Unmarshal([]byte(access), &t.Access)
	}
	if err != nil || t.Rank < 0 || t.Rank >= t.Size || t.URL == "" || t.Secret == "" {
		return t, fmt.Errorf("a rank needs %s, %s, %s and %s, which flopdeck sets when it starts one", rankVariable, sizeVariable, urlVariable, secretVariable)
	}
	return t, nil
}
