package hplinput

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// mostValues is the original's limit on a list.
const mostValues = 20

// line is one that is neither blank nor only a comment.
type line struct {
	number int // in the file, from 1
	words  []string
}

func (l line) startsWithNumber() bool {
	_, err := strconv.Atoi(l.words[0])
	return err == nil
}

// firstNumbers returns the index of the first of two lines in a row that start with a number.
func firstNumbers(lines []line) (i int) {
	for i+1 < len(lines) && (!lines[i].startsWithNumber() || !lines[i+1].startsWithNumber()) {
		i++
	}
	return i
}

// reader takes values from one line after another. After its first error it does nothing.
type reader struct {
	lines []line
	next  int
	err   error
}

func (r *reader) take(name string) (l line, ok bool) {
	switch {
	case r.err != nil:
	case len(r.lines) == 0:
		r.err = errors.New("the file is empty")
	case r.next >= len(r.lines):
		r.err = fmt.Errorf("line %d: the file ends here, before the line for %s", r.lines[len(r.lines)-1].number, name)
	default:
		r.next++
		return r.lines[r.next-1], true
	}
	return l, false
}

func (r *reader) fail(l line, format string, args ...any) {
	r.err = fmt.Errorf("line %d: %s", l.number, fmt.Sprintf(format, args...))
}

// values reads count whole numbers between low and high from the next line.
func (r *reader) values(name string, count, low, high int) (values []int) {
	l, ok := r.take(name)
	for i := 0; ok && i < count; i++ {
		word := ""
		if i < len(l.words) {
			word = l.words[i]
		}
		value, err := strconv.Atoi(word)
		switch {
		case i > 0 && !strings.ContainsAny(word, "0123456789"):
			r.fail(l, "%d values of %s were announced, but the line has only %d", count, name, i)
		case err != nil:
			r.fail(l, "%s must be a whole number in plain digits, not %.40q", name, word)
		case value < low && high == unlimited:
			r.fail(l, "%s must be at least %d, not %d", name, low, value)
		case value < low || value > high:
			r.fail(l, "%s must be from %d to %d, not %d", name, low, high, value)
		}
		values, ok = append(values, value), r.err == nil
	}
	return values
}

func (r *reader) one(name string, low, high int) int {
	return append(r.values(name, 1, low, high), 0)[0]
}

// list reads a count, and then that many values from the next line.
func (r *reader) list(name string, low, high int) []int {
	return r.values(name, r.one("the number of "+name+" values", 1, mostValues), low, high)
}

func (r *reader) real(name string) float64 {
	l, ok := r.take(name)
	if !ok {
		return 0
	}
	value, err := strconv.ParseFloat(l.words[0], 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		r.fail(l, "%s must be a number such as 16.0, not %.40q", name, l.words[0])
	}
	return value
}
