package launch

import (
	"context"
	"os"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/sensors"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// sensorsInterval is the least time between events of the sensors, each of which makes a page draw its plots.
const sensorsInterval = 5 * time.Second

// senseOrder tells a seat to start sampling its machine or, with a Mark, to read it now.
type senseOrder struct {
	CPUs     []int         `json:"cpus,omitempty"`
	Interval time.Duration `json:"interval,omitempty"`
	Mark     int           `json:"mark,omitempty"`
}

// senseNews is first what a machine has, and then each reading.
type senseNews struct {
	Found   *sensors.Inventory `json:"found,omitempty"`
	Reading *sensors.Reading   `json:"reading,omitempty"`
}

// sense obeys an order. Nothing waits for the sampling, as a driver may take long to answer.
func (a *attendant) sense(ctx context.Context, o senseOrder) {
	if o.Mark > 0 {
		select {
		case a.marks <- o.Mark:
		case <-ctx.Done():
		}
		return
	}
	go func() {
		set := sensors.Open(os.DirFS("/sys"), o.CPUs, time.Now())
		defer set.Close()
		if a.Tell(news{Sensed: &senseNews{Found: &set.Inventory}}) == nil && !set.Empty() {
			set.Sample(ctx, o.Interval, a.marks, func(r sensors.Reading) error { return a.Tell(news{Sensed: &senseNews{Reading: &r}}) })
		}
	}()
}

// sensing is the owner's side of the sensors.
type sensing struct {
	*sensors.Record
	// seats holds the one that samples each machine, and machines is its inverse.
	seats            []int
	machines         map[int]int
	start, published time.Time
}

// startSensing has the first seat of each machine sample it.
func (s *Session) startSensing(job ranks.Job) error {
	n := &sensing{machines: map[int]int{}, start: time.Now()}
	var names []string
	var cpus [][]int
	known := map[int]int{}
	for i := range s.ranks {
		node := &job.Nodes[job.Layout.Hosts[i]]
		if _, is := known[node.Machine]; !is {
			seat := s.ranks[i].seat.number
			known[node.Machine], n.machines[seat] = len(names), len(names)
			names, cpus, n.seats = append(names, node.Name), append(cpus, nil), append(n.seats, seat)
		}
		if machine := known[node.Machine]; i < len(job.Layout.Pins) {
			cpus[machine] = append(cpus[machine], job.Layout.Pins[i]...)
		}
	}
	n.Record, n.published, s.sensing = sensors.NewRecord(names), n.start, n
	for machine, seat := range n.seats {
		if err := s.owner.Order(seat, order{Sense: &senseOrder{CPUs: cpus[machine], Interval: sensors.Interval(len(names))}}); err != nil {
			return err
		}
	}
	return nil
}

// markSensors has every machine read when the plan or a section arrives, which is while the ranks rest.
func (s *Session) markSensors(e *shared.Event) {
	n := s.sensing
	if e == nil || e.Planned == nil && e.Section == nil {
		return
	}
	name, during := "", shared.Period{To: time.Since(n.start).Seconds()}
	if e.Section != nil { // of rank 0's times, only the difference means anything here
		name, during.From = e.Section.Name, max(0, during.To-e.Section.Finished.Sub(e.Section.Started).Seconds())
	}
	mark := n.Mark(name, during)
	for machine, seat := range n.seats {
		if n.Reads(machine) {
			_ = s.owner.Order(seat, order{Sense: &senseOrder{Mark: mark}}) // a failure closes Lost
		}
	}
}

// ShowRound says that the result now shows the latest round, whose readings must so be kept.
func (s *Session) ShowRound(round int) { s.sensing.Show(round) }

func (s *Session) hearSensors(t *seat, heard *senseNews) {
	n := s.sensing
	if n == nil {
		return
	}
	switch machine, samples := n.machines[t.number]; {
	case !samples:
	case heard.Found != nil:
		n.Found(machine, *heard.Found)
	case heard.Reading != nil:
		// An event has a row for each machine, so many machines get fewer events.
		interval := max(sensorsInterval, time.Duration(len(n.seats))*time.Second/20)
		if n.Add(machine, *heard.Reading, time.Since(n.start).Seconds()) || time.Since(n.published) > interval {
			s.publishSensors()
		}
	}
}

func (s *Session) publishSensors() {
	s.sensing.published = time.Now()
	s.observe(ranks.Report{Event: &shared.Event{Sensed: s.sensing.Sensors()}})
}

// finishSensing publishes the whole record. A run that went well first waits for the readings that end its last section.
func (s *Session) finishSensing(ctx context.Context, well bool) {
	if well {
		ctx, cancel := context.WithTimeout(ctx, lastWords)
		defer cancel()
		s.watch(ctx, s.sensing.Settled)
	}
	s.publishSensors()
}
