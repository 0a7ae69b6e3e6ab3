package server

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const smallExport = `{"version": 1, "id": "theirs", "spec": {"suite": "hpl"}, "status": "finished"`

func TestAnUploadIsMarkedWhateverItClaims(t *testing.T) {
	b := newBench(t, "https://bench.example.org")
	var first, second Receipt
	for _, receipt := range []*Receipt{&first, &second} {
		status, answer := b.ask(b.Token, "POST "+UploadPath, strings.NewReader(smallExport+`, "origin": {"format": "mine", "uploaded": false}}`))
		if status != http.StatusCreated || json.Unmarshal([]byte(answer), receipt) != nil {
			t.Fatal(status, answer)
		}
	}
	if first != second || first.ID == "theirs" || first.Link != "https://bench.example.org/runs/"+first.ID {
		t.Errorf("the receipts are %v and %v", first, second)
	}
	if run := sure(b.Store.Result(t.Context(), first.ID)); !run.Uploaded() || run.Origin.ID != "" {
		t.Errorf("the origin is %+v", run.Origin)
	}
}

func TestOnlyASoundExportCanBeUploaded(t *testing.T) {
	b := newBench(t, "")
	token := sure(b.Store.Issue(t.Context(), shared.UploadScope, "")).Secret
	for body, cause := range map[string]string{
		"":                         "not a run",
		"Begin of Summary section": "not a run",
		smallExport:                "not a run",
		"<p>" + smallExport + "}":  "not a run",
		smallExport + "}{}":        "not a run",
		`{"id": "a", "version": 1, "spec": {}, "status": "finished", "x": ` + smallExport + "}}": "not a run",
		smallExport + `, "status": "running"}`:                                                   "has not ended",
		smallExport + `, "version": 99}`:                                                         "newer flopdeck",
		smallExport + `, "spec": {"ranks": -1}}`:                                                 "-1 ranks",
		smallExport + `, "label": {"title": "\u001b"}}`:                                          "control character",
	} {
		if status, answer := b.ask(token, "POST "+UploadPath, strings.NewReader(body)); status != http.StatusBadRequest || !strings.Contains(answer, cause) {
			t.Errorf("%s: %d %s, want %q", body, status, answer, cause)
		}
	}
	huge := strings.Repeat(" ", MaxUpload+1)
	for name, body := range map[string]io.Reader{"stated": strings.NewReader(huge), "unstated": io.MultiReader(strings.NewReader(huge))} {
		if status, answer := b.ask(token, "POST "+UploadPath, body, "Expect", "100-continue"); status != http.StatusRequestEntityTooLarge || !strings.Contains(answer, "64") {
			t.Errorf("a huge upload of %s length: %d %s", name, status, answer)
		}
	}
	if runs := sure(b.Store.Search(t.Context(), store.Query{})).Runs; len(runs) > 0 {
		t.Errorf("the store has %v", runs)
	}
}
