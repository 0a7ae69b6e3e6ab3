package member

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
)

// StartTrace does nothing unless the spec asks for a trace. Every rank must call it.
func (m *Process) StartTrace(world *comm.Comm) {
	if m.Job.Spec.Trace {
		recorder := tracer.New(m.Job.Spec.TraceRoom(), tracer.Monotonic())
		world.StartTrace(recorder)
		m.trace.Store(recorder)
	}
}

// SendTrace sends the trace as it stands, once. It returns only when that has been done.
func (m *Process) SendTrace() {
	m.sendingTrace.Lock()
	defer m.sendingTrace.Unlock()
	if recorder := m.trace.Swap(nil); recorder != nil {
		_ = recorder.Send(func(chunk tracer.Chunk) error { return m.Report(control.Report{Trace: &chunk}) }) // fails only if the owner has gone
	}
}
