package worker

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
)

// startTrace does nothing unless the spec asks for a trace. Every rank must call it.
func (w *worker) startTrace(world *comm.Comm) {
	if w.Job.Spec.Trace {
		recorder := tracer.New(w.Job.Spec.TraceRoom(), tracer.Monotonic())
		world.StartTrace(recorder)
		w.trace.Store(recorder)
	}
}

// sendTrace sends the trace as it stands, once. It returns only when that has been done.
func (w *worker) sendTrace() {
	w.sendingTrace.Lock()
	defer w.sendingTrace.Unlock()
	if recorder := w.trace.Swap(nil); recorder != nil {
		_ = recorder.Send(func(chunk tracer.Chunk) error { return w.Report(control.Report{Trace: &chunk}) }) // fails only if the owner has gone
	}
}
