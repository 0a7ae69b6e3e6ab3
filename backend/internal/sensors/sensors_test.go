package sensors

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// sysfs is a folder of real files, so that one that is open shows what is written to it later.
type sysfs struct {
	testing.TB
	root string
}

func newSysfs(t testing.TB, files ...string) sysfs {
	s := sysfs{t, t.TempDir()}
	s.write(files...)
	return s
}

// write takes lines of the form name=content.
func (s sysfs) write(files ...string) {
	short := strings.NewReplacer("@cpu", "devices/system/cpu/cpu", "@hwmon", "class/hwmon/hwmon", "@rapl", "class/powercap/intel-rapl", "@zone", "class/thermal/thermal_zone")
	for _, file := range files {
		name, content, _ := strings.Cut(short.Replace(file), "=")
		name = filepath.Join(s.root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			s.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content+"\n"), 0o600); err != nil {
			s.Fatal(err)
		}
	}
}

func (s sysfs) open(cpus ...int) *Set {
	set := Open(os.DirFS(s.root), cpus, time.Time{})
	s.Cleanup(set.Close)
	set.Read(time.Time{})
	return set
}

func second(n int) time.Time { return time.Time{}.Add(time.Duration(n) * time.Second) }

func zone(id, name string, energy int) []string {
	return []string{"@rapl" + id + "/name=" + name, "@rapl" + id + "/energy_uj=" + strconv.Itoa(energy), "@rapl" + id + "/max_energy_range_uj=262000000000"}
}

func xeon(t testing.TB, cpus int) sysfs {
	s := newSysfs(t, "@hwmon0/name=nvme", "@hwmon0/temp1_input=99000", "@zone0/type=x86_pkg_temp", "@zone0/temp=98000",
		"@hwmon1/name=coretemp", "@hwmon1/temp1_label=Package id 0", "@hwmon1/temp1_input=61000",
		"@hwmon2/name=coretemp", "@hwmon2/temp1_label=Package id 1", "@hwmon2/temp1_input=67500")
	for id, name := range map[string]string{":0": "package-0", ":0:0": "core", ":0:1": "dram", ":1": "package-1", ":2": "psys", "-mmio:0": "package-0"} {
		s.write(zone(id, name, 261_990_000_000)...)
	}
	for n := range cpus {
		cpu := "@cpu" + strconv.Itoa(n)
		s.write(cpu+"/cpufreq/scaling_cur_freq="+strconv.Itoa(1_000_000*(1+n%4)), cpu+"/topology/physical_package_id="+strconv.Itoa(2*n/cpus),
			cpu+"/thermal_throttle/core_throttle_count=7", cpu+"/thermal_throttle/package_throttle_count=9", cpu+"/thermal_throttle/package_throttle_total_time_ms=80")
	}
	return s
}

