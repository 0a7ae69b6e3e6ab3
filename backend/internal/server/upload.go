package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// MaxUpload is the most bytes that a pushed run may have. Anybody in a class may send one, so it is below what the owner may import.
	MaxUpload = 64 << 20
	// UploadTime is how long an upload may take to arrive.
	UploadTime = 10 * time.Minute
	// UploadPath takes a JSON export, and answers with a [Receipt].
	UploadPath = "/api/uploads"
	// VersionHeader is on every answer, with the version of the JSON format. It tells flopdeck's refusals from those of other servers.
	VersionHeader = "Flopdeck-Format"
)

// Upload is the body of a push: an export, and its trace if it has one.
type Upload struct {
	*shared.Result
	PackedTrace store.PackedTrace `json:"packedTrace,omitempty"`
}

// Receipt says where an uploaded run is.
type Receipt struct {
	ID   string `json:"id"`
	Link string `json:"link"`
}

// ErrUploadTooLarge refuses a run of more than [MaxUpload].
var ErrUploadTooLarge = fmt.Errorf("an upload may have at most %s", shared.Bytes(MaxUpload))

func (s *Server) upload(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength > MaxUpload {
		return failure{http.StatusRequestEntityTooLarge, ErrUploadTooLarge}
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(UploadTime)) // fails only if the client has gone
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxUpload))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return failure{http.StatusRequestEntityTooLarge, ErrUploadTooLarge}
	} else if err != nil {
		return failure{http.StatusBadRequest, fmt.Errorf("the upload broke off: %w", err)}
	}
	s.unpacking.Lock()
	defer s.unpacking.Unlock()
	sent, err := readUpload(body)
	var traced *shared.TraceSummary
	if err == nil {
		traced, err = sent.summariseTrace()
	}
	if err != nil {
		return failure{http.StatusBadRequest, fmt.Errorf("the upload is refused: %w", err)}
	}
	if err := s.Store.Import(r.Context(), string(body), []*shared.Result{sent.Result}); err != nil {
		return err
	}
	id := sent.ID
	if traced != nil {
		if err := s.Store.AttachTrace(r.Context(), id, sent.PackedTrace, traced); err != nil {
			return err
		}
	}
	w.Header().Set("Location", "/runs/"+id)
	respond(w, http.StatusCreated, Receipt{ID: id, Link: s.address(r) + "/runs/" + id})
	return nil
}

// readUpload takes less than the importer does, so that an upload token reaches none of the readers of other formats.
func readUpload(body []byte) (u Upload, err error) {
	u.Result = &shared.Result{}
	switch err := json.Unmarshal(body, &u); {
	case u.Version > shared.FormatVersion: // it need not decode, and the importer says what to do
	case err != nil || u.Version < 1 || u.ID == "" || u.Spec.Suite == "":
		return u, errors.New("it is not a run as flopdeck show --format json writes it")
	case !u.Status.Ended():
		return u, errors.New("its run has not ended")
	}
	if err := importer.Adopt(u.Result); err != nil {
		return u, err
	}
	// The old ID is the right to read the run where it came from, which the readers of a board were not given.
	u.Origin.ID, u.Origin.Uploaded = "", true
	u.Label, err = u.Label.Tidy()
	return u, err
}

// summariseTrace checks the trace that came with a run. It returns nil if there is none.
func (u Upload) summariseTrace() (*shared.TraceSummary, error) {
	if u.PackedTrace == nil {
		return nil, nil
	}
	t, err := u.PackedTrace.Unpack()
	if err != nil {
		return nil, err
	}
	if len(t.Ranks) != u.Spec.Ranks || len(t.Ranks) == 0 {
		return nil, fmt.Errorf("its trace has %s, and the run %d", shared.Count(len(t.Ranks), "rank"), u.Spec.Ranks)
	}
	return shared.SummariseTrace(t), nil
}

// explainUpload is for somebody who opens an upload link in a browser.
// It loads no script, so that the token does not take the place of one that the browser holds.
func explainUpload(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "This link is for sending a run to this flopdeck server. Give all of it, in quotes, to\n\n    flopdeck push ID --to 'LINK'\n\n"+
		"flopdeck list shows the IDs of your runs, and --anonymous leaves out host and user names.\n")
}
