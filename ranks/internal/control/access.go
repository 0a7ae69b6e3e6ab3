package control

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	neturl "net/url"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

// Access is how to log in to a NATS cluster that flopdeck did not start. The fields hold the
// contents of files, which other hosts may lack. A user and password, or a token, go in the URL.
type Access struct {
	// Credentials is a .creds file, with a user's JWT and seed.
	Credentials []byte `json:"credentials,omitempty"`
	// The rest is PEM: the authority that signed the servers' certificates, and the client's certificate and key.
	Authority   []byte `json:"authority,omitempty"`
	Certificate []byte `json:"certificate,omitempty"`
	Key         []byte `json:"key,omitempty"`
}

// Options returns those with which a client logs in.
func (a *Access) Options() (options []nats.Option, err error) {
	if a.Credentials != nil {
		if _, err := nkeys.ParseDecoratedUserNKey(a.Credentials); err != nil {
			return nil, errors.New("the credentials file holds no user's JWT and seed")
		}
		options = append(options, nats.UserCredentialBytes(a.Credentials))
	}
	if a.Authority == nil && a.Certificate == nil {
		return options, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.Authority != nil {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(a.Authority) {
			return nil, errors.New("the file of the certificate authority holds no PEM certificate")
		}
	}
	if a.Certificate != nil {
		pair, err := tls.X509KeyPair(a.Certificate, a.Key)
		if err != nil {
			return nil, fmt.Errorf("the client certificate and key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return append(options, nats.Secure(config)), nil
}

const (
	// patience is long because a new rank may share its core with many others that are starting.
	patience = 2 * time.Minute
	// shortPatience is for a first contact, where the address may be wrong.
	shortPatience = 8 * time.Second
)

// connect logs in with access or, if that is nil, as the run's own user. It never reconnects:
// NATS would lose messages meanwhile, and say that it had sent them.
func connect(url string, secret Secret, access *Access, timeout time.Duration, more ...nats.Option) (*nats.Conn, error) {
	options := []nats.Option{nats.UserInfo(secret.Credentials())}
	if access != nil {
		var err error
		if options, err = access.Options(); err != nil {
			return nil, err
		}
	}
	quiet := nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}) // LastError has it
	conn, err := nats.Connect(url, slices.Concat(options, []nats.Option{nats.Name("flopdeck"), nats.NoReconnect(), nats.Timeout(timeout), quiet}, more)...)
	if _, quotes := errors.AsType[*neturl.Error](err); quotes { // the URL, with its password
		err = errors.New("the URL must look like nats://USER:PASSWORD@HOST:PORT, with signs in a password escaped, such as %2F for /")
	}
	return conn, err
}
