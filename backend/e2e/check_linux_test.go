package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/findings"
)

func TestClusterCheckTestsEveryNodeAndLink(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	// A loaded machine may slow anything down for a while, so either verdict will do.
	got := b.try(append(strings.Fields("check --dgemm-n 60 --stream-n 2000 --hpl-n 100 --link-ms 8 --threshold 99 --hosts"), b.names(2))...)
	id := regexp.MustCompile(`Run (\w+)`).FindStringSubmatch(got.stderr)
	ending := map[int]string{0: `\nNothing to exclude\.\n$`, 1: `\n--exclude=node\S+\n$`}[got.status]
	if id == nil || ending == "" || !regexp.MustCompile(`(?s)Nodes, worst first.*tested in turn.*Tested 3 nodes and 3 links.*`+ending).MatchString(got.stdout) {
		t.Fatalf("check exited with %d:\n%s\n%s", got.status, got.stdout, got.stderr)
	}
	b.expectNothingLeft()

	var r shared.Result
	if err := json.Unmarshal([]byte(b.do("show --format json "+id[1])), &r); err != nil {
		t.Fatal(err)
	}
	ranking := findings.Table(&r.Plan, findings.Section, findings.Ranking)
	if len(ranking.Cases) != 3 || r.Figure("Check_MedianHPL").Verdict != shared.Passed || !(r.Value("Check_SlowestBandwidth").Float() > 0) {
		t.Errorf("the result has the sections %+v", r.Sections)
	}
	for _, c := range ranking.Cases {
		for _, column := range ranking.Columns {
			if column.IsScore() && !(ranking.Value(c, column.Key).Float() > 0) {
				t.Errorf("%v has no %s", c.Values, column.Label)
			}
		}
	}
	page := b.do("show --format html --anonymous " + id[1])
	if strings.Count(page, `class="heat-`) != 6 || strings.Count(page, `class="sign"`) != 3 || regexp.MustCompile(`node\d`).MatchString(page) {
		t.Errorf("the page lacks a tile or a link, or names a host:\n%s", page)
	}
}
