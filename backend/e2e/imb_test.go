package e2e

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// imbRows returns the numbers of every row of a report.
func imbRows(report string) (rows [][]float64) {
	for _, line := range regexp.MustCompile(`(?m)^ +\d[\d. ]+$`).FindAllString(report, -1) {
		var row []float64
		for cell := range strings.FieldsSeq(line) {
			x, _ := strconv.ParseFloat(cell, 64)
			row = append(row, x)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestIMBLayouts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for line, wants := range map[string][]string{
		"run --np=3 imb pingpong -msglog 2:3 --transport shm,tcp Barrier -iter 5 Uniband": {
			"# Transport             : shm\n", "# Transport             : tcp\n",
			"# Minimum message length in bytes:   0\n# Maximum message length in bytes:   8\n#\n",
			"# List of Benchmarks to run:\n\n# PingPong\n# Barrier\n# Uniband\n\n#" + strings.Repeat("-", 51) + "\n",
			"# Benchmarking PingPong \n# #processes = 2 \n# ( 1 additional process waiting in MPI_Barrier)\n",
			"       #bytes #repetitions      t[usec]   Mbytes/sec\n            0            5 ",
			"\n #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n",
			"       #bytes #repetitions   Mbytes/sec      Msg/sec\n",
			"\n\n\n# All processes entering MPI_Finalize\n",
		},
		"run imb --np 4 -multi 1 -map 2x2 -msgsize 8 -iter 5 -check -red_data_type double Reduce": {
			"# Message lengths were user defined\n", "# MPI_Datatype for reductions    :   MPI_DOUBLE \n",
			"# Benchmarking Multi-Reduce \n# ( 2 groups of 2 processes each running simultaneous ) \n# Group  0:     0    2\n# \n",
			"# #processes = 4; rank order (rowwise): \n#     0    2\n# \n#     1    3\n",
			"        Group       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]      defects\n\n            0            8 ",
		},
		"run imb --np 1 PingPong Bcast -mem 0.000001 -msglog 9:11 -iter 1": {
			"# !! Benchmark PingPong invalid for 1 processes !! \n", "\n         1024 out-of-mem.; needed X=   0.001 GB",
		},
	} {
		report := u.do(line)
		for _, want := range wants {
			if !strings.Contains(report, want) {
				t.Errorf("%s lacks %q:\n%s", line, want, report)
			}
		}
	}
}

func TestIMBExchangeHasEverySize(t *testing.T) {
	t.Parallel()
	rows := imbRows(newUser(t).do("run imb --np 6 -npmin 6 -iter 20 Exchange"))
	if len(rows) != 24 || rows[23][0] != 4<<20 || rows[23][1] != 10 {
		t.Fatalf("got the rows %v", rows)
	}
	for _, row := range rows {
		bytes, least, most, average, throughput := row[0], row[2], row[3], row[4], row[5]
		if want := 4 * bytes / most; math.Abs(throughput-want) > 0.01+want*0.01/most || least > average || average > most {
			t.Errorf("the row %v does not add up", row)
		}
	}
}

func TestIMBRunsItsOwnCallingSequence(t *testing.T) {
	t.Parallel()
	u, sequence := newUser(t), regexp.MustCompile(`(?m)^# flopdeck (run imb .*)$`)
	first := sequence.FindStringSubmatch(u.do("run imb --np 2 -iter 2 -msglog 1 -sync no -check -algorithm bcast=binomial Bcast Barrier"))
	if again := sequence.FindStringSubmatch(u.do(first[1])); again[1] != first[1] {
		t.Errorf("%s became %s", first[1], again[1])
	}
}

func TestIMBNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, c := range []struct {
		line, want string
		status     int
	}{
		{"-msglg 3", "the nearest is -msglog", 2},
		{"-iter_policy dinamic", "the nearest is dynamic", 2},
		{"-msglog 40", "the nearest to 40 is 30", 2},
		{"--np two", "--np", 2},
		{"--np 1024 -mem 9999 -msglog 30 Alltoall", "of memory", 2},
		{"--np 2 -iter 1 Barrier Barier", "the nearest is Barrier", 0},
		{"-help", "-msglen FILE", 0},
	} {
		if got := u.try(strings.Fields("run imb " + c.line)...); got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%s: status %d:\n%s", c.line, got.status, got.stderr)
		}
	}
}
