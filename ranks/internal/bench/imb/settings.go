package imb

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/shared"
)

// settings is a request with its options parsed.
type settings struct {
	transports          []string
	ranks, npmin        int
	multi               string
	mapRows, mapColumns int

	minLog, maxLog int
	// listed holds the sizes that take the place of the powers of two.
	listed []int
	// width is the bytes of an element that is copied, and numbers the type of one that is summed.
	width    int
	numbers  numbers
	memory   float64 // GiB
	offCache cache

	iterations, volume int
	policy             string
	// seconds is the time cut, probe the length of the run that it goes by, and patience a size's share of the time-out.
	seconds, probe, patience float64
	window                   int

	sync, rootShift, warmUp, zeroSize, check bool
	forced                                   [coll.Operations]string
}

const (
	largestLog = 30
	mostSizes  = 1000
)

func parse(r bench.Request) (*settings, error) {
	p := parser{given: r.Options}
	s := &settings{
		transports: r.Transports(), ranks: r.Machine.Ranks, multi: p.text("multi"), policy: p.text("iter_policy"),
		npmin: p.whole("npmin", p.text("npmin"), 1, math.MaxInt32), window: p.whole("window_size", p.text("window_size"), 1, 1<<16),
		width: dataTypes[p.text("data_type")].width(), numbers: dataTypes[p.text("red_data_type")],
		memory: p.positive("mem", p.text("mem")), seconds: p.positive("time", p.text("time")), probe: 1,
		sync: p.on("sync"), rootShift: p.on("root_shift"), warmUp: p.on("warm_up"), zeroSize: p.on("zero_size"),
		check: p.text("check") == "true", offCache: p.cache(), listed: p.sizes(), forced: p.algorithms(),
	}
	s.patience = s.seconds
	s.minLog, s.maxLog = p.logs()
	s.iterations, s.volume = p.iterations()
	s.mapRows, s.mapColumns = p.grid(s.ranks)
	if p.err == nil && len(s.lengthsAsked()) == 0 {
		p.failf("zero_size", "off leaves none of the sizes that were given")
	}
	return s, p.err
}

// parser reads options, and keeps the first error.
type parser struct {
	given map[string]string
	err   error
}

func (p *parser) failf(option, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("-%s %s", option, fmt.Sprintf(format, args...))
	}
}

func (p *parser) text(option string) string {
	i := slices.IndexFunc(options, func(o shared.Option) bool { return o.Name == option })
	return cmp.Or(strings.TrimSpace(p.given[option]), options[i].Default)
}

func (p *parser) on(option string) bool { return p.text(option) == "on" }

// parts splits a value of a form that has from least to most parts. It returns at least that many.
func (p *parser) parts(option, separator, form string, least, most int) []string {
	parts := strings.Split(strings.ToLower(p.text(option)), separator)
	if len(parts) < least || len(parts) > most {
		p.failf(option, "has the form %s, not %q", form, p.text(option))
		return make([]string, least)
	}
	return parts
}

func (p *parser) whole(option, text string, least, most int) int {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		p.failf(option, "takes whole numbers from %d to %d, not %q", least, most, text)
	} else if valid := min(max(n, least), most); valid != n {
		p.failf(option, "takes whole numbers from %d to %d; the nearest to %d is %d", least, most, n, valid)
	}
	return n
}

func (p *parser) positive(option, text string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(x > 0 && x <= 1e6) {
		p.failf(option, "takes a number above 0 and up to a million, not %q", text)
	}
	return x
}

func (p *parser) logs() (least, most int) {
	parts := p.parts("msglog", ":", "[min:]max", 1, 2)
	most = p.whole("msglog", parts[len(parts)-1], 0, largestLog)
	if len(parts) == 2 {
		least = p.whole("msglog", parts[0], 0, largestLog)
	}
	if least > most {
		p.failf("msglog", "has min above max; the nearest valid is %d:%d", most, least)
	}
	return least, most
}

func (p *parser) sizes() (sizes []int) {
	for _, text := range list(p.text("msgsize")) {
		sizes = append(sizes, p.whole("msgsize", text, 0, bench.MaxSize))
	}
	if len(sizes) > mostSizes {
		p.failf("msgsize", "takes at most %d sizes, not %d", mostSizes, len(sizes))
	}
	return sizes
}

func (p *parser) iterations() (n, volume int) {
	values := []int{1000, 40, 100}
	for i, text := range p.parts("iter", ",", "n[,vol[,x]]", 1, len(values)) {
		values[i] = p.whole("iter", text, 1, math.MaxInt32)
	}
	return values[0], values[1]
}

func (p *parser) grid(ranks int) (rows, columns int) {
	parts := p.parts("map", "x", "AxB", 2, 2)
	rows, columns = p.whole("map", parts[0], 1, math.MaxInt32), p.whole("map", parts[1], 1, math.MaxInt32)
	if rows*columns > ranks {
		p.failf("map", "%dx%d needs --np %d or more, not %d", rows, columns, rows*columns, ranks)
	}
	return rows, columns
}

func (p *parser) cache() cache {
	switch p.text("off_cache") {
	case "", "off":
		return cache{}
	case "-1":
		return cache{8 << 20, 64}
	}
	parts := append(p.parts("off_cache", ",", "C[,L]", 1, 2), "64")
	c := cache{p.positive("off_cache", parts[0]) * (1 << 20), p.whole("off_cache", parts[1], 8, 1<<20)}
	if c.line%8 != 0 { // the slots hold numbers, which must be aligned
		p.failf("off_cache", "takes a line size that is a multiple of 8; the nearest to %d is %d", c.line, (c.line+4)/8*8)
	}
	return c
}

func (p *parser) algorithms() (forced [coll.Operations]string) {
	var operations []string
	for op := range coll.Operations {
		operations = append(operations, op.String())
	}
	for _, choice := range list(strings.ReplaceAll(strings.ToLower(p.text("algorithm")), "_", "-")) {
		name, algorithm, paired := strings.Cut(choice, "=")
		op := slices.Index(operations, name)
		switch {
		case !paired:
			p.failf("algorithm", "has the form operation=algorithm, as in allreduce=ring, not %q", choice)
		case op < 0:
			p.failf("algorithm", "knows no operation %q; the nearest is %s", name, shared.Nearest(name, operations))
		case !slices.Contains(coll.Operation(op).Algorithms(), algorithm):
			all := coll.Operation(op).Algorithms()
			p.failf("algorithm", "knows no %q for %s; the nearest is %s, of %s", algorithm, name, shared.Nearest(algorithm, all), strings.Join(all, ", "))
		default:
			forced[op] = algorithm
		}
	}
	return forced
}
