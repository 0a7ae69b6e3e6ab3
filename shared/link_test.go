package shared

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestLinksAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Link{
		"": {}, "none": {}, "latency=0": {},
		"latency=50us":                          {Latency: 50 * time.Microsecond},
		"latency=50µs":                          {Latency: 50 * time.Microsecond},
		"Latency = 1.5 ms,  bandwidth=100 MB/s": {1500 * time.Microsecond, 100e6},
		"bandwidth=1Gbit/s,latency=1s":          {time.Second, 125e6},
		"bandwidth=1Gb/s":                       {Bandwidth: 125e6},
		"bandwidth=1GB/s":                       {Bandwidth: 1e9},
		"bandwidth=100mbps":                     {Bandwidth: 12.5e6},
		"bandwidth=56kb/s":                      {Bandwidth: 7e3},
		"bandwidth=2MiB/s":                      {Bandwidth: 2 << 20},
		"bandwidth=1e6B/s":                      {Bandwidth: 1e6},
		"bandwidth=10Gbit":                      {Bandwidth: 1.25e9},
	} {
		if got, err := ParseLink(text); got != want || err != nil {
			t.Errorf("%q is %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestABadLinkIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"50us": "neither latency= nor bandwidth=", "latency=1ms,": "neither", "latency=1ms,latency=2ms": "twice",
		"latency=50": "with its unit", "latency=-1ms": "from 0 to 1s", "latency=2s": "from 0 to 1s", "latency": "with its unit",
		"bandwidth=100": "with its unit", "bandwidth=0MB/s": "from 1kB/s", "bandwidth=2TB/s": "to 1TB/s", "bandwidth=NaNB/s": "from 1kB/s",
		"bandwidth=100mb/s": "bits or bytes", "bandwidth=1G": "with its unit", strings.Repeat("x", 101): "longer than 100",
	} {
		if _, err := ParseLink(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v; want %q in it", text, err, cause)
		}
	}
}

func FuzzParseLink(f *testing.F) {
	for _, seed := range []string{"latency=50µs,bandwidth=1Gbit/s", "bandwidth=1TB/s", "bandwidth=1kB/s", "bandwidth=3.3KiBps", "latency=1ms1ns"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		link, err := ParseLink(text)
		if err != nil {
			return
		}
		again, err := ParseLink(link.String())
		if err != nil || again.Latency != link.Latency || !(math.Abs(again.Bandwidth-link.Bandwidth) <= 1e-8*link.Bandwidth) {
			t.Errorf("%q is %+v, which is written as %q and read back as %+v, %v", text, link, link, again, err)
		}
	})
}
