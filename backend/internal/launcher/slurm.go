package launcher

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
)

// firstSpecialStep is where the IDs of the batch, extern and interactive steps begin.
const firstSpecialStep = 0xfffffff0

// inSlurmStep tells a task of srun from the shell of sbatch or salloc, which has most of the same variables.
func inSlurmStep(env environment) bool {
	step, err := strconv.ParseUint(env("SLURM_STEP_ID"), 10, 32)
	if err != nil || step >= firstSpecialStep || env("SLURM_STEP_NUM_TASKS") == "" {
		return false
	}
	// Of the shells of "srun -n 4 --pty bash", only the first gets what is typed.
	task := env("SLURM_TASK_PID")
	typed := env("SLURM_PTY_PORT") != "" && term.IsTerminal(int(os.Stdin.Fd())) && task != strconv.Itoa(os.Getpid()) && env(ownerVariable) == ""
	return !typed
}

func slurmTask(env environment) (*Task, error) {
	t, err := env.task(srun, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID")
	if err != nil {
		return nil, err
	}
	t.step, t.host = env("SLURM_JOB_ID")+"."+env("SLURM_STEP_ID"), env("SLURMD_NODENAME")
	t.job = strings.Join([]string{env("SLURM_CLUSTER_NAME"), t.step, env("SLURM_RESTART_COUNT")}, " ")
	if order := env("SLURM_DISTRIBUTION"); order == "" || strings.HasPrefix(order, "block") {
		t.hosts = hostsInBlocks(env("SLURM_STEP_NODELIST"), env("SLURM_STEP_TASKS_PER_NODE"), t.Size)
	}
	return t, nil
}

// hostsInBlocks returns the host of each task, given counts such as 2(x3),1. It returns nil if they do not add up.
func hostsInBlocks(list, counts string, size int) (hosts []string) {
	names, err := hostlist.Expand(list)
	if err != nil {
		return nil
	}
	for word := range strings.SplitSeq(counts, ",") {
		tasks, nodes := 0, 1
		_, _ = fmt.Sscanf(word, "%d(x%d)", &tasks, &nodes) // most words end after the first number
		if tasks < 1 || nodes < 1 || nodes > len(names) || tasks > (size-len(hosts))/nodes {
			return nil
		}
		for _, name := range names[:nodes] {
			hosts = append(hosts, slices.Repeat([]string{name}, tasks)...)
		}
		names = names[nodes:]
	}
	if len(hosts) < size {
		return nil
	}
	return hosts
}
