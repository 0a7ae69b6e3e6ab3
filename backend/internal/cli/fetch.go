package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/shared"
)

// The limits on fetching a run from another server.
const (
	fetchTimeout = time.Minute
	mostFetched  = 256 << 20
)

// fetchRun reads the export of the run whose page or JSON is at a link.
func fetchRun(ctx context.Context, link, id string) (*importer.File, error) {
	address, err := url.Parse(link)
	if err != nil {
		return nil, err
	}
	root, _, _ := strings.Cut(address.Path, "/runs/"+id)
	address.Path, address.RawQuery, address.Fragment = path.Join("/", strings.TrimSuffix(root, "/api"), "api/runs", id), "format=json", ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: fetchTimeout}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("the server cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	tooLarge := fmt.Errorf("the run is larger than %s, the most that is fetched; save it and give the file", shared.Bytes(mostFetched))
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errors.New("that server has no such run; it may have been deleted")
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered %s", response.Status)
	case response.ContentLength > mostFetched:
		return nil, tooLarge
	}
	file, err := importer.Read("", http.MaxBytesReader(nil, response.Body, mostFetched))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return nil, tooLarge
	} else if err != nil {
		return nil, fmt.Errorf("the server's answer cannot be read: %w", err)
	}
	return file, nil
}
