package server

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// guard turns away requests that another site has made a browser send.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "same-origin") // a run's address is the right to read it
		w.Header().Set(VersionHeader, strconv.Itoa(shared.FormatVersion))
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
		return fmt.Errorf("this server does not answer to the name %q; use its address, or start it with --url", name)
	}
	// Behind a proxy, Host may be the server's inner address while Origin is the outer one.
	if origin := r.Header.Get("Origin"); origin != "" && origin != s.URL {
		if from, err := url.Parse(origin); err != nil || !strings.EqualFold(from.Host, r.Host) {
			return errors.New("requests from other sites are refused")
		}
	}
	return nil
}

// address returns the one for the links in the answer to a request.
func (s *Server) address(r *http.Request) string {
	if r.TLS != nil {
		return cmp.Or(s.URL, "https://"+r.Host)
	}
	return cmp.Or(s.URL, "http://"+r.Host)
}

// ownerScope is that of the owner's token, which allows everything.
const ownerScope shared.Scope = "owner"

// admit returns the scope of a request's token, if that is the owner's or the wanted one.
// Being local proves nothing: a login node shares its loopback interface.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, wanted shared.Scope) (scope shared.Scope, err error) {
	if secret, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); given {
		if subtle.ConstantTimeCompare([]byte(secret), []byte(s.Token)) == 1 {
			return ownerScope, nil
		}
		if scope, err = s.Store.Scope(r.Context(), secret); err != nil || scope == wanted {
			return scope, err
		}
	}
	reason := needs[wanted]
	if scope != "" {
		reason += fmt.Sprintf("; the token that was sent has the scope %s", scope)
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return "", failure{http.StatusUnauthorized, errors.New(reason)}
}

var needs = map[shared.Scope]string{
	ownerScope:         "this needs the owner's token, which is in the link that flopdeck serve prints",
	shared.BoardScope:  "this needs the owner's token, or a board link that has not been revoked",
	shared.JoinScope:   "this needs a join token that the server's owner has issued and not revoked",
	shared.UploadScope: "this needs an upload token that the server's owner has issued and not revoked",
}

func (s *Server) only(wanted shared.Scope, next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if _, err := s.admit(w, r, wanted); err != nil {
			return err
		}
		return next(w, r)
	}
}

func (s *Server) ownerOnly(next handler) handler { return s.only(ownerScope, next) }

// listers admits the owner, and the holder of a board link, who may see the uploaded runs alone.
func (s *Server) listers(next func(w http.ResponseWriter, r *http.Request, uploadsOnly bool) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		scope, err := s.admit(w, r, shared.BoardScope)
		if err != nil {
			return err
		}
		return next(w, r, scope != ownerScope)
	}
}
