package like

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// pin is an option, and the figure that says which value it had.
type pin struct {
	option, key string
	// needed marks a size without which the work is unknown.
	needed bool
}

// pins holds those of each suite that is sized by plain numbers.
var pins = map[string][]pin{
	"dgemm":        {{"n", "DGEMM_N", true}},
	"stream":       {{"n", "STREAM_VectorSize", true}},
	"ptrans":       {{"n", "PTRANS_n", true}},
	"ladder":       {{"n", "Ladder_N", true}},
	"imbalance":    {{"n", "Imbalance_N", true}},
	"fft":          {{"n", "FFT_N", true}},
	"randomaccess": {{"n", "RandomAccess_N", true}, {"global-n", "MPIRandomAccess_N", false}},
	"gemm":         {{"m", "Gemm_m", true}, {"n", "Gemm_n", true}, {"k", "Gemm_k", true}, {"nb", "Gemm_nb", false}, {"r", "Gemm_GridRows", false}},
	"bandwidth": {
		{"start", "Bandwidth_Start", true}, {"end", "Bandwidth_End", true}, {"step", "Bandwidth_Step", false}, {"roundtrips", "Bandwidth_Roundtrips", false},
	},
	"roofline": {
		{"dgemm-n", "Roofline_DGEMM_N", false}, {"hpl-n", "Roofline_HPL_N", false}, {"fft-n", "Roofline_FFT_N", false},
		{"stream-n", "Roofline_STREAM_VectorSize", false}, {"largest", "Caches_MaxBytes", false},
	},
	"predict":        {{"bytes", "Predict_MaxBytes", true}, {"n", "Predict_N", true}},
	"check":          {{"dgemm-n", "Check_DGEMM_N", true}, {"stream-n", "Check_STREAM_VectorSize", true}, {"hpl-n", "Check_HPL_N", true}},
	shared.AllSuites: {{"gemm-m", "Gemm_m", true}, {"gemm-n", "Gemm_n", true}, {"gemm-k", "Gemm_k", true}, {"bandwidth-roundtrips", "Bandwidth_Roundtrips", false}},
}

// forgetSizes leaves the sizes to a preset or an input file.
func (d *draft) forgetSizes() {
	d.HPL = nil
	for _, name := range []string{"n", "m", "k", "global-n", "roundtrips", "msglog", "msgsize", "dgemm-n", "stream-n", "hpl-n", "fft-n", "largest", "bytes"} {
		delete(d.Options, name)
	}
	if d.Suite != "gemm" {
		delete(d.Options, "nb")
		delete(d.Options, "grid")
	}
	if d.Suite == shared.AllSuites {
		clear(d.Options)
	}
}

// pinSizes puts the sizes that the result had in place of its preset. The preset stays where it also limits the time.
func (d *draft) pinSizes() error {
	known := true
	for _, p := range pins[d.Suite] {
		if v := d.model.Value(p.key); v.Float() >= 1 {
			d.offer(p.option, strconv.FormatFloat(v.Float(), 'f', 0, 64))
		}
		known = known && (!p.needed || d.Options[p.option] != "")
	}
	switch d.Suite {
	case shared.AllSuites:
		known = known && d.model.Spec.Suite == d.Suite && d.pinHPL("hpcc-")
		if largest := d.largestMessage(); largest > 0 {
			d.offer("imb-msglog", strconv.Itoa(log2(largest)))
		}
	case "imb":
		known = d.pinIMB()
	case "beff":
		known = d.model.Section("LatencyBandwidth") != nil
	case "hpl", "hpcc":
		if known = d.HPL != nil || d.pinHPL(""); d.HPL != nil || d.Suite == "hpl" {
			d.Preset = ""
		}
	case "randomaccess":
	default:
		d.Preset = ""
	}
	if !known {
		return fmt.Errorf("it does not say with which sizes it ran %s, if it did", strings.Replace(d.Suite, shared.AllSuites, "all suites", 1))
	}
	return nil
}

