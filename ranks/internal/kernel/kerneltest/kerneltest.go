// Package kerneltest runs a test on every set of kernels.
package kerneltest

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
)

// Each runs body as a subtest for each set, and skips those that this CPU cannot run.
func Each[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, body func(T, *kernel.Set)) {
	for _, set := range kernel.All() {
		t.Run(set.Name, func(t T) {
			if !set.Runnable {
				t.Skipf("this CPU lacks %s", set.Name)
			}
			body(t, set)
		})
	}
}
