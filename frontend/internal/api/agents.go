package api

import (
	"net/http"

	"github.com/flopdeck/flopdeck/shared"
)

// Agents returns those that have joined the server since it started.
func Agents() (agents []shared.Agent, err error) {
	if token() == "" {
		return nil, ErrNotOwner
	}
	err = call(http.MethodGet, "/api/agents", nil, &agents)
	return agents, err
}
