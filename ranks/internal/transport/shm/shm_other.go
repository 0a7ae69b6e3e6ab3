//go:build !linux

package shm

import (
	"errors"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// New always fails on this platform.
func New(transport.Config) (transport.Transport, error) { return nil, errors.ErrUnsupported }
