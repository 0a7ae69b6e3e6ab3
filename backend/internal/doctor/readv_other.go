//go:build !linux

package doctor

func readOwnMemory() error { return errNotLinux }
