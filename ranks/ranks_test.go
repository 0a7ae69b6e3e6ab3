package ranks_test

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

var small = ranks.Capacity{Cores: 2, Memory: 4 << 30, Cache: 32 << 20}

var optionPattern = regexp.MustCompile(`--(\w+) (\S+)`)

// withOptions sets the options that a text spells, such as "--np 4 --n 100". "N = 100" counts as --n.
func withOptions(spec shared.Spec, text string) shared.Spec {
	for _, match := range optionPattern.FindAllStringSubmatch(strings.ReplaceAll(text, "N = ", "--n "), -1) {
		switch name, value := match[1], match[2]; name {
		case "np":
			spec.Ranks, _ = strconv.Atoi(value)
		case "preset":
			spec.Preset = value
		case "transport":
			spec.Transport = value
		default:
			spec.Options[name] = value
		}
	}
	return spec
}

func parse(command string) shared.Spec {
	return withOptions(shared.Spec{Suite: strings.Fields(command)[0], Options: map[string]string{}}, command)
}

func TestDefaults(t *testing.T) {
	spec, err := ranks.Resolve(shared.Spec{}, small)
	if err != nil || spec.Suite != shared.AllSuites || spec.Ranks != 2 || spec.Preset != shared.Quick || spec.Transport != ranks.Catalog(small).Transports[1] {
		t.Errorf("an empty spec becomes %+v, %v", spec, err)
	}
	if spec, err = ranks.Resolve(parse("hpl --n 100"), small); err != nil || spec.Preset != "" {
		t.Errorf("a spec with a size becomes %+v, %v", spec, err)
	}
}

func TestASystemWithOnlyNATSIsNoted(t *testing.T) {
	for _, c := range []struct {
		system       string
		ranks, notes int
	}{{"Microsoft Windows 11", 2, 1}, {"Microsoft Windows 11", 1, 0}, {"darwin", 2, 0}} {
		job, err := ranks.Arrange(parse("dgemm --transport nats"), []shared.Node{{System: shared.System{OS: c.system}}}, []ranks.Share{{Capacity: small, Ranks: c.ranks}})
		if err != nil || len(job.Notes) != c.notes {
			t.Errorf("%d ranks on %s have the notes %q, and the error %v", c.ranks, c.system, job.Notes, err)
		}
	}
}

func TestBadSpecsAreRefusedWithTheirCause(t *testing.T) {
	for command, want := range map[string]string{
		"linpack": "no suite", "all --np -1": "--np", "all --np 1025": "--np", "all --np 1024": "fewer ranks",
		"all --preset huge": "--preset", "all --transport pigeon": "--transport", "all --n 5": "no option",
		"hpl --n 0": "--n", "hpl --n -5": "--n", "hpl --n 1e4": "--n", "hpl --n 2^41": "--n", "hpl --n 2^999": "--n", "hpl --n 2^-1": "--n",
		"hpl --n 99999999999999999999": "--n", "hpl --n 2^40": "at most 2^26", "hpl --nb 0": "--nb", "hpcc --n 3": "at least",
		"hpl --grid 2x2": "needs 4 ranks", "hpl --grid 0x1": "--grid", "hpl --grid 2": "--grid", "hpl --grid 4294967296x4294967296": "--grid",
		"fft --n 1000": "512 or 1024", "randomaccess --n 1": "power of two",
		"gemm --r 3": "does not fit", "gemm --algorithm strassen": "--algorithm", "gemm --inst maybe": "--inst",
		"gemm --algorithm cannon": "square", "gemm --np 4 --k 7 --algorithm cannon": "--k 8", "gemm --algorithm dot --inst true": "--inst=false",
		"gemm --m 1 --n 1 --k 30000 --nb 1": "panels",
	} {
		if _, err := ranks.Resolve(parse(command), small); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", command, err, want)
		}
	}
}

