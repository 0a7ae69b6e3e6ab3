package launch

import (
	"os"
	"sync"
)

// groups holds the processes of a program that have not been killed. Each leads a group with its children.
type groups struct {
	mu      sync.Mutex
	leaders map[*os.Process]bool
}

func (g *groups) add(leader *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.leaders == nil {
		g.leaders = map[*os.Process]bool{}
	}
	g.leaders[leader] = true
}

// terminate asks a group to end.
func (g *groups) terminate(leader *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.leaders[leader] {
		terminateGroup(leader)
	}
}

// kill ends a group and forgets it, since its number may then be given to another.
func (g *groups) kill(leader *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.leaders[leader] {
		killGroup(leader)
		delete(g.leaders, leader)
	}
}
