package ptrans

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
)

const (
	// tileSide bounds the pieces into which blocks are cut.
	tileSide = 128
	// messageSize is small enough for a message to be added while it is still in the cache.
	messageSize = 2 * tileSide * tileSide
)

// transposer adds the transpose of one block-cyclic matrix to another.
type transposer struct {
	engine   *blas.Engine
	n, nb    int
	out, in  []float64
	sent     tiles
	received tiles
}

// tiles walks the pieces of A that travel between two ranks, in an order that both know.
type tiles struct {
	rows, cols []dist.Run // of A; the local indices are the walker's own
	i, j       int
}

func (t *tiles) more() bool { return len(t.rows) > 0 && t.j < len(t.cols) }

// take visits as many further tiles as fit a message, and returns the part of the buffer that they fill.
func (t *tiles) take(buffer []float64, visit func(row, col dist.Run, packed blas.Matrix)) []float64 {
	used := 0
	for t.more() && used+t.rows[t.i].Length*t.cols[t.j].Length <= len(buffer) {
		row, col := t.rows[t.i], t.cols[t.j]
		visit(row, col, blas.Dense(row.Length, col.Length, buffer[used:]))
		used += row.Length * col.Length
		if t.i++; t.i == len(t.rows) {
			t.i, t.j = 0, t.j+1
		}
	}
	return buffer[:used]
}

func newTransposer(engine *blas.Engine, n, nb int, buffers []float64) *transposer {
	runs := func() []dist.Run { return make([]dist.Run, 0, n/nb+n/tileSide+2) }
	return &transposer{
		engine: engine, n: n, nb: nb, out: buffers[:messageSize], in: buffers[messageSize:],
		sent: tiles{rows: runs(), cols: runs()}, received: tiles{rows: runs(), cols: runs()},
	}
}

// addTranspose sets C += Aᵀ. In each step a rank sends to one partner and receives from another.
func (t *transposer) addTranspose(g *dist.Grid, c, a blas.Matrix) {
	myRows, myCols := g.Axes(t.nb, g.Me)
	me, size := g.All.Rank(), g.All.Size()
	for step := range size {
		// A's rows become C's columns, and its columns C's rows.
		to, from := (me+step)%size, (me-step+size)%size
		theirRows, theirCols := g.Axes(t.nb, g.PlaceOf(to))
		t.sent = tiles{rows: myRows.Shared(t.sent.rows[:0], theirCols, t.n, tileSide), cols: myCols.Shared(t.sent.cols[:0], theirRows, t.n, tileSide)}
		theirRows, theirCols = g.Axes(t.nb, g.PlaceOf(from))
		t.received = tiles{rows: myCols.Shared(t.received.rows[:0], theirRows, t.n, tileSide), cols: myRows.Shared(t.received.cols[:0], theirCols, t.n, tileSide)}
		if step == 0 {
			t.addOwn(c, a)
		} else {
			t.exchange(g.All, c, a, to, from)
		}
	}
}

func (t *transposer) addOwn(c, a blas.Matrix) {
	for j, col := range t.sent.cols {
		for i, row := range t.sent.rows {
			t.engine.AddTransposed(c.View(t.received.cols[j].Local, t.received.rows[i].Local, col.Length, row.Length),
				a.View(row.Local, col.Local, row.Length, col.Length))
		}
	}
}

func (t *transposer) exchange(all *comm.Comm, c, a blas.Matrix, to, from int) {
	for t.sent.more() || t.received.more() {
		var requests [2]comm.Request
		if t.received.more() {
			requests[0] = comm.Irecv(all, t.in, from, 0)
		}
		if t.sent.more() {
			requests[1] = comm.Isend(all, t.sent.take(t.out, func(row, col dist.Run, packed blas.Matrix) {
				packed.CopyFrom(a.View(row.Local, col.Local, row.Length, col.Length))
			}), to, 0)
		}
		all.Waitall(requests[:])
		t.received.take(t.in, func(row, col dist.Run, packed blas.Matrix) {
			t.engine.AddTransposed(c.View(col.Local, row.Local, col.Length, row.Length), packed)
		})
	}
}
