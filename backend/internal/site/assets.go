package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/backend/internal/wasm"
	"github.com/flopdeck/flopdeck/web"
)

// wasmSizeHeader carries the unpacked size, which the loader counts its progress against.
const wasmSizeHeader = "X-Wasm-Size"

// serviceWorker handles no fetch. go-app's own answers from its cache first, which would freeze run pages.
const serviceWorker = `self.addEventListener("install", () => self.skipWaiting());` + "\n"

// newScripts returns the handler of go-app's loader, its worker and Go's wasm_exec.js.
func newScripts() http.Handler {
	return &app.Handler{
		LoadingLabel:            "Loading the live dashboard: {progress}%",
		ServiceWorkerTemplate:   serviceWorker,
		WasmContentLengthHeader: wasmSizeHeader,
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, err := fs.ReadFile(web.Assets, name)
	if err != nil {
		serveNotFound(w, r)
		return
	}
	serveFile(w, r, name, content)
}

func serveStyles(w http.ResponseWriter, r *http.Request) { serveFile(w, r, "styles.css", web.Styles()) }

func serveFile(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	serveVersioned(w, r, name, fmt.Sprintf("%x", sha256.Sum256(content)), content)
}

// serveWasm holds the request until the program is compiled, so that an open page goes live by itself.
func serveWasm(w http.ResponseWriter, r *http.Request, program *wasm.App) {
	binary, err := program.Wait(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/wasm")
	w.Header().Set("Vary", "Accept-Encoding")
	w.Header().Set(wasmSizeHeader, strconv.FormatInt(binary.Size, 10))
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		serveVersioned(w, r, "", binary.Version, binary.Gzip)
		return
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(binary.Gzip))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = io.Copy(w, unpacked)
}

// serveVersioned lets a browser keep content for as long as its version stays the same.
func serveVersioned(w http.ResponseWriter, r *http.Request, name, version string, content []byte) {
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", strconv.Quote(version))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		coding, weight, weighted := strings.Cut(strings.ReplaceAll(strings.ToLower(offer), " ", ""), ";q=")
		if coding == "gzip" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}
