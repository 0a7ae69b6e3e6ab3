package kernel

// LCGMultiplier is that of the 64-bit generator of HPL and of RandomAccess's LCG variant.
const LCGMultiplier = 6364136223846793005

// NextPolynomial returns the value after v in RandomAccess's plain generator.
func NextPolynomial(v uint64) uint64 { return v<<1 ^ uint64(int64(v)>>63)&7 }

// NextLCG returns the value after v in the 64-bit generator.
func NextLCG(v uint64) uint64 { return LCGMultiplier*v + 1 }

// updatePolynomial applies the value of every stream and draws its next, rounds times.
// A value picks its word by its bits from shift up. The table's length is a power of two.
func updatePolynomial(table, streams []uint64, shift, rounds int) {
	mask := uint64(len(table) - 1)
	for range rounds {
		for i, v := range streams {
			table[v>>(shift&63)&mask] ^= v
			streams[i] = NextPolynomial(v)
		}
	}
}

// updateLCG is updatePolynomial with the other generator.
func updateLCG(table, streams []uint64, shift, rounds int) {
	mask := uint64(len(table) - 1)
	for range rounds {
		for i, v := range streams {
			table[v>>(shift&63)&mask] ^= v
			streams[i] = NextLCG(v)
		}
	}
}

// applyUpdates applies values to the slice of a table of mask+1 words that begins at word first.
func applyUpdates(table, values []uint64, shift int, mask, first uint64) {
	for _, v := range values {
		table[v>>(shift&63)&mask-first] ^= v
	}
}
