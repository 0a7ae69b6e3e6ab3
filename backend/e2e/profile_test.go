package e2e

import (
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestBandwidthHasItsLayoutOnEveryTransport(t *testing.T) {
	t.Parallel()
	const rates = `\d+\.\d\d / \d+\.\d\d / \d+\.\d\d \n`
	layout := "^"
	for _, transport := range transports {
		layout += `\nTransport: ` + transport + `\n\*{20} MPI Bandwidth Test \*{20}\nMessage start size= 1000 bytes\nMessage finish size= 300000 bytes\n` +
			`Incremented by 200000 bytes per iteration\nRoundtrips per iteration= 7\nMPI_Wtick resolution = \S+\n\*{60}\n` +
			`task    0 is on \S+ partner=   2\ntask    1 is on \S+ partner=   3\ntask    2 is on \S+ partner=   0\ntask    3 is on \S+ partner=   1\n\*{60}\n`
		for _, size := range []string{"    1000", "  201000"} {
			layout += `\*\*\*Message size: ` + size + ` \*\*\* best  /  avg  / worst \(MB/sec\)\n   task pair:    0 -    2:    ` + rates +
				`   task pair:    1 -    3:    ` + rates + `   OVERALL AVERAGES:          ` + rates + `\n`
		}
	}
	report := newUser(t).do("run bandwidth --np 4 --transport shm,tcp,nats --start 1000 --end 300000 --step 200000 --roundtrips 7")
	if !regexp.MustCompile(layout).MatchString(report) {
		t.Errorf("the report is not in the layout:\n%s", report)
	}
}

func TestTheBannerAndTheLogAgreeWithThePattern(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	banner := u.do("run bandwidth --np 4 --start 1000 --end 1000 --roundtrips 25 --profile")
	_, timed, _ := strings.Cut(banner, "# region    :'Bandwidth.timed'\n")
	timed, _, _ = strings.Cut(timed, "####")
	for text, lines := range map[string][]string{
		banner: {`##IPMv2\.0\.6#{56}`, `# mpi_tasks : 4 on 1 nodes {15}%comm     : \d+\.\d\d`, `# mem \[GB\]  : +\d\.\d\d( +\d\.\d\d){3} `, `#{67}`},
		timed:  {`#   MPI     : {11}200 {11}50 {11}50 {11}50`, `# MPI_Send {22}\d\.\d\d {12}100 +\d+\.\d\d`, `# MPI_Recv {22}\d\.\d\d {12}100 +\d+\.\d\d`},
	} {
		for _, line := range lines {
			if !regexp.MustCompile("(?m)^" + line + "$").MatchString(text) {
				t.Errorf("no line %s in\n%s", line, text)
			}
		}
	}

	log := u.do("show --format ipm-xml " + strings.Fields(strings.Split(u.do("list"), "\n")[1])[0])
	var job struct {
		Tasks []struct {
			Regions []struct {
				Label string `xml:"label,attr"`
				ID    int    `xml:"id,attr"`
			} `xml:"regions>region"`
		} `xml:"task"`
	}
	decoder := xml.NewDecoder(strings.NewReader(log))
	decoder.CharsetReader = func(_ string, ascii io.Reader) (io.Reader, error) { return ascii, nil }
	if err := decoder.Decode(&job); err != nil || len(job.Tasks) != 4 {
		t.Fatalf("%d tasks and the error %v in\n%s", len(job.Tasks), err, log)
	}
	if got, want := fmt.Sprint(job.Tasks[3].Regions), "[{ipm_noregion 0} {Bandwidth 1} {Bandwidth.timed 2} {Bandwidth.check 3}]"; got != want {
		t.Errorf("the regions are %s, want %s", got, want)
	}
	for line, count := range map[string]int{
		`<hent key="[0-9A-F]{32}" call="MPI_Send" bytes="896" orank="3" region="2" callsite="0" count="25" tid="0" >\S+ \S+ \S+</hent>`: 1,
		`<func name="MPI_Recv" count="25" bytes="2\.5000e\+04" > \S+ </func>`:                                                           4,
		`<task ipm_version="2\.0\.6" cookie="nocookie" mpi_rank="\d" mpi_size="4" .* >`:                                                 4,
		`<perf wtime="[1-9]\S+" .* ></perf>`:                                                                                            4,
	} {
		if got := len(regexp.MustCompile("(?m)^"+line+"$").FindAllString(log, -1)); got != count {
			t.Errorf("%d lines %s, want %d", got, line, count)
		}
	}
}
