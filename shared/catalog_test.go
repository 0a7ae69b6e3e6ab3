package shared

import "testing"

func TestSuiteTitles(t *testing.T) {
	for suite, want := range map[string]string{
		"": "", "gemm": "Gemm", "dgemm": "DGEMM", "check": "Cluster check", "imb-ext": "IMB-EXT", "imbalance": "Imbalance", "élan": "Élan",
	} {
		if got := SuiteTitle(suite); got != want {
			t.Errorf("%q is shown as %q, want %q", suite, got, want)
		}
	}
}
