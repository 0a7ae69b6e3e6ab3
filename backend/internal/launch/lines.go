package launch

import (
	"bytes"
	"io"
	"slices"
)

// mostHeld bounds the output that waits for another rank to end its line. Beyond it, that line is torn.
const mostHeld = 16 << 20

// lines joins the output of many ranks into one stream, and adds nothing to it. A rank that has begun
// a line has the stream until it ends the line, so a prompt shows at once and no line is torn.
type lines struct {
	out io.Writer
	// err is that of the first write that failed. Nothing is written after it.
	err error
	// open is set while the rank called speaker is within a line.
	open    bool
	speaker int
	// waiting holds the other ranks' output, in the order in which they began to wait.
	waiting []*held
	size    int
}

type held struct {
	rank  int
	text  []byte
	ended bool
}

func (l *lines) add(rank int, text []byte) {
	if l.open && l.speaker == rank && len(l.waiting) > 0 {
		// Give way at the end of a line, or a rank whose pieces never end with one would keep the stream.
		if end := bytes.LastIndexByte(text, '\n') + 1; end > 0 {
			l.write(rank, text[:end])
			text = text[end:]
		}
	}
	if l.open && l.speaker == rank {
		l.write(rank, text)
	} else if len(text) > 0 {
		h := l.heldOf(rank)
		if h == nil {
			h = &held{rank: rank}
			l.waiting = append(l.waiting, h)
		}
		h.text, l.size = append(h.text, text...), l.size+len(text)
	}
	l.release()
}

// end says that a rank has no more output.
func (l *lines) end(rank int) {
	if h := l.heldOf(rank); h != nil {
		h.ended = true
	}
	l.open = l.open && l.speaker != rank
	l.release()
}

// flush writes all that waits.
func (l *lines) flush() {
	for len(l.waiting) > 0 {
		l.end(l.speaker)
	}
}

func (l *lines) heldOf(rank int) *held {
	if i := slices.IndexFunc(l.waiting, func(h *held) bool { return h.rank == rank }); i >= 0 {
		return l.waiting[i]
	}
	return nil
}

// release writes what waits, if the stream is free: first all whole lines, and then the oldest beginning of one.
func (l *lines) release() {
	if l.open && l.size <= mostHeld {
		return
	}
	l.open = false
	for _, h := range l.waiting {
		l.writeHeld(h, bytes.LastIndexByte(h.text, '\n')+1)
	}
	for _, h := range l.waiting {
		if !l.open || l.size > mostHeld {
			l.writeHeld(h, len(h.text))
			l.open = l.open && !h.ended
		}
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(h *held) bool { return len(h.text) == 0 })
}

func (l *lines) writeHeld(h *held, n int) {
	l.write(h.rank, h.text[:n])
	h.text, l.size = h.text[n:], l.size-n
}

func (l *lines) write(rank int, text []byte) {
	if len(text) == 0 {
		return
	}
	if l.speaker, l.open = rank, text[len(text)-1] != '\n'; l.err == nil {
		_, l.err = l.out.Write(text)
	}
}
