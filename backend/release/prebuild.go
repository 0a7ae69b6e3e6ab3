package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
	"github.com/flopdeck/flopdeck/backend/internal/wasm"
)

// largestWasm is the most bytes that a browser is made to load.
const largestWasm = 4_000_000

// prebuild writes the folder that embed_release.go embeds.
func prebuild(ctx context.Context) error {
	tree := os.DirFS(".")
	hash, err := embedded.SourceHash(tree)
	if err := errors.Join(err, checkLoader(ctx), os.MkdirAll(embedded.Prebuilt, 0o755)); err != nil {
		return err
	}
	for _, program := range []*wasm.App{wasm.New(tree), wasm.NewRank(tree)} {
		path, packed, err := program.Prebuild(ctx)
		if err != nil {
			return err
		}
		log.Printf("%s has %d bytes", filepath.Base(path), len(packed))
		if len(packed) > largestWasm {
			return fmt.Errorf("that is more than the limit of %d", largestWasm)
		}
		if err := os.WriteFile(path, packed, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(embedded.HashFile, []byte(hash), 0o644)
}

// checkLoader makes sure that go-app's copy of wasm_exec.js, which flopdeck serves, goes with this toolchain.
func checkLoader(ctx context.Context) error {
	root, err := goCommand(ctx, nil, "env", "GOROOT")
	if err != nil {
		return err
	}
	own, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	served := httptest.NewRecorder()
	new(app.Handler).ServeHTTP(served, httptest.NewRequestWithContext(ctx, http.MethodGet, "/wasm_exec.js", nil))
	if !bytes.Equal(served.Body.Bytes(), own) {
		return errors.New("go-app's wasm_exec.js is not that of this toolchain; update go-app, or use an older Go")
	}
	return nil
}
