package shared

import "time"

const (
	// AgentsRoute is the route of a run on agents.
	AgentsRoute = "agents"
	// RoomRoute is that of a run in students' browsers.
	RoomRoute = "room"
	// ServersMachine stands for the server's own machine among the agents of a [Submission]. No agent gets that name.
	ServersMachine = "localhost"
	// JoinVariable hands an agent its link, which holds a secret and so stays out of its arguments.
	JoinVariable = "FLOPDECK_JOIN"
)

// AgentState says whether an agent can take a run.
type AgentState string

// The states of an agent.
const (
	AgentIdle AgentState = "idle"
	AgentBusy AgentState = "busy"
	// AgentUnusable is that of an agent whose version is not the server's.
	AgentUnusable AgentState = "unusable"
	AgentGone     AgentState = "gone"
)

// Agent is a host that has joined a server. All about its hardware is its own word.
type Agent struct {
	Name  string     `json:"name"`
	State AgentState `json:"state"`
	Since time.Time  `json:"since"`
	// Run is the ID of the run that keeps it busy.
	Run string `json:"run,omitempty"`
	// Problem says why it is unusable or gone.
	Problem string `json:"problem,omitempty"`

	Version      string `json:"version"`
	CPU          string `json:"cpu"`
	Architecture string `json:"architecture"`
	OS           string `json:"os"`
	Cores        int    `json:"cores"`
	Memory       int    `json:"memory"`
	// Ranks is how many it starts by default.
	Ranks int `json:"ranks"`
	// Interfaces has that by which it reached the server first.
	Interfaces []Interface `json:"interfaces"`
}

// Usable reports whether a run may be started on the agent, if only to wait for it.
func (a *Agent) Usable() bool { return a.State == AgentIdle || a.State == AgentBusy }
