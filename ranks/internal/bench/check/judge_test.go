package check

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

// cluster is a synthetic one. Its faults are the shares of their speed that parts keep.
type cluster struct {
	nodes []shared.Node
	// cpu slows a node and its links, sending only what it sends, and links a pair both ways.
	cpu, sending map[int]float64
	links, trips map[pair]float64
	wrong        map[pair]bool
	// weather returns the share of its speed that something has in the nth test of its own.
	weather func(p pair, nth int) float64
	noise   float64
	late    bool

	tests      map[pair]int
	linkRounds int
}

func newCluster(size int) *cluster {
	c := &cluster{nodes: make([]shared.Node, size), cpu: map[int]float64{}, sending: map[int]float64{}, links: map[pair]float64{}, tests: map[pair]int{}}
	for i := range c.nodes {
		c.nodes[i] = shared.Node{Ranks: 8, Governor: "performance", System: shared.System{CPU: "big", Cores: 8, Memory: 64 << 30}}
	}
	return c
}

func kept[K comparable](shares map[K]float64, key K) float64 {
	if share, faulty := shares[key]; faulty {
		return share
	}
	return 1
}

func (c *cluster) read(p pair, random *rand.Rand) reading {
	a, b := p[0], p[1]
	speed := func(host int) float64 {
		return kept(c.cpu, host) * map[string]float64{"big": 1, "small": 0.1}[c.nodes[host].System.CPU]
	}
	link := min(speed(a), speed(b)) * kept(c.links, p)
	r := reading{rates: rates{1000 * link * kept(c.sending, a), 1000 * link * kept(c.sending, b), 2e4 * kept(c.trips, p)}, wrong: [3]bool{c.wrong[p]}}
	if a == b {
		all := speed(a) * float64(c.nodes[a].Ranks)
		r.rates = rates{40 * all, 10 * all, 30 * all}
	}
	for i := range r.rates {
		if r.rates[i] *= 1 - c.noise*random.Float64(); c.weather != nil {
			r.rates[i] *= c.weather(p, c.tests[p])
		}
	}
	c.tests[p]++
	return r
}

func (c *cluster) rounds() [][]pair {
	return tournament(len(c.nodes), roundCount(len(c.nodes), false), rand.New(rand.NewPCG(1, 2)))
}

// examine returns the ranking, and each finding that is not healthy by its host or hosts.
func (c *cluster) examine(seed uint64) (ranking []standing, found map[string]findings.Finding) {
	random := rand.New(rand.NewPCG(seed, 0))
	x := examiner{threshold: defaultThreshold / 100.0, together: linksTogether, late: func() bool { return c.late }}
	x.measure = func(_ string, pairs []pair) (readings []reading) {
		busy := map[int]bool{}
		for _, p := range pairs {
			if busy[p[0]] || busy[p[1]] {
				panic(fmt.Sprint("a host is twice in ", pairs))
			}
			busy[p[0]], busy[p[1]], readings = true, true, append(readings, c.read(p, random))
		}
		if pairs[0][0] != pairs[0][1] {
			c.linkRounds++
		}
		return readings
	}
	nodes := x.nodes(c.nodes)
	links := x.links(c.nodes, nodes, c.rounds())
	ranking, found = rank(c.nodes, nodes, links), map[string]findings.Finding{}
	for _, s := range slices.Concat(nodes, links) {
		if s.pair[0] == s.pair[1] && s.finding != findings.Healthy {
			found[fmt.Sprint(s.pair[0])] = s.finding
		} else if s.finding.Blamed() || s.suspect() || s.finding == findings.Recovered {
			found[fmt.Sprintf("%d-%d", s.pair[0], s.pair[1])] = s.finding
		}
	}
	return ranking, found
}

