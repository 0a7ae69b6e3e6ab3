package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
)

type tree map[string]string

const (
	job    = "sys/fs/cgroup/slurm/job/"
	clock0 = cpuFolder + "/cpu0/cpufreq/"
	clock1 = cpuFolder + "/cpu1/cpufreq/"
	thp    = "sys/kernel/mm/transparent_hugepage/enabled"
	yama   = "proc/sys/kernel/yama/ptrace_scope"
)

// limitsWith returns a limits file in which one line has a soft and a hard limit of its own.
func limitsWith(name string, soft, hard any) tree {
	var text string
	for _, line := range []string{"cpu time", "processes", "open files", "address space"} {
		if line == name {
			text += fmt.Sprintf("Max %-22s%-21v%-21vunits\n", line, soft, hard)
		} else {
			text += fmt.Sprintf("Max %-22s%-21s%-21[2]sunits\n", line, "unlimited")
		}
	}
	return tree{limitsFile: text}
}

func memoryWith(freeMiB, swappedMiB, staticMiB int) tree {
	return tree{memoryFile: fmt.Sprintf("MemTotal: 16777216 kB\nMemFree: 1 kB\nMemAvailable: %d kB\nSwapTotal: 4194304 kB\nSwapFree: %d kB\nHugetlb: %d kB\n",
		freeMiB<<10, (4096-swappedMiB)<<10, staticMiB<<10)}
}

func (t tree) and(path, content string) tree {
	t[path] = content
	return t
}

func (t tree) into(files fstest.MapFS) {
	for path, content := range t {
		if files[path] = (&fstest.MapFile{Data: []byte(content + "\n")}); content == "" {
			delete(files, path)
		}
	}
}

// healthy returns a host with nothing to mend, but for some changed files. An empty one is removed,
// and the one named "later" is proc/stat after the pause.
func healthy(changes tree) patient {
	files := fstest.MapFS{}
	for _, t := range []tree{limitsWith("", 0, 0), memoryWith(15000, 10, 0), {
		statusFile: "Uid:\t1000\t1000\t1000\t1000\nTHP_enabled:\t1\nCapEff:\t0000000000000000", thp: "always [madvise] never", yama: "1", "proc/sys/kernel/ostype": "Linux",
		"proc/self/cgroup": "0::/slurm/job", "sys/fs/cgroup/cgroup.procs": "1", job + "cpu.max": "max 100000", job + "memory.max": "max", job + "pids.max": "max",
		clock0 + "scaling_governor": "performance", clock1 + "scaling_governor": "performance", cpuFolder + "/cpufreq/boost": "1",
		"proc/stat": counters(0, 0, 0), "later": counters(2, 3, 0),
	}, changes} {
		t.into(files)
	}
	pause := func() { files["proc/stat"] = files["later"] }
	return patient{Demand{Ranks: 2, Size: 200, CPUs: []int{0, 1}, Online: 2, Kernel: "avx2"}, files, pause, func() error { return nil }}
}

// counters returns proc/stat for CPUs that were busy for so many of 100 ticks, or at the start if all are 0.
func counters(busy ...int) string {
	text := "cpu  9 9 9 9 9 9 9 9 9 9\n"
	for cpu, n := range busy {
		idle := min(1, slices.Max(busy)) * (100 - n)
		text += fmt.Sprintf("cpu%d %d 0 70 %d 5 0 0 0 %[2]d 0\n", cpu, 900+n, 400+idle)
	}
	return text + "intr 12"
}

