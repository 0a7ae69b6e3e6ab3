package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/doctor"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/shared"
)

// ErrNoSuchNetwork means that no host at all is on the network that the user named.
var ErrNoSuchNetwork = errors.New("no host is on that network")

// checkup is an order of the doctor's. With a demand, the answer is an examination; otherwise it is the outcomes of the calls.
type checkup struct {
	Demand *doctor.Demand `json:"demand,omitempty"`
	// Listen is the address at which to wait for calls, if any.
	Listen string        `json:"listen,omitempty"`
	Call   []doctor.Post `json:"call,omitempty"`
}

type examination struct {
	Findings []doctor.Finding `json:"findings"`
	Post     doctor.Post      `json:"post"`
	Deaf     string           `json:"deaf,omitempty"`
	Clock    time.Time        `json:"clock"`
}

func (a *attendant) undergo(ctx context.Context, c checkup) error {
	if c.Demand == nil {
		return a.answer(doctor.Call(ctx, c.Call))
	}
	e := examination{Findings: doctor.Examine(*c.Demand)}
	if c.Listen != "" {
		var err error
		if e.Post, err = doctor.Listen(ctx, c.Listen); err != nil {
			e.Deaf = err.Error()
		}
	}
	e.Clock = time.Now()
	return a.answer(e)
}

// examinee is a host, for which its first seat speaks.
type examinee struct {
	doctor.Host
	seat   *seat
	demand doctor.Demand
	listen string
	post   doctor.Post
}

// Examine takes the place of [Session.Gather] and all that follows it. It starts no rank, waits in no queue, and goes
// on without the seats that are lost. Network is as in a spec, and store is the folder of the owner's.
func (s *Session) Examine(ctx context.Context, network, store string) (survey doctor.Survey, err error) {
	if _, err := s.Open(); err != nil {
		return survey, err
	}
	if s.Route.Start != nil {
		s.startKeepers()
	}
	err = s.endure(ctx, func() bool {
		return !slices.ContainsFunc(s.seats, func(t seat) bool { return t.hello == nil && t.trouble == "" })
	})
	if err != nil {
		return survey, err
	}
	if s.Route.Seated != nil && s.seated() {
		s.Route.Seated()
	}
	hosts, size := s.examinees()
	if survey.Faster, err = assignNetwork(hosts, network); err != nil {
		return survey, err
	}
	if err := s.examineHosts(ctx, hosts); err != nil {
		return survey, err
	}
	if err := s.examineLinks(ctx, hosts); err != nil {
		return survey, err
	}
	for _, h := range hosts {
		if h.seat.trouble == "" {
			survey.Hosts = append(survey.Hosts, h.Host)
		}
	}
	survey.Owner = machine.System().Host
	for i := range s.seats {
		if t := &s.seats[i]; t.trouble != "" && s.Route.Start == nil {
			survey.Absent = append(survey.Absent, doctor.Absence{Host: cmp.Or(t.host(), fmt.Sprint("rank", i)), Trouble: s.describe(t) + " " + t.trouble})
		} else if t.trouble != "" {
			survey.Absent = append(survey.Absent, doctor.Absence{Host: cmp.Or(t.host(), survey.Owner), Trouble: t.trouble})
		}
	}
	survey.OwnerFindings = doctor.ExamineOwner(s.descriptors(size), store)
	return survey, nil
}

// descriptors returns about how many the owner of a run of so many ranks has open.
func (s *Session) descriptors(size int) (count int) {
	if s.bus != nil {
		count += size + len(s.seats) // their connections
	}
	switch {
	case s.Route.Name == LocalRoute:
		count += 2 * size // a pipe and a handle for each child
	case s.Route.Start != nil:
		count += 4 * len(s.seats) // the same for each ssh
	}
	return count
}

// endure is [Session.await] for which a lost seat is no reason to stop.
func (s *Session) endure(ctx context.Context, done func() bool) (err error) {
	s.watch(ctx, func() bool {
		select {
		case <-s.owner.Lost:
			err = errors.New("the connection to NATS was lost")
			return true
		default:
			return done()
		}
	})
	return cmp.Or(ctx.Err(), err)
}

