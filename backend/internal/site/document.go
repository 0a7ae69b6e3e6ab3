package site

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"html/template"
	"net/http"

	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
)

//go:embed document.html
var documentHTML string

var documentTemplate = template.Must(template.New("document").Parse(documentHTML))

// document is the HTML around a pre-rendered page.
type document struct {
	Page frontend.Page
	// Result is handed to the wasm, which then takes over without a blank moment.
	Result *shared.Result
	// Lesson is the same for a lesson, or the list of them.
	Lesson any
	// Description and Link are for the preview of a page that is shared.
	Description, Link string
	// Server is the address that links start with.
	Server          string
	Live, Compiling bool
	WhyNotLive      string
}

// Body returns the page's markup, whose text go-app has escaped.
func (d document) Body() template.HTML { return template.HTML(d.Page.HTML) }

func (d document) serve(w http.ResponseWriter, r *http.Request, status int) {
	var html bytes.Buffer
	if err := documentTemplate.Execute(&html, d); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Vary", "Accept-Encoding")
	if !acceptsGzip(r) {
		w.WriteHeader(status)
		_, _ = html.WriteTo(w)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	w.WriteHeader(status)
	packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
	_, _ = html.WriteTo(packer)
	_ = packer.Close()
}
