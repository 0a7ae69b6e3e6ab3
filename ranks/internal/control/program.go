package control

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// protocol numbers all that a user's program shares with flopdeck: the ticket and the control messages. The program
// holds the code of the release that it was built with, and its data goes only to other copies of itself.
//
// A new key of a message, which an older program ignores, needs no new number. After any
// other change the number rises, and flopdeck goes on serving the earlier ones.
const protocol = 1

// served lists the protocols that this flopdeck speaks with a program.
const served = "1"

const protocolsVariable = "FLOPDECK_PROTOCOLS"

// ProgramEnvironment is [Ticket.Environment] for a user's program.
func (t Ticket) ProgramEnvironment() []string {
	return append(t.Environment(), protocolsVariable+"="+served)
}

// TakeProgramTicket returns nil unless flopdeck exec has started this process. It takes the ticket
// out of the environment, or a child of the program would pass for its parent.
func TakeProgramTicket() (*Ticket, error) {
	offered := os.Getenv(protocolsVariable)
	if offered == "" {
		return nil, nil
	}
	if !slices.Contains(strings.Split(offered, ","), strconv.Itoa(protocol)) {
		return nil, fmt.Errorf("this program speaks protocol %d, and the flopdeck that started it only %s; build both from one release", protocol, offered)
	}
	t, err := TicketFromEnvironment()
	for _, name := range []string{protocolsVariable, urlVariable, secretVariable, accessVariable} {
		_ = os.Unsetenv(name)
	}
	return &t, err
}

// Close leaves the run.
func (m *Member) Close() { m.conn.Close() }