// offer sets an option unless the result's spec has.
func (d *draft) offer(option, value string) { d.Options[option] = cmp.Or(d.Options[option], value) }

// pinHPL is for a result without an input file. It reports whether that has an N.
func (d *draft) pinHPL(prefix string) bool {
	r := d.model
	n, nb, grid := r.Value("HPL_N").Int(), r.Value("HPL_NB").Int(), shared.Grid{P: r.Value("HPL_nprow").Int(), Q: r.Value("HPL_npcol").Int()}
	if in := r.HPL; n == 0 && in != nil && len(in.N) > 0 && len(in.NB) > 0 && len(in.Grids) > 0 { // it did not get as far as HPL
		n, nb, grid = in.N[0], in.NB[0], in.Grids[0]
	}
	if n > 0 {
		d.offer(prefix+"n", strconv.Itoa(n))
	}
	// What tuning chose suited the other machine, so it chooses again.
	if tunes := d.Options["tune"] == "true"; !tunes && nb > 0 && grid.P > 0 && grid.Q > 0 {
		d.offer(prefix+"nb", strconv.Itoa(nb))
		d.offer(prefix+"grid", fmt.Sprintf("%dx%d", grid.P, grid.Q))
	}
	return d.Options[prefix+"n"] != ""
}

// moveOptionsIntoInput lets --n, --nb and --grid change an input. One that is no number stays, and is refused later.
func (d *draft) moveOptionsIntoInput() {
	in := *d.HPL
	for name, text := range d.Options {
		n, isSize := parseSize(text)
		rows, columns, _ := strings.Cut(strings.ToLower(text), "x")
		p, isP := parseSize(rows)
		q, isQ := parseSize(columns)
		switch {
		case name == "n" && isSize:
			in.N, in.PtransN = []int{n}, nil
		case name == "nb" && isSize:
			in.NB = []int{n}
		case name == "grid" && isP && isQ:
			in.Grids = []shared.Grid{{P: p, Q: q}}
		case name == "n" || name == "nb" || name == "grid":
			d.HPL, d.Options = nil, map[string]string{name: text}
			return
		default:
			continue
		}
		delete(d.Options, name)
	}
	d.HPL = &in
}

// parseSize reads a positive number, or a power of two such as 2^12.
func parseSize(text string) (n int, ok bool) {
	digits, isPower := strings.CutPrefix(strings.TrimSpace(text), "2^")
	number, err := strconv.ParseUint(digits, 10, 31)
	if isPower {
		return 1 << min(number, 31), err == nil
	}
	return int(number), err == nil && number > 0
}

// pinIMB reports whether the result has any of IMB's benchmarks.
func (d *draft) pinIMB() bool {
	var names []string
	for _, s := range d.model.Sections {
		if name, is := strings.CutPrefix(s.Name, "IMB_"); is {
			names = append(names, name)
		}
	}
	if d.model.Spec.Suite != d.Suite && names != nil {
		d.Options["benchmarks"] = strings.Join(names, ",")
		if d.Preset == shared.Quick { // among all suites, that has one process count
			d.Options["npmin"] = strconv.Itoa(d.Ranks)
		}
	}
	if largest := d.largestMessage(); largest > 0 && d.Options["msgsize"] == "" {
		d.offer("msglog", strconv.Itoa(log2(largest)))
	}
	return names != nil || d.Options["benchmarks"] != ""
}

// largestMessage returns the largest size that IMB's benchmarks planned, or 0.
func (d *draft) largestMessage() int {
	sizes := []int{0}
	for i := range d.model.Sections {
		if s := &d.model.Sections[i]; strings.HasPrefix(s.Name, "IMB_") {
			sizes = append(sizes, s.Value(s.Name+"_MaxBytes").Int())
		}
	}
	return slices.Max(sizes)
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }
