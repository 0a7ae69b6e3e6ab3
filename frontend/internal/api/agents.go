package api

import "github.com/flopdeck/flopdeck/shared"

// Agents returns those that have joined the server since it started.
func Agents() (agents []shared.Agent, err error) {
	err = getAsOwner("/api/agents", &agents)
	return agents, err
}
