package profile

// event is something that the kernel can count, by the type and the number of perf_event_open.
type event struct {
	name   string
	kind   uint32
	config uint64
}

// mostEvents is few enough for every CPU to count them all at once.
const mostEvents = 4

var hardwareEvents = []event{{"cycles", 0, 0}, {"instructions", 0, 1}, {"cache-misses", 0, 3}, {"branch-misses", 0, 5}}

// counters count events in the user code of the thread that opened them.
type counters struct {
	events []event // those that could be opened
	leader int
	// missing says why there are none.
	missing string
}
