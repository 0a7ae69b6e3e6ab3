// Release makes what goes into a release beside the binaries, which goreleaser then builds and packs.
// "task release" runs it in the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatalln("release:", err)
	}
}

func run(ctx context.Context, command string) error {
	switch command {
	case "version":
		return printVersion()
	case "prebuild":
		return prebuild(ctx)
	case "notices":
		return printNotices(ctx)
	}
	return errors.New("say version, prebuild or notices")
}

// printVersion gives the packages the version that Go gives the binaries. It needs -buildvcs=true.
func printVersion() error {
	info, _ := debug.ReadBuildInfo()
	version, stamped := strings.CutPrefix(info.Main.Version, "v")
	if !stamped {
		return errors.New("the go command finds no commit here; use a clone, not a linked worktree or an export")
	}
	fmt.Println(version)
	return nil
}

func goCommand(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), err
}