func TestFindings(t *testing.T) {
	type found = map[string]findings.Finding
	small := func(c *cluster, hosts ...int) {
		for _, host := range hosts {
			c.nodes[host].System.CPU = "small"
		}
	}
	for name, test := range map[string]struct {
		size  int
		spoil func(*cluster)
		want  found
	}{
		"healthy":                        {8, func(*cluster) {}, nil},
		"one host":                       {1, func(*cluster) {}, found{"0": findings.Alone}},
		"within the threshold":           {8, func(c *cluster) { c.cpu[2] = 0.9 }, nil},
		"a slow CPU excuses its links":   {8, func(c *cluster) { c.cpu[0] = 0.5 }, found{"0": findings.Slow}},
		"half of the nodes slow":         {4, func(c *cluster) { c.cpu[0], c.cpu[3] = 0.5, 0.5 }, found{"0": findings.Slow, "3": findings.Slow}},
		"a node and a link":              {8, func(c *cluster) { c.cpu[3], c.links[pair{1, 5}] = 0.5, 0.5 }, found{"3": findings.Slow, "1-5": findings.Slow}},
		"one link of three":              {3, func(c *cluster) { c.links[pair{0, 2}] = 0.5 }, found{"0-2": findings.Slow}},
		"two links of one node":          {8, func(c *cluster) { c.links[pair{1, 2}], c.links[pair{1, 3}] = 0.5, 0.5 }, found{"1-2": findings.Slow, "1-3": findings.Slow}},
		"high latency":                   {5, func(c *cluster) { c.trips = map[pair]float64{{1, 2}: 0.1, {3, 4}: 0.5} }, found{"1-2": findings.Slow}},
		"one of three sends slowly":      {3, func(c *cluster) { c.sending[1] = 0.1 }, found{"1": findings.BadNetwork}},
		"two send slowly":                {7, func(c *cluster) { c.sending[1], c.sending[6] = 0.1, 0.6 }, found{"1": findings.BadNetwork, "6": findings.BadNetwork}},
		"two hosts have no majority":     {2, func(c *cluster) { c.cpu[1] = 0.5 }, found{"1": findings.Unconfirmed}},
		"wrong results need no majority": {2, func(c *cluster) { c.wrong = map[pair]bool{{1, 1}: true} }, found{"0": findings.Alone, "1": findings.Wrong}},
		"nor do changed messages":        {2, func(c *cluster) { c.wrong = map[pair]bool{{0, 1}: true} }, found{"0-1": findings.Wrong}},
		"two models":                     {7, func(c *cluster) { small(c, 0, 2, 4) }, nil},
		"a slow one of the small":        {7, func(c *cluster) { small(c, 0, 2, 4); c.cpu[2] = 0.5 }, found{"2": findings.Slow}},
		"the only one of its model":      {5, func(c *cluster) { small(c, 3) }, found{"3": findings.Alone}},
		"fewer ranks by choice":          {5, func(c *cluster) { c.nodes[0].Ranks = 4 }, found{"0": findings.Alone}},
		"lost cores":                     {5, func(c *cluster) { c.nodes[0].Ranks, c.nodes[0].System.Cores = 4, 4 }, found{"0": findings.Slow}},
		"lost memory":                    {5, func(c *cluster) { c.nodes[4].System.Memory = 56 << 30 }, found{"4": findings.Lesser}},
		"no time to retest":              {5, func(c *cluster) { c.cpu[2], c.late = 0.5, true }, found{"2": findings.Unconfirmed}},
		"a passing disturbance": {5, func(c *cluster) {
			c.weather = func(p pair, nth int) float64 {
				return map[bool]float64{true: 0.3, false: 1}[nth < strikesToBlame && (p == pair{2, 2} || p == pair{0, 1})]
			}
		}, found{"2": findings.Recovered, "0-1": findings.Recovered}},
		"a disturbance that spreads to the reference": {5, func(c *cluster) {
			c.weather = func(p pair, nth int) float64 {
				return map[bool]float64{true: 0.3, false: 1}[nth > 0 || p == pair{2, 2}]
			}
		}, found{"2": findings.Unconfirmed}},
	} {
		c := newCluster(test.size)
		test.spoil(c)
		if _, got := c.examine(1); !maps.Equal(got, test.want) {
			t.Errorf("%s: found %v, want %v", name, got, test.want)
		}
	}
}