// examinees returns the hosts that have joined, with what a run that fills them would ask, and its number of ranks.
func (s *Session) examinees() (hosts []*examinee, size int) {
	known, names := map[string]*examinee{}, hostNames{}
	for i := range s.seats {
		t := &s.seats[i]
		if t.trouble != "" {
			size += t.Slots
			continue
		}
		h, share := known[t.hello.Identity.Host], t.hello.Share
		if h == nil {
			h = &examinee{seat: t, Host: doctor.Host{Node: t.hello.Node}, demand: doctor.Demand{Online: len(share.Online), Kernel: t.hello.Node.Kernel}}
			h.Name = names.give(t.host())
			known[t.hello.Identity.Host], hosts = h, append(hosts, h)
		}
		count := cmp.Or(t.Slots, share.DefaultRanks(1, ""))
		size, h.demand.Ranks, h.demand.CPUs = size+count, h.demand.Ranks+count, append(h.demand.CPUs, share.CPUs...)
	}
	for _, h := range hosts {
		slices.Sort(h.demand.CPUs)
		h.demand.Size, h.demand.CPUs = size, slices.Compact(h.demand.CPUs)
	}
	return hosts, size
}

// assignNetwork gives the hosts the addresses that a run would, and leaves out those that have none.
func assignNetwork(hosts []*examinee, wanted string) (faster string, err error) {
	var (
		able   []*examinee
		nodes  []shared.Node
		hellos []*hello
	)
	for _, h := range hosts {
		interfaces := h.seat.hello.Interfaces
		if wanted == "" && len(hosts) == 1 || slices.ContainsFunc(interfaces, func(i shared.Interface) bool { return wanted == "" || isWanted(i, wanted) }) {
			able, nodes, hellos = append(able, h), append(nodes, h.Node), append(hellos, h.seat.hello)
		} else {
			h.Deaf = "it has " + listInterfaces(interfaces)
		}
	}
	if able == nil && hosts != nil && wanted != "" {
		return "", fmt.Errorf("%w; %s has %s", ErrNoSuchNetwork, hosts[0].Name, shared.Printable(listInterfaces(hosts[0].seat.hello.Interfaces)))
	}
	addresses, notes, err := chooseNetwork(wanted, nodes, hellos)
	for i, h := range able {
		if h.Network, h.listen = nodes[i].Network, "127.0.0.1"; addresses != nil {
			h.listen = addresses[i]
		}
	}
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == notRDMA }); len(notes) > 0 {
		faster = notes[0]
	}
	return faster, err
}

func (s *Session) examineHosts(ctx context.Context, hosts []*examinee) error {
	asked := time.Now()
	return s.consult(ctx, hosts, func(i int) checkup { return checkup{Demand: &hosts[i].demand, Listen: hosts[i].listen} }, func(i int, answer []byte) error {
		var e examination
		err := json.Unmarshal(answer, &e)
		h := hosts[i]
		h.Findings, h.post, h.Deaf = e.Findings, e.Post, cmp.Or(h.Deaf, e.Deaf)
		// Its clock was read between the question and now.
		h.Skew = max(0, time.Until(e.Clock)) + min(0, e.Clock.Sub(asked))
		return err
	})
}

func (s *Session) examineLinks(ctx context.Context, hosts []*examinee) error {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *examinee) bool { return h.seat.trouble != "" || h.post.Address == "" })
	return s.consult(ctx, hosts, func(i int) (c checkup) {
		for _, peer := range doctor.Peers(i, len(hosts)) {
			c.Call = append(c.Call, hosts[peer].post)
		}
		return c
	}, func(i int, answer []byte) error {
		var outcomes []doctor.Outcome
		peers := doctor.Peers(i, len(hosts))
		if err := json.Unmarshal(answer, &outcomes); err != nil || len(outcomes) != len(peers) {
			return cmp.Or(err, errors.New("calls are missing"))
		}
		hosts[i].Calls = map[string]doctor.Outcome{}
		for n, peer := range peers {
			hosts[i].Calls[hosts[peer].Name] = outcomes[n]
		}
		return nil
	})
}

// consult asks all hosts at once, and hears each answer as it comes. A host that gives none in time is lost.
func (s *Session) consult(ctx context.Context, hosts []*examinee, ask func(int) checkup, hear func(int, []byte) error) error {
	const longest = doctor.LongestCall + 10*time.Second
	var waiting []int
	for i, h := range hosts {
		h.seat.answer, waiting = nil, append(waiting, i)
		if err := s.owner.Order(h.seat.number, order{Checkup: new(ask(i))}); err != nil {
			return err
		}
	}
	deadline := time.Now().Add(longest)
	return s.endure(ctx, func() bool {
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			t := hosts[i].seat
			if t.answer != nil {
				if err := hear(i, t.answer); err != nil {
					s.lose(t, complaint, "gave an answer that cannot be read: %v", err)
				}
			} else if time.Now().After(deadline) {
				s.lose(t, stall, "has not answered within %s", longest)
			}
			return t.answer != nil || t.trouble != ""
		})
		return len(waiting) == 0
	})
}