func TestAnIntelServer(t *testing.T) {
	s := xeon(t, 4)
	set := s.open(1, 3, 3)
	for _, id := range []string{":0:0", ":2", "-mmio:0"} {
		s.write("@rapl" + id + "/energy_uj=261999000000")
	}
	// The first package wraps. CPU 0 is not the run's.
	s.write("@rapl:0/energy_uj=90000000", "@rapl:0:1/energy_uj=261992000000", "@rapl:1/energy_uj=261995000000", "@cpu0/thermal_throttle/core_throttle_count=8")
	if got, want := set.Read(second(1)), (Reading{Seconds: 1, Joules: 107, Metered: true, GHz: 3, Celsius: 67.5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if len(set.Missing) > 0 || set.Covers != "the CPU packages and DRAM" {
		t.Errorf("found %+v", set.Inventory)
	}
	for _, counter := range []string{"@cpu3/thermal_throttle/core_throttle_count=8", "@cpu3/thermal_throttle/package_throttle_count=10"} {
		if s.write(counter); set.Read(second(2)).Throttles != temperatureLimit || set.Read(second(2)).Throttles != 0 {
			t.Errorf("%s is not seen just once", counter)
		}
	}
	if n := testing.AllocsPerRun(10, func() { set.Read(second(3)) }); n > 0 {
		t.Errorf("a reading allocates %g times", n)
	}
	if s.write("@rapl:0/energy_uj=5"); set.Read(second(4)).Metered || set.Read(second(5)).Metered {
		t.Error("a counter that was reset counts as one that wrapped")
	}
}

func TestAPiTellsItsReasonsApartAndForgetsOldOnes(t *testing.T) {
	const flags = "devices/platform/soc/soc:firmware/get_throttled="
	s := newSysfs(t, flags+"50000", "@hwmon0/name=cpu_thermal", "@hwmon0/temp1_input=48200")
	set := s.open()
	for _, c := range []struct{ flags, want string }{
		{"50000", ""}, {"50005", "under-voltage"}, {"50000", ""}, {"70000", "frequency cap"}, {"70000", ""},
		{"f000a", "frequency cap, temperature limit"}, {"4", "firmware limit"}, {"0", ""}, {"50000", "under-voltage"}, {"oops", ""},
	} {
		s.write(flags + c.flags)
		if got := set.Read(second(1)); shared.ListThrottles(got.Throttles.list()) != c.want || got.Celsius != 48.2 || got.Metered {
			t.Errorf("%s gave %+v, want %q", c.flags, got, c.want)
		}
	}
}

func TestOtherSources(t *testing.T) {
	meter := []string{"@hwmon0/device/name=power_meter", "@hwmon0/device/power1_average=200000000", "@hwmon0/device/power1_average_interval=1000"}
	for name, c := range map[string]struct {
		files, later []string
		want         Reading
		why          string
	}{
		"Tdie": {files: []string{"@hwmon0/name=k10temp", "@hwmon0/temp1_label=Tctl", "@hwmon0/temp1_input=87000", "@hwmon0/temp2_label=Tdie", "@hwmon0/temp2_input=60000"},
			want: Reading{Celsius: 60}},
		"Tctl":  {files: []string{"@hwmon0/name=k10temp", "@hwmon0/temp1_label=Tctl", "@hwmon0/temp1_input=55000"}, want: Reading{Celsius: 55}},
		"zones": {files: []string{"@zone0/type=iwlwifi_1", "@zone0/temp=70000", "@zone1/type=soc-thermal", "@zone1/temp=41000"}, want: Reading{Celsius: 41}},
		"alarm": {files: []string{"@hwmon1/name=rpi_volt", "@hwmon1/in0_lcrit_alarm=1"}, want: Reading{Throttles: underVoltage}},
		"sockets": {
			files: []string{"@hwmon0/name=amd_energy", "@hwmon0/energy1_label=Ecore000", "@hwmon0/energy1_input=0", "@hwmon0/energy2_label=Esocket0", "@hwmon0/energy2_input=0"},
			later: []string{"@hwmon0/energy1_input=1000000", "@hwmon0/energy2_input=3000000"}, want: Reading{Joules: 3, Metered: true},
		},
		"meter":      {files: meter, later: []string{"@hwmon0/device/power1_average=300000000"}, want: Reading{Joules: 500, Metered: true}},
		"slow meter": {files: append(meter[:2:2], "@hwmon0/device/power1_average_interval=300000"), why: "averages over"},
		"two meters": {files: append(meter[:3:3], "@hwmon1/name=power_meter"), why: "overlap"},
		"half":       {files: append(zone(":0", "package-0", 1), "@rapl:1/name=package-1"), why: "cannot be read"},
		"nothing":    {why: "no RAPL"},
	} {
		s := newSysfs(t, c.files...)
		set := s.open()
		s.write(c.later...)
		c.want.Seconds = 2
		if got := set.Read(second(2)); got != c.want || !strings.Contains(set.Missing[shared.Power], c.why) || set.Empty() != (c.why != "") {
			t.Errorf("%s: got %+v of %+v, want %+v", name, got, set.Inventory, c.want)
		}
	}
}

// unprivileged refuses the energy counters, as Linux does to all but root.
type unprivileged struct{ fs.FS }

func (u unprivileged) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, "energy_uj") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return u.FS.Open(name)
}

func TestRAPLNamesRootAsTheReason(t *testing.T) {
	set := Open(unprivileged{os.DirFS(xeon(t, 2).root)}, nil, time.Time{})
	defer set.Close()
	if want := map[shared.Quantity]string{shared.Power: "only root may read RAPL's energy_uj"}; !reflect.DeepEqual(set.Missing, want) || set.Read(second(1)).Metered {
		t.Errorf("found %+v", set.Inventory)
	}
}

func FuzzGauge(f *testing.F) {
	f.Add("262143328850\n", "12\n")
	f.Add("-1", "9223372036854775807")
	f.Fuzz(func(t *testing.T, first, second string) {
		m := &meter{gauge: &gauge{file: strings.NewReader(first), base: 10}, wrap: 262143328850}
		m.read(0)
		m.file = strings.NewReader(second)
		if joules, _ := m.read(1); joules < 0 || math.IsNaN(joules) {
			t.Errorf("%q and %q gave %g J", first, second, joules)
		}
	})
}

// BenchmarkRead reads plain files, which leaves out the time of the drivers.
func BenchmarkRead(b *testing.B) {
	for _, cpus := range []int{4, 128} {
		b.Run(strconv.Itoa(cpus)+" CPUs", func(b *testing.B) {
			set := xeon(b, cpus).open()
			b.ReportAllocs()
			for b.Loop() {
				set.Read(second(1))
			}
			b.ReportMetric(float64(len(set.tree.files)), "files")
		})
	}
}
