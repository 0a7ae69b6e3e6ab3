//go:build !linux

package ssh

func dieWithLogin() {}
