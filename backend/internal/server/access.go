package server

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard turns away requests that another site has made a browser send.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "same-origin") // a run's address is the right to read it
		if err := s.checkSite(r); err != nil {
			respond(w, http.StatusForbidden, map[string]string{"error": err.Error()})
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) checkSite(r *http.Request) error {
	// Another site can point a name of its own at this address, but cannot pose as an address.
	name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	known := func(own string) bool { return strings.EqualFold(own, name) }
	if _, err := netip.ParseAddr(name); err != nil && name != "localhost" && !slices.ContainsFunc(s.Names, known) {
		return fmt.Errorf("this server does not answer to the name %q; use its address", name)
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) {
			return errors.New("requests from other sites are refused")
		}
	}
	return nil
}

// ownerOnly demands the token. Being local proves nothing: a login node shares its loopback interface.
func (s *Server) ownerOnly(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return failure{http.StatusUnauthorized, errors.New("this needs the owner's token, which is in the link that flopdeck serve prints")}
		}
		return next(w, r)
	}
}
