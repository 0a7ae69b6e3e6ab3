// Package push sends a run to another flopdeck server.
package push

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/server"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	connectTime = 10 * time.Second
	// answerTime counts from the end of the upload, which may have to wait behind those of a whole class.
	answerTime    = time.Minute
	longestAnswer = 4 << 10
	// MostTrace is the bytes of a packed trace that leave an upload room for its run.
	MostTrace = server.MaxUpload / 2
)

// RefusedError says that trying again will not help: the run, the address or the token is at fault.
type RefusedError struct{ error }

func refused(format string, args ...any) error { return RefusedError{fmt.Errorf(format, args...)} }

// Send uploads a run that has ended, with its trace unless that is nil, and returns its link on that server.
func Send(ctx context.Context, to Target, run *shared.Result, trace store.PackedTrace) (link string, err error) {
	if !run.Status.Ended() {
		return "", refused("the run is still %s; push it when it has ended", run.Status)
	}
	body, err := encode(*run, trace)
	if err != nil {
		return "", err
	}
	if len(body) > server.MaxUpload {
		return "", refused("the run has %s, and %w; the server's owner can import its JSON export", shared.Bytes(len(body)), server.ErrUploadTooLarge)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.Address+server.UploadPath, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+to.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Expect", "100-continue") // so that a wrong token is told before the run is sent
	response, err := client.Do(request)
	if err != nil {
		if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
			return "", fmt.Errorf("%s did not answer in time; check the address, and any firewall before it", to.Address)
		}
		return "", fmt.Errorf("%s cannot be reached: %s", to.Address, shared.Printable(errors.Unwrap(err).Error()))
	}
	defer response.Body.Close()
	return readAnswer(to.Address, response)
}

var client = &http.Client{
	Timeout: server.UploadTime,
	// The token is for the server that was named, and for no other.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTime}).DialContext, DisableKeepAlives: true,
		TLSHandshakeTimeout: connectTime, ExpectContinueTimeout: connectTime, ResponseHeaderTimeout: answerTime,
	},
}

// encode gives the same bytes for the same run, by which the server knows a repeated push.
// It holds back the run's IDs, as each is the right to read it in full somewhere else.
func encode(run shared.Result, trace store.PackedTrace) ([]byte, error) {
	alias := sha256.Sum256([]byte(run.ID))
	run.ID, run.Seq = hex.EncodeToString(alias[:16]), 0
	if run.Origin != nil {
		origin := *run.Origin
		origin.ID, run.Origin = "", &origin
	}
	return json.Marshal(server.Upload{Result: &run, PackedTrace: trace})
}

var runLink = regexp.MustCompile(`^https?://[\w.:\[\]-]+/runs/\w+$`)

// readAnswer trusts nothing in the answer, as it goes to a terminal.
func readAnswer(address string, response *http.Response) (link string, err error) {
	var answer struct {
		server.Receipt
		Error string
	}
	decodeErr := json.NewDecoder(io.LimitReader(response.Body, longestAnswer)).Decode(&answer)
	code, reason := response.StatusCode, shared.Printable(answer.Error)
	status := fmt.Sprint(code, " ", http.StatusText(code))
	target, noTarget := response.Location()
	switch ours := response.Header.Get(server.VersionHeader) != ""; {
	case code/100 == 3 && noTarget == nil:
		elsewhere := url.URL{Scheme: target.Scheme, Host: target.Host}
		return "", refused("%s redirects to %.200s, and the token is not sent on; if that is the server, name it with --to", address, shared.Printable(elsewhere.String()))
	case !ours && code == http.StatusRequestEntityTooLarge:
		return "", refused("%s answered %s; a proxy before the server may need a higher limit", address, status)
	case !ours && code >= http.StatusBadGateway && code <= http.StatusGatewayTimeout:
		return "", fmt.Errorf("%s answered %s; the flopdeck server behind it may be down", address, status)
	case !ours:
		return "", refused("%s is not a flopdeck server that takes uploads: it answered %s", address, status)
	case decodeErr != nil:
		return "", fmt.Errorf("the answer of %s is damaged: %w", address, decodeErr)
	case code == http.StatusUnauthorized:
		return "", refused("%s refuses the token: %s", address, reason)
	case code/100 == 4:
		return "", refused("%s says: %s", address, reason)
	case code != http.StatusCreated:
		return "", fmt.Errorf("%s could not store the run: %s", address, reason)
	case !runLink.MatchString(answer.Link):
		return "", fmt.Errorf("the answer of %s holds no link to the run", address)
	}
	return answer.Link, nil
}
