package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/flopdeck/flopdeck/shared"
)

// authority has signed one certificate, which serves both for 127.0.0.1 and for a client.
type authority struct {
	file, certificate, key string
	config                 *tls.Config
}

func newAuthority(t *testing.T) authority {
	write := func(kind string, der []byte) string {
		return saved(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	newKey := func() ed25519.PrivateKey {
		return ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	}
	rootKey, key, end := newKey(), newKey(), time.Now().Add(time.Hour)
	root := &x509.Certificate{NotAfter: end, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	root.Subject.CommonName = "test authority"
	root = surely(x509.ParseCertificate(surely(x509.CreateCertificate(rand.Reader, root, root, rootKey.Public(), rootKey))))
	leaf := &x509.Certificate{NotAfter: end, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	a := authority{
		file:        write("CERTIFICATE", root.Raw),
		certificate: write("CERTIFICATE", surely(x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), rootKey))),
		key:         write("PRIVATE KEY", surely(x509.MarshalPKCS8PrivateKey(key))),
	}
	a.config = &tls.Config{
		Certificates: []tls.Certificate{surely(tls.LoadX509KeyPair(a.certificate, a.key))},
		ClientCAs:    x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert,
	}
	a.config.ClientCAs.AddCert(root)
	return a
}

// natsCluster is three servers on the loopback interface.
type natsCluster []*natsd.Server

func startNATS(t *testing.T, configure func(*natsd.Options)) (c natsCluster) {
	t.Helper()
	var routes []string
	for range 3 {
		options := &natsd.Options{
			Host: "127.0.0.1", Port: natsd.RANDOM_PORT, NoSigs: true, NoLog: true, AuthTimeout: 60, TLSTimeout: 60,
			Cluster: natsd.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: natsd.RANDOM_PORT, PoolSize: -1},
		}
		if routes != nil {
			options.Routes = natsd.RoutesFromStr(strings.Join(routes, ","))
		}
		configure(options)
		s := surely(natsd.NewServer(options))
		t.Cleanup(s.Shutdown)
		if s.Start(); !s.ReadyForConnections(time.Minute) {
			t.Fatal("NATS did not start")
		}
		c, routes = append(c, s), append(routes, "nats://"+s.ClusterAddr().String())
	}
	eventually(t, "the servers know each other", func() bool {
		return !slices.ContainsFunc(c, func(s *natsd.Server) bool { return s.NumRemotes() < 2 })
	})
	return c
}

// urls lists the servers, each with a login that is empty or ends in @.
func (c natsCluster) urls(login string) string {
	var urls []string
	for _, s := range c {
		urls = append(urls, "nats://"+login+s.Addr().String())
	}
	return strings.Join(urls, ",")
}

// serving returns the servers on which somebody listens to a subject of a run that ends so.
func (c natsCluster) serving(suffix string) (servers natsCluster) {
	for _, s := range c {
		if slices.ContainsFunc(surely(s.Connz(&natsd.ConnzOptions{Subscriptions: true})).Conns, func(client *natsd.ConnInfo) bool {
			return slices.ContainsFunc(client.Subs, func(subject string) bool { return strings.HasSuffix(subject, suffix) })
		}) {
			servers = append(servers, s)
		}
	}
	return servers
}

func TestNATSClusterWithTLSAndPasswords(t *testing.T) {
	t.Parallel()
	const password = "Sesame"
	ours := newAuthority(t)
	only := func(subject string) *natsd.SubjectPermission {
		return &natsd.SubjectPermission{Allow: []string{subject}}
	}
	c := startNATS(t, func(o *natsd.Options) {
		o.TLSConfig, o.TLSVerify, o.MaxPayload = ours.config.Clone(), true, 2048
		o.Users = []*natsd.User{
			{Username: "bench", Password: password, Permissions: &natsd.Permissions{Publish: only("flopdeck.>"), Subscribe: only("flopdeck.>")}},
			{Username: "mute", Password: password, Permissions: &natsd.Permissions{Publish: only("other.>")}},
		}
	})
	as := func(login string) user { return newUser(t).with("FLOPDECK_NATS_URL=" + c.urls(login+"@")) }
	client := " --nats-cert " + ours.certificate + " --nats-key " + ours.key
	good := " --nats-ca " + ours.file + client

	if r := as("bench:" + password).result("run ptrans --n 300 --np 6 --transport nats" + good); r.Verdict != shared.Passed || r.Runtime.Transport != "nats" {
		t.Errorf("the run is %s over %s", r.Verdict, r.Runtime.Transport)
	}
	// With 13 connections or more, all take one server in fewer than two runs of a million.
	if used := slices.DeleteFunc(slices.Clone(c), func(s *natsd.Server) bool { return surely(s.Varz(nil)).TotalConnections == 0 }); len(used) < 2 {
		t.Error("all ranks took the same server")
	}
	for _, bad := range [][3]string{
		{"bench:not" + password, good, "Authorization Violation"},
		{"bench:" + password + "/%", good, "the URL must look like"},
		{"mute:" + password, good, `Permissions Violation for Publish to "flopdeck.`},
		{"bench:" + password, " --nats-ca " + newAuthority(t).file + client, "certificate signed by unknown authority"},
		{"bench:" + password, " --nats-ca " + ours.file, "tls"},
		{"bench:" + password, " --nats-ca " + ours.key + client, "holds no PEM certificate"},
	} {
		got := as(bad[0]).try(strings.Fields("run dgemm --n 50 --format json" + bad[1])...)
		if mustMention(t, got.stderr, bad[2]); got.status == 0 || strings.Contains(got.stdout+got.stderr, password) {
			t.Errorf("with %v: %+v", bad, got)
		}
	}
}

func TestNATSClusterWithACredentialsFile(t *testing.T) {
	t.Parallel()
	operator, account := surely(nkeys.CreateOperator()), surely(nkeys.CreateAccount())
	accountID := surely(account.PublicKey())
	credentials := func(issuer nkeys.KeyPair) []byte {
		key := surely(nkeys.CreateUser())
		return surely(jwt.FormatUserConfig(surely(jwt.NewUserClaims(surely(key.PublicKey())).Encode(issuer)), surely(key.Seed())))
	}
	c := startNATS(t, func(o *natsd.Options) {
		o.TrustedKeys, o.AccountResolver = []string{surely(operator.PublicKey())}, &natsd.MemAccResolver{}
		if err := o.AccountResolver.Store(accountID, surely(jwt.NewAccountClaims(accountID).Encode(operator))); err != nil {
			t.Fatal(err)
		}
	})
	u, line := newUser(t), "run ptrans --n 600 --transport nats --nats "+c.urls("")+" --nats-creds "
	file := saved(t, "user.creds", strings.ReplaceAll(string(credentials(account)), "\n", "\r\n"))
	if r := u.result(line + file + " --np 3"); r.Verdict != shared.Passed {
		t.Errorf("the run is %s", r.Verdict)
	}
	stranger := credentials(surely(nkeys.CreateAccount()))
	got := u.try(strings.Fields(line + saved(t, "stranger.creds", string(stranger)))...)
	if mustMention(t, got.stderr, "Authorization Violation"); got.status == 0 {
		t.Errorf("a stranger gets %+v", got)
	}
	u.refuses("holds no user's JWT and seed", strings.Fields(line+saved(t, "empty.creds", "nothing"))...)

	// Under a launcher, the cluster takes the place of a shared folder.
	apart := `FLOPDECK_DATA=$FLOPDECK_DATA/$PMI_RANK exec "$@"`
	r := u.via(needs(t, "mpirun.mpich"), "-np", "2", "sh", "-c", apart, "sh").result(line + file)
	if _, err := os.Stat(filepath.Join(u.data, "1")); r.Route != "mpirun" || len(r.Ranks) != 2 || err == nil {
		t.Errorf("%d ranks ran by the route %s, and looking for the folder of rank 1 gives %v", len(r.Ranks), r.Route, err)
	}
}

func TestNATSClusterLosesAServer(t *testing.T) {
	t.Parallel()
	for _, subject := range []string{"owner.>", "rank.1"} {
		c := startNATS(t, func(*natsd.Options) {})
		r := startLongRun(newUser(t).with("FLOPDECK_NATS_URL="+c.urls("")), "auto")
		c.serving(subject)[0].Shutdown()
		r.expectReport(1, shared.Aborted, "NATS")
		t.Log(r.result("show " + r.ID).Error)
	}
}

func TestNATSClusterOutlivesTheOwnerButTheRanksDoNot(t *testing.T) {
	t.Parallel()
	c := startNATS(t, func(*natsd.Options) {})
	u := newUser(t).with("FLOPDECK_NATS_URL="+c.urls(""), "FLOPDECK_SECRET=ours")
	// Pods have no parent in common that could end them.
	second := u.with("JOB_COMPLETION_INDEX=1", "FLOPDECK_SIZE=2").start("run")
	r := startLongRun(u.with("JOB_COMPLETION_INDEX=0", "FLOPDECK_SIZE=2"), "nats")
	signal(t, ownerBeside(t, r.Ranks[0].PID), syscall.SIGKILL)
	r.expectReport(1, shared.Interrupted, "the owner of the run", "died: signal: killed")
	if got := second.wait(); got.status != 1 || got.stderr != fmt.Sprintln("flopdeck: rank 1: the owner of the run has gone") {
		t.Errorf("the other rank ends with %+v", got)
	}
}
