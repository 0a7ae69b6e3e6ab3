package check

import (
	"math/rand/v2"
	"slices"
)

const (
	// mostLinks is a full tournament of 64 hosts. A larger cluster gets about as many links, until fewestRounds need more.
	mostLinks    = 64 * 63 / 2
	fewestRounds = 8
	// mostLinksInTurn is a full tournament of 24 hosts.
	mostLinksInTurn = 24 * 23 / 2
)

// roundCount returns the rounds of links for so many hosts.
func roundCount(hosts int, inTurn bool) int {
	links := mostLinks
	if inTurn {
		links = mostLinksInTurn
	}
	if hosts < 2 {
		return 0
	}
	return min(hosts-1+hosts%2, max(fewestRounds, links/(hosts/2)))
}

// tournament returns so many rounds of disjoint pairs, in which no pair comes twice.
// The hosts are shuffled, so that a sample has links both within and between switches.
func tournament(hosts, count int, random *rand.Rand) [][]pair {
	// One seat stays, and the others turn around it. With an odd number of hosts that seat is empty.
	seats, turning := random.Perm(hosts), hosts-1+hosts%2
	rounds := make([][]pair, count)
	for r := range rounds {
		meet := func(a, b int) { rounds[r] = append(rounds[r], pair{min(seats[a], seats[b]), max(seats[a], seats[b])}) }
		if turning < hosts {
			meet(r, turning)
		}
		for i := 1; i <= turning/2; i++ {
			meet((r+i)%turning, (r-i+turning)%turning)
		}
	}
	return rounds
}

// disjoint deals pairs into rounds in which no host comes twice.
func disjoint(pairs []pair) (rounds [][]pair) {
	for _, p := range pairs {
		meets := func(q pair) bool { return slices.Contains(q[:], p[0]) || slices.Contains(q[:], p[1]) }
		free := slices.IndexFunc(rounds, func(round []pair) bool { return !slices.ContainsFunc(round, meets) })
		if free < 0 {
			free, rounds = len(rounds), append(rounds, nil)
		}
		rounds[free] = append(rounds[free], p)
	}
	return rounds
}
