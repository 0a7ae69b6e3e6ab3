package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// fitSensors makes the host a machine of its own, whose package draws so many watts and whose voltage alarm reads so.
func (h *testHost) fitSensors(watts, alarm int) {
	class := h.t.TempDir()
	h.sh(`cd %s; mkdir -p net hwmon/hwmon0 hwmon/hwmon1 powercap/intel-rapl:0
		echo cpu_thermal >hwmon/hwmon0/name; echo 64500 >hwmon/hwmon0/temp1_input
		echo rpi_volt >hwmon/hwmon1/name; echo %d >hwmon/hwmon1/in0_lcrit_alarm
		echo package-0 >powercap/intel-rapl:0/name; echo 0 >powercap/intel-rapl:0/energy_uj
		hostname >boot_id; mount --bind boot_id /proc/sys/kernel/random/boot_id
		mount --bind /sys/class/net net; mount --rbind . /sys/class`, class, alarm)
	counter, err := os.OpenFile(filepath.Join(class, "powercap/intel-rapl:0/energy_uj"), os.O_WRONLY, 0)
	if err != nil {
		h.t.Fatal(err)
	}
	go func(start time.Time) {
		defer counter.Close()
		for ; h.t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			_, _ = counter.WriteAt(fmt.Appendf(nil, "%16d\n", int64(watts)*time.Since(start).Microseconds()), 0)
		}
	}(time.Now())
}

func TestClusterSensorsGiveCaveatsPlotsAndAFigurePerWatt(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	b.hosts[0].fitSensors(30, 0)
	b.hosts[1].fitSensors(50, 1)
	run := b.try("run", "hpl", "--hosts", b.names(1), "--kernel", "portable", "--n", "2700", "--format", "json")
	var r shared.Result
	if err := json.Unmarshal([]byte(run.stdout), &r); err != nil || run.status != 0 || r.Sensors == nil || len(r.Sensors.Hosts) != 2 {
		t.Fatalf("%v, with %+v:\n%s", err, r.Sensors, run.stderr)
	}
	// How long the section lasts is up to the machine, so the run either has the figure or says why not.
	if t.Log(run.stderr); len(r.PerWatt) == 1 {
		if watts := 1000 * r.Value("HPL_Tflops").Float() / r.PerWatt[0].Value.Float(); math.Abs(watts-80) > 20 {
			t.Errorf("the figure rests on %g W, not 80", watts)
		}
	} else if !strings.Contains(run.stderr, "HPL has no figure per watt") {
		t.Error("there is neither a figure per watt nor a reason")
	}
	const caveat, host = "throttled: under-voltage", "node2 (under-voltage)"
	for output, wants := range map[string][]string{
		run.stderr:                                       {caveat, host},
		b.do("list --format json"):                       {caveat},
		b.do("show --format csv", r.ID):                  {caveat, "node1,temperature,64.5"},
		b.do("show --format markdown", r.ID):             {caveat, host, "| node1 |"},
		b.do("show --format html", r.ID):                 {caveat, host, "Temperature of the hottest CPU", "node1: 64.50 °C"},
		b.do("show --anonymous --format markdown", r.ID): {"(under-voltage)"},
	} {
		if i := slices.IndexFunc(wants, func(want string) bool { return !strings.Contains(output, want) }); i >= 0 {
			t.Errorf("%q is not in:\n%s", wants[i], shared.Shorten(output, 3000))
		}
	}
	if anonymous := b.do("show --anonymous --format json", r.ID); strings.Contains(anonymous, "node1") || strings.Contains(anonymous, "node2") {
		t.Errorf("a host is named in:\n%s", anonymous)
	}
	export := filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(export, []byte(run.stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	other := newUser(t)
	var again shared.Result
	err := json.Unmarshal([]byte(other.do("show --format json", strings.TrimSpace(other.do("import", export)))), &again)
	if err != nil || !reflect.DeepEqual(again.Sensors, r.Sensors) || !reflect.DeepEqual(again.PerWatt, r.PerWatt) {
		t.Errorf("the import has %+v and %+v: %v", again.Sensors, again.PerWatt, err)
	}
}

func TestEnteredWattsGiveAFigureForThatRunAlone(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	r := s.result("run hpl --np 1 --n 100 --watts 250")
	expect := func(watts float64) {
		t.Helper()
		if want := 1000 * r.Value("HPL_Tflops").Float() / watts; len(r.PerWatt) != 1 || r.PerWatt[0].Value.Float() != want || !strings.Contains(r.PerWatt[0].Label, "entered") {
			t.Errorf("%g W gave %+v", watts, r.PerWatt)
		}
	}
	if expect(250); r.Sensors == nil || len(r.Sensors.Missing)+len(r.Sensors.Hosts) == 0 {
		t.Errorf("the sensors are neither there nor missing: %+v", r.Sensors)
	}
	if status, answer := s.asOwner("PUT /api/runs/"+r.ID+"/system", `{"watts": "125"}`); status >= 300 {
		t.Fatal(answer)
	}
	r = s.result("show " + r.ID)
	expect(125)
	if next := s.result("run --like " + r.ID); next.Spec.Watts != 0 || next.System.Entered["watts"] != "" {
		t.Errorf("the next run has the power too: %+v", next.PerWatt)
	}
	for _, watts := range []string{"0", "-5", "NaN", "Inf"} {
		if got := s.try("run", "hpl", "--watts", watts); got.status != 2 || !strings.Contains(got.stderr, "--watts must be above 0") {
			t.Errorf("--watts %s gave %d: %s", watts, got.status, got.stderr)
		}
	}
}
