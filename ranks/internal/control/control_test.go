package control

import (
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/shared"
)

const secret Secret = "ours"

// openRun returns an owner of two ranks on a server that lets anybody in, and takes only short messages.
func openRun(t *testing.T) (*Owner, Ticket) {
	t.Helper()
	bus, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, MaxPayload: 1024})
	if err != nil {
		t.Fatal(err)
	}
	if bus.Start(); !bus.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	t.Cleanup(bus.Shutdown)
	owner, err := Listen(bus.ClientURL(), secret, &Access{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(owner.Close)
	owner.Serve(Job{Spec: shared.Spec{Ranks: 2}})
	return owner, Ticket{Rank: 1, Size: 2, URL: bus.ClientURL(), Secret: secret, Access: &Access{}}
}

func join(t *testing.T, ticket Ticket) *Member {
	t.Helper()
	m, err := Join(ticket)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestALongReportPassesStrangersAndSmallPayloads(t *testing.T) {
	owner, ticket := openRun(t)
	member, long := join(t, ticket), strings.Repeat("long ", 5000)
	conn, err := nats.Connect(ticket.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	forger := newWire(conn, "theirs")
	forger.prefix = secret.subject("")
	_ = forger.send(toOwner, "", upward{Report: &Report{Failure: "forged"}})
	_ = forger.send(toRanks, "", notice{Bye: true})
	_ = conn.Publish(secret.subject(toOwner), []byte("garbage"))
	_ = conn.Publish(secret.subject(absentee+"rank.1"), nil)
	if err := conn.Flush(); err != nil {
		t.Fatal(err)
	}
	if err := member.Report(Report{Failure: long}); err != nil {
		t.Fatal(err)
	}
	if got := <-owner.Reports; got.Rank != 1 || got.Failure != long || member.Alive.Err() != nil {
		t.Errorf("the owner heard %.60v, and the rank's lifeline is %v", got, member.Alive.Err())
	}
}

func TestAWrongSecretIsRefused(t *testing.T) {
	t.Parallel()
	_, ticket := openRun(t)
	ticket.Secret = "theirs"
	if _, err := Join(ticket); err == nil || !strings.Contains(err.Error(), "no run answers to this secret") {
		t.Errorf("got %v", err)
	}
}

func TestAProbeFindsOnlyTheRankThatHasGone(t *testing.T) {
	owner, ticket := openRun(t)
	join(t, ticket)
	owner.ProbeRank(1)
	owner.ProbeRank(0)
	if got := <-owner.Reports; got.Rank != 0 || !got.Gone {
		t.Errorf("got %+v", got)
	}
}

func TestARankTellsDismissalFromTheOwnersDeath(t *testing.T) {
	owner, ticket := openRun(t)
	member := join(t, ticket)
	owner.Close()
	if <-member.Alive.Done(); member.Ending() != nil {
		t.Errorf("after a goodbye: %v", member.Ending())
	}

	owner, ticket = openRun(t)
	member = join(t, ticket)
	owner.wire.conn.Close()
	for member.Alive.Err() == nil {
		_ = member.Report(Report{Heartbeat: &Heartbeat{}})
		time.Sleep(10 * time.Millisecond)
	}
	if err := member.Ending(); err == nil || err.Error() != "the owner of the run has gone" {
		t.Errorf("after a death: %v", err)
	}
}
