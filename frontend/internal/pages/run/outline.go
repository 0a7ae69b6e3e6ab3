package run

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Outline is what stands at the head of a run's page, as plain text.
type Outline struct {
	Title string
	// Facts say what ran, and when.
	Facts []string
	// Source says where a run came from that was not measured here.
	Source string
	// Context sets HPL's rate beside published ones.
	Context string
}

// NewOutline returns the outline of a run. It leaves out what an imported one does not tell.
func NewOutline(r *shared.Result) Outline {
	return Outline{heading(r), runFacts(r), source(r), hplContext(r)}
}

// Title returns the title of a run's page.
func Title(r *shared.Result) string { return heading(r) + " · flopdeck" }

func heading(r *shared.Result) string { return cmp.Or(r.Label.Title, subject(r)) }

// subject says what ran where.
func subject(r *shared.Result) string {
	suite, name := cmp.Or(r.Spec.ProgramName(), ui.WorkName(r.Spec.Suite, r.Spec.Sweep.Setting()), "Run"), cmp.Or(r.System.Entered["name"], r.Stated("System Name"))
	if r.Awaited > 0 { // the entries are still those of the machine that started it
		name = shared.Count(r.Awaited, "host")
	}
	if name = cmp.Or(name, r.Machine()); name == "" {
		return suite
	}
	return suite + " on " + name
}

func runFacts(r *shared.Result) (facts []string) {
	add := func(known bool, fact string) {
		if known && fact != "" {
			facts = append(facts, fact)
		}
	}
	transport := r.Spec.Transport
	if r.Runtime.Transport != "" && !strings.Contains(transport, ",") {
		transport = r.Runtime.Transport
	}
	add(r.Label.Title != "", subject(r))
	add(!r.Created.IsZero() && (!r.FromText() || !r.Started.IsZero()), ui.Date(r.Created)) // else it is the time of the import
	if s := r.Spec.Sweep; s != nil {
		add(true, map[bool]string{false: "sweep", true: "weak sweep"}[s.Weak]+" over "+s.Over+"="+s.Values)
	}
	add(true, r.Spec.Preset)
	add(len(r.Nodes) > 1, shared.Count(len(r.Nodes), "host"))
	add(r.Spec.Ranks > 0, shared.Count(r.Spec.Ranks, "rank"))
	add(true, transport)
	add(len(r.Nodes) < 2 && r.Awaited == 0, cmp.Or(r.System.Entered["processor"], r.System.CPU))
	add(r.Spec.Link != "", shared.Emulated+" "+r.Spec.Link)
	add(r.Spec.Threads > 1, shared.Count(r.Spec.Threads, "thread")+" a rank")
	add(r.Spec.CPUs != "", "CPUs "+r.Spec.CPUs)
	add(r.Spec.Kernel != "", r.Spec.Kernel+" kernel")
	add(r.Spec.Repeat > 1, shared.Count(r.Spec.Repeat, "repeat"))
	add(r.Spec.Duration > 0, "rounds for "+shared.Duration(r.Spec.Duration))
	for _, name := range slices.Sorted(maps.Keys(r.Spec.Options)) {
		add(true, name+"="+r.Spec.Options[name])
	}
	switch {
	case r.Status == shared.Interrupted: // it ended when that was noticed, which may be days later
	case r.Status.Ended():
		add(!r.Started.IsZero() && r.Ended.After(r.Started), "took "+shared.Duration(r.Ended.Sub(r.Started).Seconds()))
	case len(r.Sections) > 0:
		add(true, "expected to take "+shared.Duration(r.Length()))
	}
	add(r.Bytes > 0, shared.Bytes(r.Bytes)+" of memory, up to "+shared.Bytes(r.BytesPerRank)+" a rank")
	return facts
}

func source(r *shared.Result) string {
	o := r.Origin
	if o == nil {
		return ""
	}
	text := "Imported"
	if o.Uploaded {
		text = "Uploaded"
	}
	if !o.Stored.IsZero() {
		text += " on " + o.Stored.Local().Format("2 Jan 2006")
	}
	if o.File != "" {
		text += " from " + o.File
	}
	return text + ". Measured by " + cmp.Or(o.Tool, "flopdeck") + "."
}
