package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// startSlurm runs a controller on the head node, and gives it the two hosts as n1 and n2, with room for many tasks.
func (b *testbed) startSlurm() {
	t := b.t
	for _, program := range []string{"munged", "slurmctld", "slurmd", "srun", "script"} {
		needs(t, program)
	}
	folder := surely(os.MkdirTemp("", "slurm")) // the path of a socket must be short
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	config := saved(t, "slurm.conf", strings.ReplaceAll(`ClusterName=test
SlurmctldHost=head(10.77.0.254)
SlurmUser=root
AuthInfo=socket=FOLDER/munge
StateSaveLocation=FOLDER
SlurmctldPidFile=FOLDER/controller.pid
SlurmdSpoolDir=FOLDER/%n
SlurmdPidFile=FOLDER/%n.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
NodeName=n[1-2] NodeHostname=node[1-2] NodeAddr=10.77.0.[1-2] CPUs=32
PartitionName=all Nodes=ALL Default=YES
`, "FOLDER", folder))
	b.env = append(b.env, "SLURM_CONF="+config)
	names := saved(t, "hosts", "127.0.0.1 localhost\n10.77.0.254 head\n10.77.0.1 node1 n1\n10.77.0.2 node2 n2\n")
	for _, h := range append(b.hosts, b.head) {
		h.sh("mount --bind %s /etc/hosts", names)
	}
	b.head.sh("chmod 755 %[1]s; umask 077; head -c 64 /dev/urandom >%[1]s/key", folder)
	b.head.serve("Created", "munged", "--foreground", "--force", "--socket", folder+"/munge", "--key-file", folder+"/key",
		"--pid-file", folder+"/munge.pid", "--seed-file", folder+"/seed")
	b.head.serve("Running as primary", "env", "SLURM_CONF="+config, "slurmctld", "-D", "-i")
	for i, h := range b.hosts {
		h.serve("slurmd started", "env", "SLURM_CONF="+config, "slurmd", "-D", "-N", fmt.Sprint("n", i+1))
	}
	eventually(t, "the nodes are idle", func() bool { return b.shell("sinfo -h -o '%D %T'").stdout == "2 idle\n" })
}

// shell runs a script on the head node, in which $0 is flopdeck.
func (u user) shell(script string) outcome { return u.via("sh", "-ec", script).try() }

func TestClusterSlurm(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	b.startSlurm()
	t.Cleanup(b.expectNothingLeft)
	try := func(name string, test func(*testing.T, user)) {
		t.Run(name, func(t *testing.T) { test(t, b.head.login(newUser(t)).with(b.env...)) })
	}
	// The ten seconds of silence pass while the other cases run.
	var waiting sync.WaitGroup
	defer waiting.Wait()
	meanwhile := func(name string, test func(*testing.T, user)) { waiting.Go(func() { try(name, test) }) }
	freeze := func(victim int, srun string) func(*testing.T, user) {
		return func(t *testing.T, u user) {
			r := startLongRun(u.launched(srun), "auto")
			signal(t, r.Ranks[victim].PID, syscall.SIGSTOP)
			frozen := time.Now()
			r.expectReport(1, shared.Aborted, r.named(victim), "it is frozen")
			expectWithin(t, 15*time.Second, frozen)
		}
	}
	meanwhile("rank 0 freezes", freeze(0, "srun -N2"))
	meanwhile("a task freezes alone on its host", freeze(1, "srun -N2"))
	meanwhile("a task freezes beside another", func(t *testing.T, u user) {
		run := u.launched("srun -N2 --ntasks-per-node 2").start("run", "hpl", "--n", "1000", "--repeat", "100")
		var r shared.Result
		eventually(t, "the ranks are known", func() bool {
			if runs := u.runs(); len(runs) > 0 {
				r = u.result("show " + runs[0].ID)
			}
			return r.Ranks != nil
		})
		signal(t, r.Ranks[3].PID, syscall.SIGSTOP)
		got := run.wait()
		if mustMention(t, got.stderr, "flopdeck: rank 3 (host n2,", "though its host answers: it is frozen"); got.status != 1 {
			t.Errorf("got %+v", got)
		}
	})
	try("one run", func(t *testing.T, u user) {
		if r := u.launched("srun -N2 -n3").expectOneRun("srun", 3); len(r.Nodes) != 2 || r.Ranks[1].Host != "n1" || r.Ranks[2].Host != "n2" {
			t.Errorf("the ranks are %+v", r.Ranks)
		}
	})
	try("a program", func(t *testing.T, u user) {
		expectLines(t, u.via("srun", "-N2", "-n3").exec(0, "", program(t, "program"), "calls").stdout, allRight(3)...)
	})
	try("what is a task", func(t *testing.T, u user) {
		script := saved(t, "job", fmt.Sprintf(`#!/bin/sh -e
run="%s run dgemm --n 50"
$run --np 1
srun -N2 -n2 --exact $run & srun -N2 -n2 --exact $run
wait $!
srun -N1 -n1 $run --np 3
mpirun.mpich -np 4 $run
`, binary))
		log := filepath.Join(u.temp, "log")
		job := u.shell(fmt.Sprintf("echo $(sbatch --parsable -N2 -n4 -o %s %s)", log, script))
		eventually(t, "the job has ended", func() bool { return u.shell("squeue -h -j "+job.stdout).stdout == "" })
		typed := saved(t, "typed", "[ $SLURM_PROCID != 0 ] || "+binary+" run dgemm --n 50 --np 5; exit")
		u.shell("script -qec 'srun -n2 --pty sh " + typed + "' /dev/null")
		var got []string
		for _, run := range u.runs() {
			r := u.result("show " + run.ID)
			got = append([]string{fmt.Sprint(r.Route, " ", len(r.Ranks), " ", r.Verdict)}, got...)
		}
		if want := "local 1 passed, srun 2 passed, srun 2 passed, local 3 passed, mpirun 4 passed, local 5 passed"; strings.Join(got, ", ") != want {
			t.Errorf("the runs are %q:\n%s", got, surely(os.ReadFile(log)))
		}
	})
	for victim := range 2 {
		try(fmt.Sprint("rank ", victim, " is killed"), func(t *testing.T, u user) {
			r := startLongRun(u.launched("srun -N2"), "auto")
			signal(t, r.Ranks[victim].PID, syscall.SIGKILL)
			killed := time.Now()
			r.expectReport(anyFailure, shared.Aborted, r.named(victim))
			expectWithin(t, 2*time.Second, killed)
		})
	}
	try("scancel", func(_ *testing.T, u user) {
		r := startLongRun(u.launched("srun -N2 -J doomed"), "auto")
		u.shell("scancel -n doomed")
		r.expectReport(anyStatus, shared.Cancelled)
	})
	try("Ctrl-C", func(t *testing.T, u user) {
		r := startLongRun(u.launched("srun -N2 --disable-status"), "auto") // otherwise it takes two
		signal(t, r.cmd.Process.Pid, syscall.SIGINT)
		r.expectReport(130, shared.Cancelled, "the run was cancelled")
	})
	meanwhile("a host never joins", func(t *testing.T, u user) {
		absent := saved(t, "absent", `[ $SLURMD_NODENAME = n2 ] || exec "$@"`)
		mustMention(t, u.launched("srun -N2 -n3 sh", absent).try("run", "--join-timeout", "3s").stderr, "rank 2 (host n2) has not joined within 3s")
	})
}