func TestEachFindingOfAHost(t *testing.T) {
	driver := func(name, governor, preference string) tree {
		return tree{clock1 + "scaling_driver": name, clock1 + "scaling_governor": governor, clock1 + "energy_performance_preference": preference}
	}
	version1 := func(file, content string) tree {
		return tree{
			"proc/self/cgroup": "4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "-1", "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712",
		}.and("sys/fs/cgroup/"+file, content)
	}
	for _, c := range []struct {
		topic   string
		level   Level
		says    string
		changes tree
		alter   func(*patient)
	}{
		{"open files", Fine, "", limitsWith("open files", 64, 232), nil},
		{"open files", Problem, "231 allowed, about 232 needed", limitsWith("open files", 64, 231), nil},
		{"processes", Fine, "", limitsWith("processes", 36, 36), nil},
		{"processes", Problem, "nproc", limitsWith("processes", 30, 4096), nil},
		{"processes", Fine, "", limitsWith("processes", 30, 30).and(statusFile, "Uid:\t0\t0\t0\t0"), nil},
		{"processes", Problem, "10 left", tree{"sys/fs/cgroup/slurm/pids.max": "512", "sys/fs/cgroup/slurm/pids.current": "502"}, nil},
		{"address space", Problem, "ulimit -v", limitsWith("address space", 1<<30, "unlimited"), nil},
		{"address space", Advice, "4 GiB allowed, about 10 GiB", limitsWith("address space", 4<<30, "unlimited"), nil},
		{"address space", Fine, "", limitsWith("address space", 12<<30, "unlimited"), nil},
		{"CPU time", Advice, "10 min", limitsWith("cpu time", 600, 600), nil},
		{"CPU quota", Problem, "1.5 CPUs for 2 ranks", tree{"sys/fs/cgroup/slurm/cpu.max": "150000 100000"}, nil},
		{"CPU quota", Advice, "1.5 of 2", tree{job + "cpu.max": "150000 100000"}, func(p *patient) { p.Ranks = 1 }},
		{"CPU quota", Fine, "", tree{job + "cpu.max": "200000 100000"}, nil},
		{"CPU quota", Problem, "0.5 CPUs", version1("cpu,cpuacct/cpu.cfs_quota_us", "50000"), nil},
		{"memory limit", Fine, "", version1("other", "1"), nil},
		{"memory limit", Advice, "1 GiB of 16 GiB", version1("memory/memory.limit_in_bytes", "1073741824"), nil},
		{"memory limit", Problem, "--mem=0", tree{job + "memory.max": "67108864"}, nil},
		{"affinity", Advice, "CPUs 0-1 of 8", nil, func(p *patient) { p.Online = 8 }},
		{"free memory", Advice, "ps -eo rss", memoryWith(4096, 0, 0), nil},
		{"free memory", Advice, "vm.nr_hugepages=0", memoryWith(4096, 0, 10000), nil},
		{"free memory", Problem, "50 MiB free", memoryWith(50, 0, 0), nil},
		{"swap", Advice, "1 GiB of 4 GiB", memoryWith(15000, 1024, 0), nil},
		{"huge pages", Fine, "", tree{thp: "[always] madvise never"}, nil},
		{"huge pages", Advice, "echo madvise", tree{thp: "always madvise [never]"}, nil},
		{"huge pages", Advice, "PR_SET_THP_DISABLE", tree{statusFile: "THP_enabled:\t0"}, nil},
		{"load", Advice, "0.9 of 2 CPUs", tree{"later": counters(0, 90, 0)}, nil},
		{"load", Fine, "", tree{"later": counters(20, 20, 100)}, nil},
		{"governor", Problem, "powersave on CPUs 1", driver("acpi-cpufreq", "powersave", "").and(clock0+"scaling_governor", "ondemand"), nil},
		{"governor", Problem, "lowest clock", driver("intel_cpufreq", "powersave", "performance"), nil},
		{"governor", Problem, "lowest clock", driver("amd-pstate", "powersave", ""), nil},
		{"governor", Advice, "can reach full speed", driver("intel_pstate", "powersave", "balance_power"), nil},
		{"governor", Advice, "can reach full speed", driver("amd-pstate-epp", "powersave", "power"), nil},
		{"governor", Fine, "", driver("amd-pstate-epp", "powersave", "performance"), nil},
		{"governor", Advice, "schedutil on CPUs 0-1", driver("cpufreq-dt", "schedutil", "").and(clock0+"scaling_governor", "schedutil"), nil},
		{"governor", Fine, "", tree{cpuFolder + "/cpu2/cpufreq/scaling_governor": "powersave"}, nil},
		{"governor", Unknown, "", tree{clock1 + "scaling_governor": ""}, nil},
		{"turbo", Advice, "echo 1", tree{cpuFolder + "/cpufreq/boost": "0"}, nil},
		{"turbo", Advice, "cpu*/cpufreq/boost", tree{clock1 + "boost": "0"}, nil},
		{"turbo", Advice, "echo 0", tree{cpuFolder + "/cpufreq/boost": "", cpuFolder + "/intel_pstate/no_turbo": "1"}, nil},
		{"turbo", Fine, "", tree{cpuFolder + "/cpufreq/boost": "", cpuFolder + "/intel_pstate/no_turbo": "0"}, nil},
		{"process_vm_readv", Fine, "", tree{yama: ""}, nil},
		{"process_vm_readv", Advice, "sysctl kernel.yama", tree{yama: "2"}, nil},
		{"process_vm_readv", Fine, "", tree{yama: "2", statusFile: "CapEff:\t0000000000080000"}, nil},
		{"process_vm_readv", Advice, "reboot", tree{yama: "3", statusFile: "CapEff:\t0000000000080000"}, nil},
		{"process_vm_readv", Advice, "seccomp", nil, func(p *patient) { p.readOwnMemory = func() error { return syscall.EPERM } }},
		{"kernels", Advice, "portable", nil, func(p *patient) { p.Kernel = "portable" }},
	} {
		p := healthy(c.changes)
		if c.alter != nil {
			c.alter(&p)
		}
		findings := p.examine()
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Topic == c.topic }) {
			t.Fatalf("there is no check of %s", c.topic)
		}
		for _, f := range findings {
			switch {
			case f.Topic != c.topic && f.Level != Fine:
				t.Errorf("%v: beside %s, got %+v", c.changes, c.topic, f)
			case f.Topic == c.topic && (f.Level != c.level || !strings.Contains(f.Text+f.Seen+f.Remedy, c.says)):
				t.Errorf("%v: got %+v, want %s and %q", c.changes, f, c.level, c.says)
			case (f.Level == Problem || f.Level == Advice) && f.Remedy == "":
				t.Errorf("%+v has no remedy", f)
			}
		}
	}
}

