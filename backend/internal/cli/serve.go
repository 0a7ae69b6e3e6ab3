package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/classroom"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/lesson"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/queue"
	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/backend/internal/site"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/backend/internal/wasm"
	"github.com/flopdeck/flopdeck/shared"
)

const defaultListen = "127.0.0.1:8080"

// serving is what the flags of serve come to.
type serving struct {
	listen, public string
	certificate    *tls.Certificate
	bus            launch.Bus
	patience       time.Duration
	lessons        *lesson.Library
}

func (a *app) serveCommand() *cobra.Command {
	var (
		how              serving
		bus              busFlags
		certificate, key string
		lessons          string
	)
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the dashboard, where you start, watch and share runs",
		Long: "Serve the dashboard, and print the owner's link. The pages start runs, show those of the terminal live, and hold the lessons and rooms for a class. " +
			"Without --listen, only this machine can reach them.",
		Example: `  flopdeck serve
  flopdeck serve --listen :8080 --lessons ./lessons
  flopdeck serve --url https://bench.example.org    # behind a reverse proxy`,
		Args: takes(0, "an address goes after --listen, as in --listen :8080"),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("url") {
				if how.public, err = server.ParseURL(how.public); err != nil {
					return usage(fmt.Errorf("--url cannot be used: %w", err))
				}
			}
			if how.certificate, err = loadCertificate(certificate, key); err != nil {
				return usage(err)
			}
			if how.bus, err = bus.bus(cmd.Flags()); err != nil {
				return usage(err)
			}
			if how.lessons, err = lesson.Open(lessons); err != nil {
				return usage(fmt.Errorf("--lessons needs a folder: %w", err))
			}
			how.patience = cmp.Or(bus.patience, launch.DefaultPatience)
			return a.withStore(cmd.Context(), func(s *store.Store) error { return a.serve(cmd.Context(), s, how) })
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&how.listen, "listen", defaultListen, "listen on `HOST:PORT`; :8080 lets other machines in")
	cmd.Flags().StringVar(&how.public, "url", "", "start links and QR codes with `URL`, such as https://bench.example.org (default the LAN address, if --listen is beyond loopback)")
	cmd.Flags().StringVar(&certificate, "tls-cert", "", "serve HTTPS with the certificate and its chain in this PEM `FILE`")
	cmd.Flags().StringVar(&key, "tls-key", "", "read that certificate's key from this PEM `FILE`")
	cmd.Flags().StringVar(&lessons, "lessons", "", "offer the Markdown lessons in `DIR` beside the built-in ones")
	bus.add(cmd.Flags())
	return cmd
}

func (a *app) serve(ctx context.Context, s *store.Store, how serving) error {
	name, _, err := net.SplitHostPort(how.listen)
	if err != nil {
		return usage(fmt.Errorf("--listen must be an address and a port, such as %s, or :8080 to let other machines in, not %q", defaultListen, how.listen))
	}
	token, err := s.Token(ctx)
	if err != nil {
		return err
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", how.listen)
	if err != nil {
		err = fmt.Errorf("%w; choose another address with --listen", err)
		if address := s.ServerAddress(ctx); address != "" {
			return fmt.Errorf("%w\nThis store has a server already. Its owner's link is %s/#token=%s", err, address, token)
		}
		return err
	}
	defer listener.Close()
	address, names := reachableAt(listener.Addr().(*net.TCPAddr).AddrPort()), []string{name, machine.System().Host}
	if how.certificate != nil {
		listener, names = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*how.certificate}}), append(names, how.certificate.Leaf.DNSNames...)
		if how.public == "" {
			address = secureAddress(address, how.certificate.Leaf)
		}
	}
	address, public := cmp.Or(how.public, address), how.public
	if !server.Local(address) {
		public = address
	}
	withdraw, err := announce(ctx, s, address)
	if err != nil {
		return err
	}
	defer withdraw()

	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer stop()
	log, dashboard := slog.New(slog.NewTextHandler(os.Stderr, nil)), wasm.New(a.source)
	background.Go(func() {
		if err := dashboard.Build(ctx, queue.Exclusive); err != nil && ctx.Err() == nil {
			log.Warn("pages will not be live", "cause", err)
		}
	})
	rank := wasm.NewRank(a.source)
	rooms := classroom.NewHub(ctx, classroom.Config{
		Store: s, Limits: classroom.DefaultLimits(), Prepare: func(ctx context.Context) error { return rank.Build(ctx, queue.Exclusive) },
	})
	api := server.New(ctx, server.Config{
		Store: s, Token: token, URL: public, Names: names, Log: log, Bus: how.bus, Patience: how.patience, Lessons: how.lessons,
		Pages: site.New(dashboard, func(id string) (*shared.Result, error) { return s.Result(ctx, id) }, address, site.Lessons(how.lessons)),
		Rooms: rooms, StudentPages: site.ForStudents(rank, rooms.Has),
	})
	web := &http.Server{
		Handler: api, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ReadTimeout: longestTransfer, WriteTimeout: longestTransfer,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	background.Go(func() {
		<-ctx.Done()
		patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = web.Shutdown(patience) // a client that will not finish is cut off by the exit
		api.Wait()
		rooms.Wait()
	})
	for _, fault := range how.lessons.List().Faults {
		say("A lesson is not loaded: " + shared.Printable(fault))
	}
	if direct := listener.Addr().String(); address != "http://"+direct && address != "https://"+direct {
		say("Listening on " + direct)
	}
	sayf("Open %s/#token=%s\nThat link lets its holder start, cancel and delete runs. Ctrl-C stops the server.", address, token)
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return exitError{statusInterrupted, errors.New("the server was stopped")}
}

// longestTransfer frees what a stalled upload or download holds. Websockets set their own limits.
const longestTransfer = time.Hour

// reachableAt returns the address for links to a listener. On every interface, that is the LAN's.
func reachableAt(bound netip.AddrPort) string {
	ip := bound.Addr().Unmap()
	if ip.IsUnspecified() {
		var found bool
		if ip, found = machine.LANAddress(); !found {
			say("This machine has no network address, so links work only on it. --url sets another address for them.")
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	}
	return "http://" + netip.AddrPortFrom(ip, bound.Port()).String()
}

// announce tells the store's other processes which links to print.
func announce(ctx context.Context, s *store.Store, address string) (withdraw func(), err error) {
	if !server.Local(address) {
		err = s.Publish(ctx, address)
	} else if s.ServerAddress(ctx) == "" { // otherwise the address is that of a server that still runs
		err = s.Publish(ctx, "")
	}
	if err != nil {
		return nil, err
	}
	return s.Announce(ctx, address)
}
