package importer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/importertest"
)

func TestADateWithoutAZoneIsLocal(t *testing.T) {
	defer func(before *time.Location) { time.Local = before }(time.Local)
	time.Local = time.FixedZone("", 9*3600)
	const (
		residual = "||Ax-b||_oo / ( eps * ||A||_1  * N        ) =        0.0200000"
		stamp    = "HPL_pdgesv() start time Sun Mar 13 09:08:00 2011\n"
		imb      = "# Intel(R) MPI Benchmarks 2021.11, MPI-1 part\n# Date : Sun Mar 13 09:08:00 2011\n" +
			"# Benchmarking PingPong\n# #processes = 2\n#bytes #repetitions t[usec] Mbytes/sec\n1 1000 0.50 2.00\n2 1000 0.50 4.00\n"
	)
	for _, text := range []string{importertest.Fixture(t, "../hpcc/testdata/xhpl.txt", residual, stamp+residual), imb} {
		r := importertest.Runs(t, text, 1)[0]
		if got := r.Started.Format(time.RFC3339); got != "2011-03-13T09:08:00+09:00" || !strings.Contains(importertest.Text(t, r), "Mar 13 09:08:00") {
			t.Errorf("%s started at %s:\n%s", r.Spec.Suite, got, importertest.Text(t, r))
		}
	}

	// hpcc's own clock tells the zone, which here is two hours ahead.
	const end = "End of HPL section."
	r := importertest.Runs(t, importertest.Fixture(t, "../hpcc/testdata/hpccoutf.txt", end, stamp+end), 1)[0]
	cases := r.Section("HPL").Table("cases")
	if after := cases.Value(cases.Cases[1], "started").Float() - float64(r.Started.Unix()); after != 80 {
		t.Errorf("HPL started %v s after hpcc, want 80", after)
	}
}
