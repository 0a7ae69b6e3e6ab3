package cli

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"
)

// loadCertificate returns nil if neither file is named.
func loadCertificate(certificate, key string) (*tls.Certificate, error) {
	if certificate == "" && key == "" {
		return nil, nil
	} else if certificate == "" || key == "" {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	pair, err := tls.LoadX509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key cannot be used: %w", err)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		sayf("The certificate expired on %s, so browsers and agents will refuse it.", pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	return &pair, nil
}

// secureAddress turns an address from [reachableAt] into one that a certificate is good for.
func secureAddress(plain string, leaf *x509.Certificate) string {
	address, _ := url.Parse(plain)
	name := address.Hostname()
	if leaf.VerifyHostname(name) != nil {
		if i := slices.IndexFunc(leaf.DNSNames, func(name string) bool { return !strings.HasPrefix(name, "*") }); i >= 0 {
			name = strings.ToLower(leaf.DNSNames[i])
		} else {
			sayf("The certificate is not for %s. --url gives links a name that it is for.", name)
		}
	}
	return "https://" + strings.TrimSuffix(net.JoinHostPort(name, address.Port()), ":443")
}
