package sensors

import (
	"os"
	"testing"
)

// BenchmarkGauge reads a file of the real sysfs that every machine has.
func BenchmarkGauge(b *testing.B) {
	t := tree{FS: os.DirFS("/sys")}
	g, err := t.gauge("devices/system/cpu/cpu0/topology/core_id", 10)
	if err != nil {
		b.Skip(err)
	}
	defer t.files[0].Close()
	for b.Loop() {
		g.read()
	}
}
