//go:build !linux

package launch

func keepAwake() (stop func()) { return func() {} }

// StayAwake does nothing, since only Linux has a priority below all other work.
func StayAwake() error { return nil }
