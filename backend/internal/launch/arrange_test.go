package launch

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

func TestDeal(t *testing.T) {
	for _, c := range []struct {
		size       int
		room, want []int
		inOrder    bool
	}{
		{0, []int{4, 2}, []int{4, 2}, false},
		{4, []int{4, 4}, []int{2, 2}, false},
		{4, []int{4, 4}, []int{4, 0}, true},
		{9, []int{2, 16}, []int{2, 7}, false},
		{1, []int{2, 2}, []int{1, 0}, false},
		{7, []int{1, 2}, []int{3, 4}, true},
	} {
		if got := deal(c.size, c.room, c.inOrder); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestNoSeatIsOverfilledWhileAnotherHasRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, room := rapid.IntRange(1, 100).Draw(t, "size"), rapid.SliceOfN(rapid.IntRange(1, 16), 1, 8).Draw(t, "room")
		over, under := false, false
		for i, count := range deal(size, room, rapid.Bool().Draw(t, "in order")) {
			size, over, under = size-count, over || count > room[i], under || count < room[i]
		}
		if size != 0 || over && under {
			t.Errorf("%d ranks are left, over %v, under %v", size, over, under)
		}
	})
}

func TestChooseNetwork(t *testing.T) {
	host := func(local string, number string) *hello {
		return &hello{Local: local + ":5", Remote: "10.0.0.1:4", Interfaces: []shared.Interface{
			{Name: "docker0", Address: "172.17.0.1/16", Mbps: 10000},
			{Name: "eth0", Address: "10.0.0." + number + "/24", Mbps: 1000},
			{Name: "ib0", Address: "10.9.0." + number + "/24", Mbps: 100000},
		}}
	}
	hellos := []*hello{host("127.0.0.1", "1"), host("10.0.0.2", "2")}
	for wanted, want := range map[string]string{
		"":                 "10.0.0.1 10.0.0.2 " + notRDMA + " All hosts are also on a faster network, ib0 at 100 Gb/s. --iface 10.9.0.0/24 would use it.",
		"ib0":              "10.9.0.1 10.9.0.2 " + notRDMA,
		"en0, 10.9.0.0/16": "10.9.0.1 10.9.0.2 " + notRDMA,
		"10.9.0.0/31":      "--iface 10.9.0.0/31: host b has only docker0 172.17.0.1/16, eth0 10.0.0.2/24, ib0 10.9.0.2/24",
	} {
		addresses, notes, err := chooseNetwork(wanted, []shared.Node{{Name: "a"}, {Name: "b"}}, hellos)
		got := strings.Join(append(addresses, notes...), " ")
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("--iface %q: %s", wanted, got)
		}
	}
}