func TestWhatCannotBeReadIsUnknown(t *testing.T) {
	garbled := healthy(nil)
	for path := range garbled.root.(fstest.MapFS) {
		garbled.root.(fstest.MapFS)[path] = &fstest.MapFile{}
	}
	garbled.Demand = Demand{Ranks: 1}
	for _, p := range []patient{garbled, {root: fstest.MapFS{}, pause: func() {}, readOwnMemory: garbled.readOwnMemory}} {
		for _, f := range p.examine() {
			if f.Level != Unknown {
				t.Errorf("got %+v", f)
			}
		}
	}
}

func FuzzKernelFiles(f *testing.F) {
	f.Add("0::/a/../b\n1:cpu:x", "0 0")
	f.Add("cpu0 1\ncpu1\nMax open files\nMemTotal: -1", "Max open files 1")
	f.Fuzz(func(t *testing.T, first, second string) {
		p := healthy(tree{
			"proc/self/cgroup": first, "proc/stat": first, memoryFile: first, statusFile: first,
			"later": second + " ", limitsFile: second, job + "cpu.max": second, "sys/fs/cgroup/memory.max": second,
		})
		for _, finding := range p.examine() {
			if !slices.Contains(levels, finding.Level) {
				t.Errorf("got %+v", finding)
			}
		}
	})
}

func TestOwnMemoryCanBeRead(t *testing.T) {
	if status, _ := os.ReadFile("/proc/self/status"); runtime.GOOS != "linux" || !strings.Contains(string(status), "Seccomp:\t0") {
		t.Skip("this needs Linux without a seccomp filter")
	}
	if err := readOwnMemory(); err != nil {
		t.Error(err)
	}
}

func TestStore(t *testing.T) {
	folder := t.TempDir()
	file, blocked := filepath.Join(folder, "file"), filepath.Join(folder, "blocked")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(blocked, "flopdeck.db"), 0o700); err != nil { // not even root can write that
		t.Fatal(err)
	}
	for _, c := range []struct {
		store string
		free  uint64
		err   error
		want  Level
	}{
		{filepath.Join(folder, "not", "yet"), 1 << 30, nil, Fine},
		{folder, 100 << 20, nil, Advice},
		{folder, 1 << 20, nil, Problem},
		{folder, 0, syscall.EIO, Unknown},
		{filepath.Join(file, "store"), 1 << 30, nil, Problem},
		{blocked, 1 << 30, nil, Problem},
	} {
		if got := examineStore(c.store, func(string) (uint64, error) { return c.free, c.err }); got.Level != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) != 2 {
		t.Errorf("the folder now holds %v", left)
	}
}
