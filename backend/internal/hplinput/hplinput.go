// Package hplinput reads and writes HPL.dat and hpccinf.txt.
//
// As in the originals, a line's meaning follows from its position, and whatever follows its values
// is ignored. Unlike them, Read passes over blank lines and comments, and refuses a wrong value.
package hplinput

import (
	"io"
	"math"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/textfile"
	"github.com/flopdeck/flopdeck/shared"
)

// MaxSize is the most bytes that a file may have. Real ones have under 2,000.
const MaxSize = 64 << 10

// Read reads a file. With extras, it also takes hpccinf.txt's lines for PTRANS, if they are there.
func Read(file io.Reader, extras bool) (*shared.HPLInput, error) {
	texts, err := textfile.Lines(file, MaxSize)
	if err != nil {
		return nil, err
	}
	var lines []line
	for _, l := range texts {
		lines = append(lines, line{l.Number, strings.Fields(l.Text)})
	}

	// Four lines come before the data. But free text may be blank, or longer, and then the data
	// follows the first line of numbers, which is the device's.
	usual := reader{lines: lines, next: 4}
	in := usual.input(extras)
	if usual.err == nil {
		return in, nil
	}
	start := firstNumbers(lines) + 1
	if start > 4 && lines[3].startsWithNumber() {
		return nil, usual.err
	}
	other := reader{lines: lines, next: start}
	if in = other.input(extras); other.err == nil {
		return in, nil
	}
	if other.next-start > usual.next-4 {
		return nil, other.err
	}
	return nil, usual.err
}

const unlimited = math.MaxInt32

func (r *reader) input(extras bool) *shared.HPLInput {
	in := &shared.HPLInput{}
	in.N = r.list("N", 0, unlimited)
	in.NB = r.list("NB", 1, unlimited)
	in.ColumnMajor = r.one("PMAP", 0, 1) == 1
	grids := r.one("the number of grids", 1, mostValues)
	rows, cols := r.values("P", grids, 1, unlimited), r.values("Q", grids, 1, unlimited)
	for i := range min(len(rows), len(cols)) {
		in.Grids = append(in.Grids, shared.Grid{P: rows[i], Q: cols[i]})
	}
	in.Threshold = r.real("the threshold")
	in.PFact = r.list("PFACT", 0, 2)
	in.NBMin = r.list("NBMIN", 1, unlimited)
	in.NDiv = r.list("NDIV", 2, unlimited)
	in.RFact = r.list("RFACT", 0, 2)
	in.Bcast = r.list("BCAST", 0, 5)
	in.Depth = r.list("DEPTH", 0, unlimited)
	in.Swap = r.one("SWAP", 0, 2)
	in.SwapColumns = r.one("the swapping threshold", 0, unlimited)
	// These four say how the original stores its panels. They are checked, and have no effect.
	r.one("the form of L1", 0, 1)
	r.one("the form of U", 0, 1)
	r.one("equilibration", 0, 1)
	r.one("the alignment", 1, unlimited)
	if extras && r.err == nil {
		in.PtransN, in.PtransNB = r.extras()
	}
	return in
}

// extras reads the separator, which may be blank or a comment, and the two lists after it.
func (r *reader) extras() (orders, blocks []int) {
	rest := r.lines[r.next:]
	if len(rest) > 0 && (!rest[0].startsWithNumber() || len(rest) > 4 && rest[4].startsWithNumber()) {
		r.next++
	}
	optional := func(name string, linesAfter int) []int {
		if r.next >= len(r.lines) {
			return nil
		}
		count := r.one("the number of "+name+"s", 0, mostValues)
		if count == 0 && len(r.lines)-r.next <= linesAfter {
			return nil // the unused list was left blank
		}
		return r.values(name, count, 1, unlimited)
	}
	return optional("extra PTRANS order", 2), optional("extra PTRANS block size", 0)
}
