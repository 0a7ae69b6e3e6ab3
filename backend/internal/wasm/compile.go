package wasm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const mainPackage = "./frontend/dashboard"

func findToolchain() (string, error) {
	tool, err := exec.LookPath("go")
	if err != nil {
		return "", errors.New("this flopdeck compiles its dashboard with the Go toolchain, and there is no go command on the PATH")
	}
	return tool, nil
}

func compile(ctx context.Context, tool string, files []sourceFile) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "flopdeck-wasm-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	module, program := filepath.Join(scratch, "module"), filepath.Join(scratch, "app.wasm")
	if err := writeSource(module, files); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, tool, "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", program, mainPackage)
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
		return nil, fmt.Errorf("compiling the dashboard: %w: %s", err, bytes.TrimSpace(output))
	}
	return os.ReadFile(program)
}