func TestTheSizeThatARefusalSuggestsIsAccepted(t *testing.T) {
	for _, command := range []string{
		"hpl --n 2^26", "hpl --n 2^26 --nb 2^40", "hpcc --n 2^26", "hpcc --n 30000 --grid 1x1", "hpcc --n 50000 --nb 1",
		"dgemm --n 2^40", "stream --n 2^40", "ptrans --n 2^40", "randomaccess --n 2^40", "fft --n 2^40", "beff --n 2^40",
		"gemm --m 2^40 --n 2^40 --k 2^40 --nb 2^40", "gemm --m 2^40", "gemm --k 2^40", "gemm --k 2^40 --inst false",
		"gemm --m 90000 --n 90000 --k 90000 --nb 1", "gemm --m 2^20 --n 2^20 --k 2^40 --inst false",
		"gemm --m 60000 --n 60000 --k 60000 --algorithm cannon", "gemm --m 2^40 --k 24 --algorithm cannon",
	} {
		for _, count := range []int{1, 4, 9, 64} {
			spec := parse(command)
			spec.Ranks = count
			_, refusal := ranks.Resolve(spec, small)
			if refusal == nil || !strings.HasSuffix(refusal.Error(), "would fit") {
				t.Errorf("%s on %d: got %v, want a size that would fit", command, count, refusal)
				continue
			}
			_, remedy, _ := strings.Cut(refusal.Error(), "; ")
			if _, err := ranks.Resolve(withOptions(spec, remedy), small); err != nil {
				t.Errorf("%s on %d: %s, but: %v", command, count, remedy, err)
			}
		}
	}
}

func TestTheSmallestOrderThatARefusalNamesIsAccepted(t *testing.T) {
	for count := 1; count <= 64; count++ {
		spec := parse("hpcc --n 1 --np " + strconv.Itoa(count))
		_, refusal := ranks.Resolve(spec, small)
		if refusal == nil {
			t.Fatalf("N = 1 is accepted on %d", count)
		}
		_, spec.Options["n"], _ = strings.Cut(refusal.Error(), "at least ")
		if _, err := ranks.Resolve(spec, small); err != nil {
			t.Errorf("%v, but: %v", refusal, err)
		}
	}
}

// A spec can arrive as JSON, without passing the reader of input files.
func TestInputsAreChecked(t *testing.T) {
	type input = shared.HPLInput
	many := make([]int, 20)
	for _, c := range []struct {
		want  string
		spoil func(*input)
	}{
		{"values of N,", func(in *input) { *in = input{} }},
		{"values of NDIV", func(in *input) { in.NDiv = nil }},
		{"values of DEPTH", func(in *input) { in.Depth = make([]int, 21) }},
		{"values of P,", func(in *input) { in.Grids = nil }},
		{"N must", func(in *input) { in.N[0] = -1 }},
		{"at least", func(in *input) { in.N[0] = 0 }},
		{"at most 2^26", func(in *input) { in.N[0] = math.MaxInt }},
		{"NB must", func(in *input) { in.NB[0] = 0 }},
		{"NB must", func(in *input) { in.NB[0] = 1 << 62 }},
		{"PFACT must", func(in *input) { in.PFact[0] = 3 }},
		{"RFACT must", func(in *input) { in.RFact[0] = -1 }},
		{"BCAST must", func(in *input) { in.Bcast[0] = 6 }},
		{"NBMIN must", func(in *input) { in.NBMin[0] = 0 }},
		{"NDIV must", func(in *input) { in.NDiv[0] = 1 }},
		{"SWAP must", func(in *input) { in.Swap = 3 }},
		{"PTRANS NB must", func(in *input) { in.PtransNB = []int{0} }},
		{"P must", func(in *input) { in.Grids[0].P = 0 }},
		{"P must", func(in *input) { in.Grids[0] = shared.Grid{P: 1 << 32, Q: 1 << 32} }},
		{"needs 6 ranks", func(in *input) { in.Grids[0].Q = 6 }},
		{"split the sweep", func(in *input) { in.Depth, in.Bcast, in.PFact, in.RFact = many, many, many, many }},
		{"extra PTRANS order 1000000", func(in *input) { in.PtransN = []int{1e6} }},
		{"without the extra PTRANS orders", func(in *input) { in.N[0], in.PtransN = 1e6, []int{1e5} }},
	} {
		in := benchtest.Input(1000, 80, 1, 2)
		c.spoil(in)
		if _, err := ranks.Resolve(shared.Spec{Suite: "hpcc", Ranks: 4, HPL: in}, small); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want an error with %q", in, err, c.want)
		}
	}
}

func TestSixtyFourRanksFitASmallHost(t *testing.T) {
	if _, err := ranks.Resolve(shared.Spec{Ranks: 64}, ranks.Capacity{Cores: 2, Memory: 2300 << 20}); err != nil {
		t.Error(err)
	}
}
