package imb

import (
	"cmp"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/imbargs"
	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	defaultLog = 22
	mostSizes  = 1000
)

// options are those of flopdeck's suite. None of them names a file.
var options = sync.OnceValue(func() []shared.Option {
	suites := ranks.Catalog(ranks.Capacity{}).Suites
	return suites[slices.IndexFunc(suites, func(s shared.Suite) bool { return s.Name == "imb" })].Options
})

// plainValue keeps out of a spec whatever a shell would act on.
var plainValue = regexp.MustCompile(`^[\w.,:=-]+$`)

// fillSpec sets what would repeat the run: the flags of its command line, and what the tables show besides.
func (r *reader) fillSpec() {
	r.Spec = shared.Spec{Suite: "imb", Transport: strings.Join(r.transports, ","), Options: map[string]string{}}
	r.Runtime.Transport = r.Spec.Transport
	r.readFlags()
	fewest, multi := 0, ""
	for _, b := range r.benchmarks {
		for _, t := range b.tables {
			r.Spec.Ranks = max(r.Spec.Ranks, t.groups*t.processes+t.waiting)
			if !isPair(t.name) && t.processes > 0 && t.columns != nil {
				fewest = min(cmp.Or(fewest, t.processes), t.processes)
			}
			if t.has("group") {
				multi = "1"
			} else if t.groups > 1 {
				multi = "0"
			}
			if t.has("defects") {
				r.assume("check", "true")
			}
		}
	}
	r.assume("multi", multi)
	if fewest > 0 && fewest != min(2, r.Spec.Ranks) {
		r.assume("npmin", strconv.Itoa(fewest))
	}
	r.assumeSizes()
	r.chooseBenchmarks()
}

// assume sets an option that the command line has not.
func (r *reader) assume(option, value string) {
	if r.Spec.Options[option] == "" && value != "" {
		r.Spec.Options[option] = value
	}
}

func (r *reader) isMulti() bool {
	return r.Spec.Options["multi"] == "0" || r.Spec.Options["multi"] == "1"
}

// readFlags takes the flags that flopdeck has too. A launcher's or another version's are passed over.
func (r *reader) readFlags() {
	words := append(strings.Fields(r.command), "")
	for i, word := range words[:len(words)-1] {
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !joined {
			value = words[i+1]
		}
		if !strings.HasPrefix(word, "-") || !plainValue.MatchString(value) {
			continue
		}
		if name == "threads" && r.transports != nil {
			r.Spec.Threads = bysize.Count(value).Int()
		}
		if slices.ContainsFunc(options(), func(o shared.Option) bool { return o.Name == name && (joined || !o.Switch) }) {
			if given, err := imbargs.Parse([]string{"-" + name + "=" + value}, options()); err == nil {
				maps.Copy(r.Spec.Options, given)
			}
		}
	}
}

// chooseBenchmarks names those of the report that flopdeck runs, with the defaults that the version had for them.
func (r *reader) chooseBenchmarks() {
	var names []string
	printed := slices.Clone(r.listed)
	for _, b := range r.benchmarks {
		printed = append(printed, b.name)
	}
	for _, name := range printed {
		if !r.isOurs(name) || slices.Contains(names, name) {
			continue
		}
		names = append(names, name)
		if strings.HasSuffix(name, "band") && r.version.before(2021, 2) {
			r.assume("window_size", strconv.Itoa(r.version.window()))
		}
		if r.factor(name) == 0 && name != "Barrier" && r.version.shiftsRoot() {
			r.assume("sync", "off")
			r.assume("root_shift", "on")
		}
	}
	delete(r.Spec.Options, "include")
	delete(r.Spec.Options, "exclude")
	r.Spec.Options["benchmarks"] = strings.Join(names, ",")
	if names == nil { // the suite's default list would not repeat this run
		r.Spec.Suite = "imb-" + suiteOfPart(r.part)
		delete(r.Spec.Options, "benchmarks")
	}
}

func suiteOfPart(part string) string {
	switch part {
	case "", mpi1:
		return "other"
	case "MPI-2":
		return "ext"
	}
	return strings.ToLower(strings.TrimPrefix(part, "MPI-"))
}

// assumeSizes sets -msglog, and -msgsize too unless the sizes are its powers of two.
func (r *reader) assumeSizes() {
	seen := map[int]bool{}
	for t, row := range r.rows {
		if size := t.value(row, "bytes"); size.IsNumber() {
			seen[size.Int()] = true
		}
	}
	sizes, largest := slices.Sorted(maps.Keys(seen)), r.largest.Int()
	if len(sizes) > 0 {
		largest = max(largest, sizes[len(sizes)-1])
	}
	most := bits.Len(uint(max(largest, 1) - 1))
	switch {
	case r.largest.IsNumber() || len(sizes) == most+2 && sizes[0] == 0 && !r.sizesListed && !slices.ContainsFunc(sizes, isUneven):
		if most != defaultLog {
			r.assume("msglog", "0:"+strconv.Itoa(most))
		}
	case len(sizes) > 0 && len(sizes) <= mostSizes:
		var list []string
		for _, size := range sizes {
			list = append(list, strconv.Itoa(size))
		}
		if r.assume("msgsize", strings.Join(list, ",")); most > defaultLog {
			r.assume("msglog", "0:"+strconv.Itoa(most))
		}
	}
}

// isUneven reports whether a size is neither 0 nor a power of two.
func isUneven(size int) bool { return size&(size-1) != 0 }
