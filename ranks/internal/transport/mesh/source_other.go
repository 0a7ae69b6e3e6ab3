//go:build !linux

package mesh

import "syscall"

func sharePorts(string, string, syscall.RawConn) error { return nil }
