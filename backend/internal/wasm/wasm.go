// Package wasm provides the dashboard and the rank of a room. A release has them inside. Any other build compiles them
// from their embedded source, once, and keeps the results.
package wasm

import (
	"context"
	"errors"
	"io/fs"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
)

// ErrPending means that Build has not returned yet.
var ErrPending = errors.New("the program is not compiled yet")

// program says what is compiled.
type program struct {
	name, mainPackage string
	// folder is what it imports beside shared.
	folder string
	// prebuilt is where a release has it.
	prebuilt string
}

var (
	dashboard = program{"dashboard", "./frontend/dashboard", "frontend", embedded.Prebuilt + "/dashboard.wasm.gz"}
	rank      = program{"program for students' devices", "./ranks/internal/student/worker", "ranks", embedded.Prebuilt + "/rank.wasm.gz"}
)

// App is a wasm program.
type App struct {
	program
	source fs.FS
	built  chan struct{} // closed once binary or err is set
	binary Binary
	err    error
}

// New returns the dashboard made from source, which holds go.mod, go.sum, shared and frontend.
func New(source fs.FS) *App { return dashboard.from(source) }

// NewRank returns what a student's browser runs, made from source, which holds go.mod, go.sum, shared and ranks.
func NewRank(source fs.FS) *App { return rank.from(source) }

func (p program) from(source fs.FS) *App {
	return &App{program: p, source: source, built: make(chan struct{})}
}

// Build loads the program from the release or the cache, or compiles it. It must be called once.
// Compiling takes every core, so it happens between a call of exclusive and one of its release.
func (a *App) Build(ctx context.Context, exclusive func(context.Context) (release func(), err error)) error {
	defer close(a.built)
	a.binary, a.err = a.build(ctx, exclusive)
	return a.err
}

func (a *App) build(ctx context.Context, exclusive func(context.Context) (func(), error)) (Binary, error) {
	if packed, err := fs.ReadFile(a.source, a.prebuilt); err == nil {
		return unpack(versionOf(packed), packed)
	}
	files, err := embedded.Source(a.source, "shared", a.folder)
	if err != nil {
		return Binary{}, err
	}
	version := cacheKey(files)
	if binary, err := loadCached(version); err == nil {
		return binary, nil
	}
	tool, err := a.findToolchain()
	if err != nil {
		return Binary{}, err
	}
	release, err := exclusive(ctx)
	if err != nil {
		return Binary{}, err
	}
	defer release()
	// Another server may have compiled it while this one waited.
	if binary, err := loadCached(version); err == nil {
		return binary, nil
	}
	compiled, err := a.compile(ctx, tool, files)
	if err != nil {
		return Binary{}, err
	}
	binary, err := compress(version, compiled)
	if err == nil {
		_ = storeCached(binary) // without a cache, it is served from memory and compiled again next time
	}
	return binary, err
}

// Prebuild compiles the program for a release, past the cache. It returns it compressed, and the path to embed it at.
func (a *App) Prebuild(ctx context.Context) (path string, packed []byte, err error) {
	files, err := embedded.Source(a.source, "shared", a.folder)
	if err != nil {
		return "", nil, err
	}
	compiled, err := a.compile(ctx, "go", files)
	if err != nil {
		return "", nil, err
	}
	binary, err := compress("", compiled)
	return a.prebuilt, binary.Gzip, err
}

// Err returns ErrPending until Build returns, and then what Build returned.
func (a *App) Err() error {
	select {
	case <-a.built:
		return a.err
	default:
		return ErrPending
	}
}

// Wait returns the program once Build has returned.
func (a *App) Wait(ctx context.Context) (Binary, error) {
	select {
	case <-a.built:
		return a.binary, a.err
	case <-ctx.Done():
		return Binary{}, ctx.Err()
	}
}
