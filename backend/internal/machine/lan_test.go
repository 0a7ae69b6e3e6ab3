package machine

import (
	"net"
	"net/netip"
	"testing"
)

func TestTheLANAddressIsTheOneThatNeighboursReach(t *testing.T) {
	const up = net.FlagUp | net.FlagRunning
	at := func(name string, flags net.Flags, address string) port {
		return port{name: name, flags: flags, address: netip.MustParseAddr(address)}
	}
	loopback, docker, tunnel := at("lo", up|net.FlagLoopback, "127.0.0.1"), at("docker0", up, "172.17.0.1"), at("tun0", up|net.FlagPointToPoint, "10.8.0.2")
	wired, wireless := at("eth0", up, "192.0.2.7"), at("wlan0", up, "198.51.100.7")
	route := func(name, metric string) string {
		return name + "\t00000000\t010200C0\t0003\t0\t0\t" + metric + "\t00000000\t0\t0\t0\n"
	}
	const others = "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\tWindow\tIRTT\n" + "docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0\n"
	for _, c := range []struct {
		name         string
		ports        []port
		routes, want string
	}{
		{"the default route", []port{loopback, docker, wired, wireless}, route("wlan0", "600"), "198.51.100.7"},
		{"the cheaper default route", []port{wireless, wired}, route("wlan0", "600") + route("eth0", "100"), "192.0.2.7"},
		{"not a VPN", []port{tunnel, wireless}, route("tun0", "0") + route("wlan0", "600"), "198.51.100.7"},
		{"no default route", []port{loopback, docker, at("eth1", net.FlagUp, "10.0.0.1"), wired}, "", "192.0.2.7"},
		{"IPv4 first", []port{at("eth0", up, "2001:db8::7"), wired}, route("eth0", "0"), "192.0.2.7"},
		{"IPv6 alone", []port{docker, at("eth0", up, "fe80::7"), at("eth0", up, "2001:db8::7")}, "", "2001:db8::7"},
		{"no network", []port{loopback, at("eth0", 0, "192.0.2.7"), at("eth1", up, "fe80::7")}, "", "invalid IP"},
	} {
		if got, found := chooseAddress(c.ports, defaultRoutes(others+c.routes)); got.String() != c.want || found != got.IsValid() {
			t.Errorf("%s: %v, %v; want %s", c.name, got, found, c.want)
		}
	}
}
