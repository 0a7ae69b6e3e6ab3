//go:build !linux

package launcher

import "os/exec"

func startApart(cmd *exec.Cmd) error { return cmd.Start() }

func proxyBehind(string) int { return 0 }
