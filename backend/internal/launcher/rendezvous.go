package launcher

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
)

const (
	filePrefix = "rendezvous-"
	// staleAge is when a file counts as left behind, if its owner was on another host.
	staleAge = 24 * time.Hour
)

// Rendezvous is how the tasks come by the invitation. Where the command line names the NATS server, each
// works it out alone. Otherwise the owner leaves it in a file, in a folder that all hosts must share.
type Rendezvous struct {
	*Task
	route launch.Route
	known *launch.Invitation
	path  string
	// guessable means that nothing secret went into the secret.
	guessable bool
}

// note is the content of the file.
type note struct {
	Invitation launch.Invitation `json:"invitation"`
	Owner      machine.Process   `json:"owner"`
}

// Rendezvous returns that of a route from [Task.Route]. It asks for the store's folder only if it needs a file.
func (t *Task) Rendezvous(route launch.Route, folder func() (string, error)) (*Rendezvous, error) {
	r := &Rendezvous{Task: t, route: route}
	bus, given := &r.route.Bus, os.Getenv(secretVariable)
	name, port, err := launch.ParseAddress(bus.Address)
	switch {
	case err != nil:
		return nil, err
	case bus.URL != "":
		if given == "" {
			given = loginSecrets(*bus)
		}
		r.known, r.guessable = &launch.Invitation{URLs: []string{bus.URL}, Access: &bus.Access}, given == ""
	case given != "" && name != "" && port != 0:
		url := func(host string) string { return "nats://" + net.JoinHostPort(host, strconv.Itoa(port)) }
		if r.known = (&launch.Invitation{URLs: []string{url(name)}}); t.Rank == 0 {
			r.known.Loopback, r.known.Near = url("127.0.0.1"), machine.Identify().Host
		}
	case t.Launcher == kubernetes:
		return nil, errors.New("the pods of a Job need --rendezvous HOST:PORT, which names pod 0, and a " + secretVariable + "; or --nats")
	default:
		dir, err := folder()
		key := sha256.Sum256([]byte(t.Launcher + " " + t.job))
		r.path = filepath.Join(dir, filePrefix+hex.EncodeToString(key[:8]))
		return r, err
	}
	// The run's subjects derive from its secret, and must not make it cheap to try out passwords.
	const rounds = 20_000
	key, err := pbkdf2.Key(sha256.New, strings.TrimSpace(given), []byte("flopdeck "+t.Launcher+" "+t.job), rounds, 16)
	bus.Secret = ranks.Secret(hex.EncodeToString(key))
	r.known.Secret = bus.Secret
	return r, err
}

// loginSecrets returns what only those know who can log in to NATS as this user.
func loginSecrets(bus launch.Bus) string {
	login := regexp.MustCompile(`[^/,]*@`).FindString(bus.URL)
	return string(slices.Concat([]byte(login), bus.Access.Credentials, bus.Access.Key))
}

// publish writes the file, if there is to be one. A reader sees all of it or none.
func (r *Rendezvous) publish(invitation launch.Invitation) error {
	if r.known != nil {
		return nil
	}
	dir := filepath.Dir(r.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	sweep(dir)
	file, err := os.CreateTemp(dir, filePrefix) // with mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(note{invitation, machine.Self()}), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), r.path)
}

func (r *Rendezvous) withdraw() {
	if r.known == nil {
		_ = os.Remove(r.path) // it may have gone already, and a later run would sweep it
	}
}

// sweep removes the files of owners that were killed while their tasks joined.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), filePrefix) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		n, _ := readNote(path) // one that cannot be read goes by its age
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > staleAge || n.Owner.Ended() {
			_ = os.Remove(path)
		}
	}
}

func readNote(path string) (n note, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &n)
	}
	return n, err
}

// invitation returns this task's. One from a file may be stale.
func (r *Rendezvous) invitation() (invitation launch.Invitation, err error) {
	if r.known != nil {
		invitation = *r.known
	} else {
		// NFS remembers for up to a minute that a name was missing. Opening its folder makes it ask again.
		for _, dir := range []string{filepath.Dir(filepath.Dir(r.path)), filepath.Dir(r.path)} {
			if folder, err := os.Open(dir); err == nil {
				_ = folder.Close()
			}
		}
		n, err := readNote(r.path)
		if err != nil {
			return invitation, fmt.Errorf("the address of rank 0 cannot be read: %w", err)
		}
		invitation = n.Invitation
	}
	invitation.Seat, invitation.Name = r.Rank, r.host
	return invitation, nil
}

// advice says what the tasks need in order to meet.
func (r *Rendezvous) advice() string {
	switch {
	case r.known == nil:
		return "The tasks meet through a file in " + filepath.Dir(r.path) + ", which all hosts must share. " +
			"With no shared folder, use --nats URL, or --rendezvous HOST:PORT with a " + secretVariable + "."
	case r.route.Bus.URL != "":
		return "All tasks must reach the same NATS cluster, and have the same " + secretVariable + " or else the same credentials."
	}
	return "All tasks must reach rank 0 at " + r.route.Bus.Address + ", and have the same " + secretVariable + "."
}
