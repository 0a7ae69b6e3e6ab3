package like

import (
	"reflect"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

var here = Machine{Host: "here", Catalog: ranks.Catalog(ranks.Capacity{})}

func declared(t *testing.T, spec shared.Spec) *shared.Result {
	t.Helper()
	plan, err := ranks.Declare(spec)
	if err != nil {
		t.Fatalf("%s: %v", spec.Command(), err)
	}
	return &shared.Result{Spec: spec, Plan: plan}
}

// sizes returns the figures that are known before a run, but for RandomAccess's time limit.
func sizes(r *shared.Result) map[string]shared.Value {
	known := map[string]shared.Value{}
	for _, s := range r.Sections {
		for _, f := range s.Figures {
			if !strings.HasSuffix(f.Key, "TimeBound") {
				known[f.Key] = f.Value
			}
		}
	}
	return known
}

func TestAPresetsSizesAreRepeatedWhateverThePresetWouldChooseNow(t *testing.T) {
	for _, suite := range []string{"dgemm", "stream", "fft", "randomaccess", "gemm", "imb", "bandwidth"} {
		for _, np := range []int{2, 6} {
			model := declared(t, shared.Spec{Suite: suite, Ranks: np, Transport: "nats", Preset: shared.Standard})
			model.Spec.Preset = shared.Quick
			spec, _, err := Spec(model, Wishes{}, here)
			if err != nil {
				t.Fatal(err)
			}
			if got := sizes(declared(t, spec)); !reflect.DeepEqual(got, sizes(model)) {
				t.Errorf("%s has %v, not %v", spec.Command(), got, sizes(model))
			}
		}
	}
}

func TestARunOfAllSuitesIsRepeatedWithItsSizes(t *testing.T) {
	model := declared(t, shared.Spec{Suite: shared.AllSuites, Ranks: 3, Transport: "nats", Options: map[string]string{
		"hpcc-n": "900", "gemm-m": "30", "gemm-n": "20", "gemm-k": "10", "imb-msglog": "9", "bandwidth-roundtrips": "7",
	}})
	model.Spec.Options, model.Spec.Preset = nil, shared.Quick
	model.HPL = &shared.HPLInput{N: []int{900}, NB: []int{32}, Grids: []shared.Grid{{P: 1, Q: 3}}}
	spec, _, err := Spec(model, Wishes{}, here)
	if err != nil {
		t.Fatal(err)
	}
	if got := sizes(declared(t, spec)); !reflect.DeepEqual(got, sizes(model)) || got["Gemm_n"].Int() != 20 || got["IMB_Exchange_MaxBytes"].Int() != 512 {
		t.Errorf("%s has %v, not %v", spec.Command(), got, sizes(model))
	}
}

func TestWishesOverrideAndTheOtherMachineStaysBehind(t *testing.T) {
	model := &shared.Result{System: shared.System{Host: "there"}, Spec: shared.Spec{
		Suite: "hpl", Ranks: 64, CPUs: "0-63", Kernel: "vsx", Transport: "mpi", Repeat: 3, Profile: true,
		HPL: &shared.HPLInput{N: []int{50000}, NB: []int{80}, Grids: []shared.Grid{{P: 8, Q: 8}}},
	}}
	spec, notes, err := Spec(model, Wishes{Spec: shared.Spec{Ranks: 6, Options: map[string]string{"n": "2^10"}}, NoProfile: true}, here)
	want := shared.Spec{
		Suite: "hpl", Ranks: 6, Transport: shared.Auto, Repeat: 3, Options: map[string]string{},
		HPL: &shared.HPLInput{N: []int{1024}, NB: []int{80}, Grids: []shared.Grid{{P: 2, Q: 3}}},
	}
	if err != nil || !reflect.DeepEqual(spec, want) || model.Spec.HPL.N[0] != 50000 {
		t.Errorf("got %+v with %+v, %v", spec, spec.HPL, err)
	}
	for _, word := range []string{"--cpus 0-63", "--kernel vsx", "transport mpi", "2 x 3"} {
		if !strings.Contains(strings.Join(notes, "\n"), word) {
			t.Errorf("the notes say nothing of %s: %q", word, notes)
		}
	}
	if spec, _, _ := Spec(model, Wishes{Spec: shared.Spec{Preset: shared.Quick}}, here); spec.HPL != nil || spec.Preset != shared.Quick {
		t.Errorf("a preset does not replace the sizes: %+v", spec)
	}
}

func TestAPresetsTimeLimitIsRepeated(t *testing.T) {
	const key = "MPIRandomAccess_TimeBound"
	for _, suite := range []string{"randomaccess", "hpcc"} {
		model := declared(t, shared.Spec{Suite: suite, Ranks: 2, Transport: "nats", Preset: shared.Quick, Options: map[string]string{"n": "1024"}})
		spec, _, err := Spec(model, Wishes{}, here)
		if err != nil {
			t.Fatal(err)
		}
		if got := declared(t, spec).Value(key).Float(); got != 2.5 {
			t.Errorf("%s bounds RandomAccess by %g s, and its model by %s s", spec.Command(), got, model.Value(key))
		}
	}
}

func TestTheTransportFollowsTheHosts(t *testing.T) {
	for _, c := range []struct {
		was     string
		cluster bool
		want    string
	}{{"shm+tcp", true, "auto"}, {"shm+tcp", false, "auto"}, {"shm", true, "auto"}, {"tcp", true, "tcp"}, {"shm", false, "shm"}} {
		model := declared(t, shared.Spec{Suite: "dgemm", Ranks: 1, Transport: "nats"})
		model.Spec.Transport = c.was
		there := Machine{Catalog: shared.Catalog{Suites: here.Catalog.Suites, Transports: []string{"shm", "tcp"}}, Cluster: c.cluster}
		if spec, notes, err := Spec(model, Wishes{}, there); err != nil || spec.Transport != c.want || notes != nil {
			t.Errorf("%+v: got %s with the notes %q, %v", c, spec.Transport, notes, err)
		}
	}
}

func TestWhatCannotBeRepeated(t *testing.T) {
	for want, model := range map[string]*shared.Result{
		"profile of a program": {Spec: shared.Spec{Suite: "ipm"}},
		"one of OSU":           {Spec: shared.Spec{Suite: "osu"}, Plan: shared.Plan{Sections: []shared.Section{{Name: "OSU_put_bw"}}}},
		`no suite "spec"`:      {Spec: shared.Spec{Suite: "spec"}},
		"with which sizes":     {Spec: shared.Spec{Suite: "stream", Preset: shared.Quick}},
	} {
		if _, _, err := Spec(model, Wishes{}, here); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, which lacks %q", err, want)
		}
	}
}