func TestTheRankingSaysWhatDiffersAndWhatToExclude(t *testing.T) {
	c := newCluster(8)
	c.cpu[6], c.cpu[2], c.cpu[7], c.wrong = 0.7, 0.4, 0.95, map[pair]bool{{5, 5}: true}
	c.links[pair{0, 1}], c.nodes[2].Governor, c.nodes[2].System.Memory = 0.5, "powersave", 32<<30
	ranking, _ := c.examine(1)
	var lines []string
	for _, s := range ranking {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(s.pair[0], s.exclude, s.differs)), " "))
	}
	want := []string{"5 node", "2 node governor powersave (others: performance); memory 32 GiB (others: 64 GiB)", "6 node", "7", "0", "1 link", "3", "4"}
	if !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestABadNetworkSideIsToldByItsDirection(t *testing.T) {
	nodes := []*subject{{finding: findings.Healthy}, {finding: findings.BadNetwork}, {finding: findings.Healthy}, {finding: findings.Slow}}
	link := func(p pair, r rates) *subject {
		return &subject{pair: p, reading: reading{rates: r}, usual: rates{10, 10, 10}, floor: rates{0.8, 0.8, 0.25}}
	}
	links := []*subject{link(pair{0, 1}, rates{10, 1, 10}), link(pair{1, 2}, rates{1, 10, 1}), link(pair{1, 3}, rates{1, 5, 10}), link(pair{0, 2}, rates{1, 1, 1})}
	if got, want := whyNetwork(1, nodes, links), "slow sending on 2 of 2 links, high latency on 1 of 2 links"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The noise alone may reach the threshold, and some first tests are disturbed on top of it.
func TestExactlyTheFaultsAreBlamedThroughNoise(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.OneOf(rapid.IntRange(8, 40), rapid.IntRange(8, 80), rapid.SampledFrom([]int{9, 255, commtest.Effort(1000, 300)})).Draw(t, "size")
		c, seed, want := newCluster(size), rapid.Uint64().Draw(t, "seed"), map[string]findings.Finding{}
		random := rand.New(rand.NewPCG(seed, 1))
		c.noise = rapid.Float64Range(0, 0.14).Draw(t, "noise")
		c.weather = func(_ pair, nth int) float64 {
			return map[bool]float64{true: 0.3, false: 1}[nth == 0 && random.IntN(200) == 0]
		}
		share, spoilt := rapid.Float64Range(0.05, 0.6), map[int]bool{}
		for _, host := range random.Perm(size)[:rapid.IntRange(0, min(size/4, 5)).Draw(t, "bad nodes")] {
			if spoilt[host] = true; random.IntN(2) == 0 {
				c.cpu[host], want[fmt.Sprint(host)] = share.Draw(t, "cpu"), findings.Slow
			} else {
				c.sending[host], want[fmt.Sprint(host)] = share.Draw(t, "sending"), findings.BadNetwork
			}
		}
		for _, p := range c.rounds()[0][:rapid.IntRange(0, 3).Draw(t, "bad links")] {
			if !spoilt[p[0]] && !spoilt[p[1]] {
				c.links[p], want[fmt.Sprintf("%d-%d", p[0], p[1])] = share.Draw(t, "link"), findings.Slow
			}
		}
		_, found := c.examine(seed)
		if maps.DeleteFunc(found, func(_ string, f findings.Finding) bool { return f == findings.Recovered }); !maps.Equal(found, want) {
			t.Fatalf("found %v, want %v", found, want)
		}
		if retests := c.linkRounds - len(c.rounds()); float64(retests*defaultLinkMs)/1000 > retestTime.Seconds() {
			t.Fatalf("the retests took %d rounds", retests)
		}
	})
}

func TestRoundsAreDisjointAndReachEveryHost(t *testing.T) {
	for _, hosts := range []int{2, 3, 4, 7, 8, 63, 64, 65, 255, 1000} {
		seen, partners := map[pair]bool{}, make([]int, hosts)
		for _, round := range newCluster(hosts).rounds() {
			if len(round) != hosts/2 || len(disjoint(round)) != 1 {
				t.Fatalf("%d hosts have the round %v", hosts, round)
			}
			for _, p := range round {
				if seen[p] || p[0] >= p[1] {
					t.Fatalf("%d hosts: %v is repeated or out of order", hosts, p)
				}
				seen[p] = true
				partners[p[0]]++
				partners[p[1]]++
			}
		}
		if fewest := slices.Min(partners); hosts <= 64 && fewest != hosts-1 || hosts > 64 && fewest < fewestRounds-1 || len(seen) > max(mostLinks+64, 4*hosts) {
			t.Errorf("%d hosts have %d links, and one only %d", hosts, len(seen), fewest)
		}
	}
}
