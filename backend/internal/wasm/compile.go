package wasm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
)

func (p program) findToolchain() (string, error) {
	tool, err := exec.LookPath("go")
	if err != nil {
		return "", fmt.Errorf("this flopdeck compiles its %s with the Go toolchain, and there is no go command on the PATH; a release needs none", p.name)
	}
	return tool, nil
}

func (p program) compile(ctx context.Context, tool string, files []embedded.File) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "flopdeck-wasm-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	module, compiled := filepath.Join(scratch, "module"), filepath.Join(scratch, "app.wasm")
	if err := writeSource(module, files); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, tool, "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", compiled, p.mainPackage)
	cmd.Dir = module
	// An empty GOFLAGS would not override one set by "go env -w".
	// GOTMPDIR puts what a killed compiler leaves behind where it is removed.
	cmd.Env = append(cmd.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off", "GOTMPDIR="+scratch)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("compiling the %s: %w: %s", p.name, err, bytes.TrimSpace(output))
	}
	return os.ReadFile(compiled)
}

func writeSource(dir string, files []embedded.File) error {
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.Content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
