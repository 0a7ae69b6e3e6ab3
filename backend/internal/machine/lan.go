package machine

import (
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// port is one address of a network interface.
type port struct {
	name      string
	flags     net.Flags
	address   netip.Addr
	bits, mtu int
}

// LANAddress returns the address at which other machines most likely reach this one. It sends nothing to find out.
func LANAddress() (address netip.Addr, found bool) { return chooseAddress(ports(), routeMetrics()) }

// Interfaces returns every address at which other machines may reach this one, the likeliest first.
func Interfaces() (list []shared.Interface) {
	for _, p := range byPromise(ports(), routeMetrics()) {
		speed, _ := strconv.Atoi(kernelFile("/sys/class/net/" + p.name + "/speed")) // it is -1 or missing where unknown
		list = append(list, shared.Interface{Name: p.name, Address: netip.PrefixFrom(p.address, p.bits).String(), Mbps: max(0, speed), MTU: p.mtu})
	}
	return list
}

func ports() (all []port) {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			if prefix, err := netip.ParsePrefix(a.String()); err == nil {
				all = append(all, port{name: i.Name, flags: i.Flags, address: prefix.Addr(), bits: prefix.Bits(), mtu: i.MTU})
			}
		}
	}
	return all
}

// routeMetrics is empty without Linux's routing table, and the interfaces alone then decide.
func routeMetrics() map[string]int { return defaultRoutes(kernelFile("/proc/net/route")) }

// defaultRoutes returns the metric of each interface that has a default route in Linux's routing table.
func defaultRoutes(table string) map[string]int {
	const name, destination, metric, mask = 0, 1, 6, 7
	metrics := map[string]int{}
	for line := range strings.Lines(table) {
		if f := strings.Fields(line); len(f) > mask && f[destination] == "00000000" && f[mask] == "00000000" {
			metrics[f[name]], _ = strconv.Atoi(f[metric])
		}
	}
	return metrics
}

// guestNetworks begin the names of the interfaces that lead only to this host's containers and virtual machines.
var guestNetworks = []string{"docker", "br-", "virbr", "veth", "cni", "podman", "lxc", "lxd", "vmnet", "vboxnet", "bridge1"}

func chooseAddress(ports []port, metrics map[string]int) (netip.Addr, bool) {
	if ports = byPromise(ports, metrics); len(ports) == 0 {
		return netip.Addr{}, false
	}
	return ports[0].address, true
}

// byPromise keeps the ports that another machine could use, and puts the likeliest first.
func byPromise(ports []port, metrics map[string]int) []port {
	ports = slices.DeleteFunc(ports, func(p port) bool {
		return p.flags&net.FlagUp == 0 || p.flags&net.FlagLoopback != 0 || !p.address.IsGlobalUnicast()
	})
	// drawbacks lists what speaks against an address, the gravest first.
	drawbacks := func(p port) []int {
		metric, routed := metrics[p.name]
		if !routed {
			metric = math.MaxInt
		}
		guests := !routed && slices.ContainsFunc(guestNetworks, func(prefix string) bool { return strings.HasPrefix(p.name, prefix) })
		unplugged, tunnel := p.flags&net.FlagRunning == 0, p.flags&net.FlagPointToPoint != 0
		return []int{oneIf(guests || unplugged), oneIf(tunnel), oneIf(p.address.Is6()), metric}
	}
	slices.SortStableFunc(ports, func(a, b port) int { return slices.Compare(drawbacks(a), drawbacks(b)) })
	return ports
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
