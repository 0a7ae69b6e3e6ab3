package shared

import (
	"fmt"
)

// Node is one host of a run. A zero field could not be detected.
type Node struct {
	// Name is that by which the user chose the host, or else its own.
	Name   string `json:"name"`
	Ranks  int    `json:"ranks"`
	System System `json:"system"`
	// Kernel names the fastest kernels that its CPU can run.
	Kernel    string `json:"kernel,omitempty"`
	Governor  string `json:"governor,omitempty"`
	BIOS      string `json:"bios,omitempty"`
	HugePages string `json:"hugePages,omitempty"`
	// Network is the interface on which its ranks took TCP connections from other hosts.
	Network Interface `json:"network,omitzero"`
	// Machine is the same, from 1 up, for hosts that run on one operating system and share its cores, as containers do.
	Machine int `json:"machine,omitempty"`
}

// Interface is one address of a network interface.
type Interface struct {
	Name string `json:"name"`
	// Address has the length of the subnet's prefix, as in 10.0.0.7/24.
	Address string `json:"address,omitempty"`
	// Mbps is the link speed in megabits per second.
	Mbps int `json:"mbps,omitempty"`
	MTU  int `json:"mtu,omitempty"`
}

// Speed returns the link speed with its unit, or "" if it is unknown.
func (i Interface) Speed() string {
	if i.Mbps >= 1000 {
		return fmt.Sprintf("%g Gb/s", float64(i.Mbps)/1000)
	}
	return known(i.Mbps > 0, "%d Mb/s", i.Mbps)
}

// Routing says how a run reaches other hosts, before any has answered.
type Routing struct {
	Route string `json:"route"`
	// Hosts is 0 where a launcher chooses them.
	Hosts int `json:"hosts,omitempty"`
}

// Joining says where a run takes place, once all its hosts have answered.
type Joining struct {
	// Spec has the defaults that depend on the hosts.
	Spec  Spec   `json:"spec"`
	Route string `json:"route"`
	Nodes []Node `json:"nodes"`
}

func (r *Result) join(j *Joining) {
	r.Spec, r.Route, r.Nodes, r.Awaited = j.Spec, j.Route, j.Nodes, 0
	if len(j.Nodes) > 0 {
		// The machine that started the run may be a laptop, whose hardware explains nothing.
		starter := r.System
		r.System = j.Nodes[0].System
		r.System.Host, r.System.User, r.System.Group, r.System.Entered = starter.Host, starter.User, starter.Group, starter.Entered
	}
}
