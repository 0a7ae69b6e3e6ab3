package launch

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const notRDMA = "Messages between hosts go over TCP. These are not RDMA figures, which on InfiniBand, Omni-Path or RoCE are much better."

// chooseNetwork sets the interface of each node, and returns their addresses and what is to be said of them.
// Wanted lists names of interfaces or subnets. Without any, a host uses the network on which it reached NATS.
func chooseNetwork(wanted string, nodes []shared.Node, hellos []*hello) (addresses, notes []string, err error) {
	if len(nodes) == 1 && wanted == "" {
		return nil, nil, nil
	}
	for i, h := range hellos {
		choose := func(c shared.Interface) bool { return isWanted(c, wanted) }
		if wanted == "" {
			choose = byDefault(h, hellos)
		}
		chosen := slices.IndexFunc(h.Interfaces, choose)
		switch {
		case chosen < 0 && wanted != "":
			return nil, nil, fmt.Errorf("--iface %s: host %s has %s", wanted, nodes[i].Name, listInterfaces(h.Interfaces))
		case chosen < 0:
			return nil, nil, fmt.Errorf("host %s has no network address", nodes[i].Name)
		}
		nodes[i].Network = h.Interfaces[chosen]
		addresses = append(addresses, prefixOf(nodes[i].Network).Addr().String())
	}
	if len(nodes) > 1 {
		notes = append(notes, notRDMA)
		if faster := fasterNetwork(nodes, hellos); faster != nil && wanted == "" {
			subnet := prefixOf(*faster).Masked()
			notes = append(notes, fmt.Sprintf("All hosts are also on a faster network, %s at %s. --iface %s would use it.", faster.Name, faster.Speed(), subnet))
		}
	}
	return addresses, notes, nil
}

// prefixOf returns an invalid prefix, which contains nothing, for an address that cannot be read.
func prefixOf(i shared.Interface) netip.Prefix {
	prefix, _ := netip.ParsePrefix(i.Address)
	return prefix
}

func addressOf(end string) netip.Addr {
	address, _ := netip.ParseAddrPort(end)
	return address.Addr().Unmap()
}

func isWanted(i shared.Interface, wanted string) bool {
	return slices.ContainsFunc(strings.Split(wanted, ","), func(word string) bool {
		subnet, err := netip.ParsePrefix(strings.TrimSpace(word))
		return strings.TrimSpace(word) == i.Name || err == nil && subnet.Contains(prefixOf(i).Addr())
	})
}

// byDefault returns the first test that one of a host's interfaces passes. The host of the
// NATS server reached that over loopback, so the other hosts must show which network is theirs.
func byDefault(own *hello, all []*hello) func(shared.Interface) bool {
	anyOther := func(holds func(*hello, netip.Prefix) bool) func(shared.Interface) bool {
		return func(i shared.Interface) bool {
			return slices.ContainsFunc(all, func(h *hello) bool { return h != own && holds(h, prefixOf(i)) })
		}
	}
	for _, test := range []func(shared.Interface) bool{
		func(i shared.Interface) bool { return prefixOf(i).Addr() == addressOf(own.Local) },
		anyOther(func(h *hello, p netip.Prefix) bool { return p.Addr() == addressOf(h.Remote) }),
		anyOther(func(h *hello, p netip.Prefix) bool { return p.Contains(addressOf(h.Local)) }),
	} {
		if slices.ContainsFunc(own.Interfaces, test) {
			return test
		}
	}
	return func(shared.Interface) bool { return true }
}

// fasterNetwork returns the first host's interface on a subnet where every host has its own address and a faster link.
func fasterNetwork(nodes []shared.Node, hellos []*hello) *shared.Interface {
	for _, candidate := range hellos[0].Interfaces {
		addresses := map[string]bool{}
		for n, h := range hellos {
			if i := slices.IndexFunc(h.Interfaces, func(i shared.Interface) bool {
				return prefixOf(candidate).Contains(prefixOf(i).Addr()) && i.Mbps > nodes[n].Network.Mbps && nodes[n].Network.Mbps > 0
			}); i >= 0 {
				addresses[h.Interfaces[i].Address] = true
			}
		}
		if len(addresses) == len(nodes) {
			return &candidate
		}
	}
	return nil
}

func listInterfaces(interfaces []shared.Interface) string {
	if len(interfaces) == 0 {
		return "no network address"
	}
	var words []string
	for _, i := range interfaces {
		words = append(words, i.Name+" "+i.Address)
	}
	return "only " + strings.Join(words, ", ")
}
