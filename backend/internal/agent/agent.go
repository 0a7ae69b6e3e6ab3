package agent

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	shortestPause = 250 * time.Millisecond
	longestPause  = 10 * time.Second
)

// ErrToken means that the server does not take the agent's token, which trying again cannot change.
var ErrToken = errors.New("refuses the join token: it is wrong or has been revoked")

// Agent is a host's side.
type Agent struct {
	// Server is an address such as https://bench.example.org.
	Server, Token, Name string
	// Authorities may sign the server's certificate. Nil stands for the system's.
	Authorities *x509.CertPool
	Log         *slog.Logger
}

// Run stays joined until ctx ends or the server refuses the token. When it returns, no rank is left.
func (a *Agent) Run(ctx context.Context) error {
	process, pause, told := rand.Text(), shortestPause, ""
	for {
		began := time.Now()
		joined, err := a.visit(ctx, process)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrToken):
			return err
		case joined || err.Error() != told: // a server that is down for a week costs one line
			told = err.Error()
			a.Log.Warn("not joined, and trying again", "cause", told)
		}
		if joined && time.Since(began) > longestPause {
			pause = shortestPause
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause/2 + mathrand.N(pause/2)): // so that a cluster's agents do not all come back at once
		}
		pause = min(2*pause, longestPause)
	}
}

// visit lasts as long as one connection, and returns why that ended.
func (a *Agent) visit(ctx context.Context, process string) (joined bool, err error) {
	w, err := a.dial(ctx)
	if err != nil {
		return false, err
	}
	var working sync.WaitGroup
	defer working.Wait()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	context.AfterFunc(ctx, func() { _ = w.Close() })
	if err := a.greet(w, process); err != nil {
		return false, err
	}
	w.SetPongHandler(func(string) error { w.heard(); return nil })
	working.Go(func() { ping(ctx, w) })
	var stops sync.Map // of the keepers, by their numbers
	for {
		var o order
		if err := w.ReadJSON(&o); err != nil {
			return true, errors.New(whyLost(err))
		}
		if stop, running := stops.Load(o.Keeper); running {
			stop.(context.CancelFunc)()
		} else if o.Invitation != nil {
			during, stop := context.WithCancel(ctx)
			stops.Store(o.Keeper, stop)
			working.Go(func() {
				defer stops.Delete(o.Keeper)
				defer stop()
				w.send(a.keep(during, o))
			})
		}
	}
}

func (a *Agent) dial(ctx context.Context) (*wire, error) {
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: mostSilence, TLSClientConfig: &tls.Config{RootCAs: a.Authorities}}
	conn, response, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(a.Server, "http")+Path, http.Header{"Authorization": {"Bearer " + a.Token}})
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, fmt.Errorf("%w; --ca names a private authority", err)
	} else if response == nil {
		return nil, err
	}
	defer response.Body.Close()
	if err == nil {
		return newWire(conn, mostFromServer), nil
	}
	var answer struct{ Error string }
	_ = json.NewDecoder(response.Body).Decode(&answer) // a proxy's answer may not be JSON
	switch status := fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)); {
	case answer.Error == "":
		return nil, fmt.Errorf("%s answered %s; flopdeck may be down behind a proxy, or that may not pass on websockets", a.Server, status)
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("%s %w", a.Server, ErrToken)
	default:
		return nil, fmt.Errorf("%s answered %s: %s", a.Server, status, answer.Error)
	}
}

func (a *Agent) greet(w *wire, process string) error {
	capacity, err := machine.Capacity()
	if err != nil {
		return err
	}
	described, err := json.Marshal(hardware{machine.Node().System, capacity.DefaultRanks(1, ""), interfacesFrom(w.LocalAddr())})
	if err != nil {
		return err
	}
	w.send(hello{machine.Version(), a.Name, process, machine.Identify().Host, described})
	var answer welcome
	if err := w.ReadJSON(&answer); err != nil {
		return errors.New(whyLost(err))
	} else if answer.Refusal != "" {
		return errors.New(answer.Refusal)
	}
	a.Log.Info("joined", "server", a.Server, "name", answer.Name)
	if !machine.SameSource(answer.Version) {
		a.Log.Warn("the server has another version, so it starts no run here", "server", answer.Version, "agent", machine.Version())
	}
	return nil
}

// interfacesFrom lists this host's, with that of a connection's end first.
func interfacesFrom(end net.Addr) []shared.Interface {
	all := machine.Interfaces()
	used, _ := netip.ParseAddrPort(end.String())
	if i := slices.IndexFunc(all, func(i shared.Interface) bool { return strings.HasPrefix(i.Address, used.Addr().Unmap().String()+"/") }); i > 0 {
		all[0], all[i] = all[i], all[0]
	}
	return all[:min(len(all), mostInterfaces)]
}

func ping(ctx context.Context, w *wire) {
	for tick := time.Tick(pingInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = w.WriteControl(websocket.PingMessage, nil, time.Now().Add(mostSilence)) // the reader notices a missing answer
		}
	}
}

func (a *Agent) keep(ctx context.Context, o order) ending {
	invitation, end := *o.Invitation, ending{Keeper: o.Keeper}
	if o.Nearby {
		invitation.URLs = nearbyFirst(a.Server, invitation)
	}
	a.Log.Info("a run begins")
	if err := launch.Keep(ctx, invitation); err != nil && ctx.Err() == nil {
		end.Error = shared.Shorten(err.Error(), longestError)
		a.Log.Warn("the run has ended", "cause", end.Error)
	} else {
		a.Log.Info("the run has ended")
	}
	return end
}

// nearbyFirst puts the host at which the server was reached before the addresses that the server knows of itself.
// Behind a router that forwards ports, it is the only one that works.
func nearbyFirst(server string, invitation launch.Invitation) []string {
	web, webErr := url.Parse(server)
	bus, busErr := url.Parse(invitation.Loopback)
	if webErr != nil || busErr != nil || bus.Port() == "" {
		return invitation.URLs
	}
	first := "nats://" + net.JoinHostPort(web.Hostname(), bus.Port())
	return append([]string{first}, slices.DeleteFunc(slices.Clone(invitation.URLs), func(other string) bool { return other == first })...)
}
