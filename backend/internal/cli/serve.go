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
		Use: "serve", Short: "Serve the dashboard", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if cmd.Flags().Changed("url") {
				if how.public, err = server.ParseURL(how.public); err != nil {
					return usage(fmt.Errorf("--url cannot be used: %w", err))
				}
			}
			if how.certificate, err = loadCertificate(certificate, key); err != nil {
				return usage(err)
			}
			if how.bus, err = bus.bus(); err != nil {
				return usage(err)
			}
			if how.lessons, err = lesson.Open(lessons); err != nil {
				return usage(fmt.Errorf("--lessons needs a folder: %w", err))
			}
			if how.patience < time.Second {
				return usage(errors.New("--join-timeout must be at least 1s"))
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error { return a.serve(cmd.Context(), s, how) })
		},
	}
	cmd.Flags().StringVar(&how.listen, "listen", defaultListen, "address and port to listen on; :8080 lets other machines in")
	cmd.Flags().StringVar(&how.public, "url", "", "address for links and QR codes, such as https://bench.example.org (default the LAN address, if --listen is beyond loopback)")
	cmd.Flags().StringVar(&certificate, "tls-cert", "", "PEM file of a certificate and its chain, to serve HTTPS")
	cmd.Flags().StringVar(&key, "tls-key", "", "PEM file of that certificate's key")
	cmd.Flags().DurationVar(&how.patience, "join-timeout", launch.DefaultPatience, "how long a run waits for its next agent")
	cmd.Flags().StringVar(&lessons, "lessons", "", "folder of Markdown lessons to offer beside the built-in ones")
	bus.add(cmd.Flags())
	return cmd
}

func (a *app) serve(ctx context.Context, s *store.Store, how serving) error {
	name, _, err := net.SplitHostPort(how.listen)
	if err != nil {
		return usage(fmt.Errorf("--listen must be an address and a port, such as %s: %w", defaultListen, err))
	}
	token, err := s.Token(ctx)
	if err != nil {
		return err
	}
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", how.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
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
		fmt.Fprintln(os.Stderr, "A lesson is not loaded:", shared.Printable(fault))
	}
	if direct := listener.Addr().String(); address != "http://"+direct && address != "https://"+direct {
		fmt.Fprintln(os.Stderr, "Listening on", direct)
	}
	fmt.Fprintf(os.Stderr, "Open %s/#token=%s\nThat link lets its holder start, cancel and delete runs. Ctrl-C stops the server.\n", address, token)
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return exitError{statusInterrupted, errors.New("the server was stopped")}
}

// reachableAt returns the address for links to a listener. On every interface, that is the LAN's.
func reachableAt(bound netip.AddrPort) string {
	ip := bound.Addr().Unmap()
	if ip.IsUnspecified() {
		var found bool
		if ip, found = machine.LANAddress(); !found {
			fmt.Fprintln(os.Stderr, "This machine has no network address, so links work only on it. --url sets another address for them.")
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

// linkTo says how to see a run in the browser.
func (a *app) linkTo(ctx context.Context, s *store.Store, id string) string {
	if address := s.ServerAddress(ctx); address != "" {
		return fmt.Sprintf("See it at %s/runs/%s", address, id)
	}
	if address := s.PublicURL(ctx); address != "" {
		return fmt.Sprintf("While its server runs, see it at %s/runs/%s", address, id)
	}
	serve := "flopdeck serve"
	if a.data != "" {
		serve += " --data " + a.data
	}
	return fmt.Sprintf("To see it, start \"%s\" and open http://%s/runs/%s", serve, defaultListen, id)
}
