package rank

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
)

// StartTrace does nothing unless the spec asks for a trace. Every rank must call it.
func (p *Process) StartTrace(world *comm.Comm) {
	if p.Job.Spec.Trace {
		recorder := tracer.New(p.Job.Spec.TraceRoom(), tracer.Monotonic())
		world.StartTrace(recorder)
		p.trace.Store(recorder)
	}
}

// SendTrace sends the trace as it stands, once. It returns only when that has been done.
func (p *Process) SendTrace() {
	p.sendingTrace.Lock()
	defer p.sendingTrace.Unlock()
	if recorder := p.trace.Swap(nil); recorder != nil {
		_ = recorder.Send(func(chunk tracer.Chunk) error { return p.Report(control.Report{Trace: &chunk}) }) // fails only if the owner has gone
	}
}
