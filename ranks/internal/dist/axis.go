package dist

import "iter"

// Axis deals blocks of indices to its parts in turn, starting with part 0. Me is the part that looks.
type Axis struct{ Block, Parts, Me int }

// Owner returns the part that holds index i.
func (a Axis) Owner(i int) int { return i / a.Block % a.Parts }

// Owns reports whether Me holds index i.
func (a Axis) Owns(i int) bool { return a.Owner(i) == a.Me }

// Count returns how many of the indices below n Me holds. For an index that it holds, that is the local index.
func (a Axis) Count(n int) int {
	turn := a.Block * a.Parts
	return n/turn*a.Block + min(max(n%turn-a.Me*a.Block, 0), a.Block)
}

// Global returns the index that Me holds at a local index.
func (a Axis) Global(local int) int { return (local/a.Block*a.Parts+a.Me)*a.Block + local%a.Block }

// Gap returns how many indices lie between one block that Me holds and its next.
func (a Axis) Gap() int { return (a.Parts - 1) * a.Block }

// Run is a stretch of consecutive indices within one block.
type Run struct{ Global, Local, Length int }

// Runs yields the blocks that Me holds of the indices below n.
func (a Axis) Runs(n int) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for i, local := a.Me*a.Block, 0; i < n; i, local = i+a.Block*a.Parts, local+a.Block {
			if !yield(Run{Global: i, Local: local, Length: min(a.Block, n-i)}) {
				return
			}
		}
	}
}

// Shared appends the runs, of at most longest indices below n, that Me holds in both a and b.
// The axes have one block size, and the local indices are those of a.
func (a Axis) Shared(runs []Run, b Axis, n, longest int) []Run {
	for r := range a.Runs(n) {
		for i := 0; i < r.Length && b.Owns(r.Global); i += longest {
			runs = append(runs, Run{Global: r.Global + i, Local: r.Local + i, Length: min(longest, r.Length-i)})
		}
	}
	return runs
}
