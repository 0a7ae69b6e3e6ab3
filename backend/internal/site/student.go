package site

import (
	_ "embed"
	"html/template"
	"net/http"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/wasm"
	"github.com/flopdeck/flopdeck/shared/room"
)

//go:embed student.html
var studentHTML string

// studentTemplate is parsed late, as every rank is this same binary.
var studentTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("student").Parse(studentHTML)) })

// ForStudents returns the handler of /r/CODE: a page without the dashboard's wasm, and the program that it loads
// once its reader has agreed.
func ForStudents(rank *wasm.App, isOpen func(code string) bool) http.Handler {
	page := func(w http.ResponseWriter, open bool) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		if !open {
			w.WriteHeader(http.StatusNotFound)
		}
		_ = studentTemplate().Execute(w, map[string]any{"Open": open, "LongestName": room.LongestName, "Minutes": room.LongestRun.Minutes()})
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /r/", func(w http.ResponseWriter, _ *http.Request) { page(w, false) })
	mux.HandleFunc("GET /r/{code}", func(w http.ResponseWriter, r *http.Request) { page(w, isOpen(r.PathValue("code"))) })
	mux.HandleFunc("GET /r/{code}/rank.wasm", func(w http.ResponseWriter, r *http.Request) {
		if isOpen(r.PathValue("code")) {
			serveWasm(w, r, rank)
		} else {
			http.Error(w, "the room is closed", http.StatusNotFound)
		}
	})
	return secured(mux)
}
