package wasm

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func module(program string) fstest.MapFS {
	return fstest.MapFS{
		"go.mod":                     {Data: []byte("module example.test/tiny\n\ngo 1.26\n")},
		"frontend/dashboard/main.go": {Data: []byte("package main\n\n" + program)},
	}
}

// isolate gives the test an empty cache and temporary folder, but keeps Go's build cache.
func isolate(t *testing.T) (temp string) {
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Skip("there is no Go toolchain:", err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(buildCache)))
	cache, temp := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("LocalAppData", cache)
	if dir, _ := os.UserCacheDir(); dir != cache {
		t.Setenv("HOME", cache) // macOS
	}
	t.Setenv("TMPDIR", temp)
	return temp
}

// build also returns how many turns in the queue were taken and given back.
func build(t *testing.T, source fstest.MapFS) (binary Binary, turns int, err error) {
	app := New(source)
	if err := app.Err(); !errors.Is(err, ErrPending) {
		t.Fatalf("before Build, the error is %v", err)
	}
	_ = app.Build(t.Context(), func(context.Context) (func(), error) { return func() { turns++ }, nil })
	binary, err = app.Wait(t.Context())
	return binary, turns, err
}

func TestCompilesOnceAndThenNeedsNoToolchain(t *testing.T) {
	temp := isolate(t)
	t.Setenv("GOFLAGS", "-mod=vendor -race")
	t.Setenv("GOWORK", "/no/such/go.work")
	source := module("func main() {}")
	first, turns, err := build(t, source)
	if err != nil || turns != 1 {
		t.Fatalf("the first build took %d turns: %v", turns, err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(first.Gzip))
	if err != nil {
		t.Fatal(err)
	}
	if program, _ := io.ReadAll(reader); !bytes.HasPrefix(program, []byte("\x00asm")) || int64(len(program)) != first.Size {
		t.Errorf("got %d bytes, want %d of wasm", len(program), first.Size)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	t.Setenv("PATH", "")
	source["frontend/new_test.go"] = &fstest.MapFile{Data: []byte("package frontend")}
	if again, turns, err := build(t, source); err != nil || turns != 0 || again.Size != first.Size {
		t.Errorf("the cached build took %d turns and has %d bytes: %v", turns, again.Size, err)
	}
	if _, _, err := build(t, module("func main() { println() }")); err == nil || !strings.Contains(err.Error(), "Go toolchain") {
		t.Errorf("changed source without a toolchain gave %v", err)
	}

	path, _ := cachePath(first.Version)
	if err := os.Truncate(path, int64(len(first.Gzip)/2)); err != nil {
		t.Fatal(err)
	}
	if _, _, err := build(t, source); err == nil {
		t.Error("a damaged cache was served")
	}
}

func TestReportsTheCompilersError(t *testing.T) {
	isolate(t)
	_, turns, err := build(t, module("func main() { missing() }"))
	if err == nil || !strings.Contains(err.Error(), "undefined: missing") || turns != 1 {
		t.Errorf("got %v after %d turns", err, turns)
	}
}

func TestAReleaseNeedsNoToolchainAndWritesNoCache(t *testing.T) {
	isolate(t)
	path, packed, err := New(module("func main() {}")).Prebuild(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	binary, turns, err := build(t, fstest.MapFS{path: {Data: packed}})
	if err != nil || turns != 0 || !bytes.Equal(binary.Gzip, packed) || binary.Size <= int64(len(packed)) || binary.Version == "" {
		t.Errorf("the release gave %d bytes of version %q after %d turns: %v", binary.Size, binary.Version, turns, err)
	}
	cached, _ := cachePath(binary.Version)
	if _, err := os.Stat(filepath.Dir(cached)); err == nil {
		t.Error("the release made a cache")
	}
}
