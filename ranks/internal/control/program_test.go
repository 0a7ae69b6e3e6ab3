package control

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/shared"
)

// Users' programs that were built long ago hold these spellings. None of them may change.
func TestProtocolOneStays(t *testing.T) {
	user, password := secret.Credentials()
	got := [...]string{user, password, secret.subject(toOwner), addressOf(toRanks, 3)}
	if got != [...]string{"run-2e01097b", "a254efc9892285d338a6e3c1e561c2af", "flopdeck.17ac1a33.owner.in", "rank.3"} || pieceHead != 25 {
		t.Errorf("the login and the subjects are %q, and a piece's head has %d bytes", got, pieceHead)
	}
	environment := Ticket{Rank: 1, Size: 2, URL: "u", Secret: secret}.ProgramEnvironment()
	if !reflect.DeepEqual(environment, []string{"FLOPDECK_RANK=1", "FLOPDECK_SIZE=2", "FLOPDECK_NATS=u", "FLOPDECK_SECRET=ours", "FLOPDECK_ACCESS=null", "FLOPDECK_PROTOCOLS=1"}) {
		t.Errorf("the environment is %q", environment)
	}
	stall := &p2p.Stall{Transport: "shm", For: []int{0}, Sent: map[int]uint32{0: 2}, Received: map[int]uint32{0: 3}}
	expectRead(t, `{"knock": "rank.1", "offering": {"rank": 1, "value": "AQ=="}, "report": {"rank": 1, "joined": true, "done": true, "flushed": true,
		"event": {"profile": {"rank": 1, "complete": true}},
		"heartbeat": {"calls": 4, "call": "MPI_Recv", "asleep": 5, "stall": {"transport": "shm", "for": [0], "sent": {"0": 2}, "received": {"0": 3}}}}}`,
		upward{Knock: "rank.1", Offering: &offering{1, []byte{1}}, Report: &Report{
			Rank: 1, Joined: true, Done: true, Flushed: true, Event: &shared.Event{Profile: &shared.Profile{Rank: 1, Complete: true}},
			Heartbeat: &Heartbeat{Calls: 4, Call: "MPI_Recv", Asleep: 5, Stall: stall},
		}})
	expectRead(t, `{"exchanged": ["AQ=="], "lastCall": true, "bye": true,
		"job": {"spec": {"transport": "tcp", "profile": true}, "layout": {"hosts": [0, 1], "crowded": [1]}, "addresses": ["a", "b"]}}`,
		notice{Exchanged: [][]byte{{1}}, LastCall: true, Bye: true, Job: &Job{
			Spec: shared.Spec{Transport: "tcp", Profile: true}, Layout: &host.Layout{Hosts: []int{0, 1}, Crowded: []int{1}}, Addresses: []string{"a", "b"},
		}})
}

func expectRead[T any](t *testing.T, text string, want T) {
	t.Helper()
	var got T
	if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s reads as %+v: %v", text, got, err)
	}
}
