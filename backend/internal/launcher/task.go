// Package launcher makes one run out of the processes that srun, mpirun or a Kubernetes Job has started.
//
// Each of those tasks takes a seat and becomes a rank. Rank 0 also starts its own command line once
// more, as the owner of the run, which stores and prints.
package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// The names of the routes.
const (
	srun       = "srun"
	mpirun     = "mpirun"
	kubernetes = "kubernetes"
)

const (
	// optOutVariable set to "none" makes a task an ordinary process.
	optOutVariable = "FLOPDECK_LAUNCHER"
	// ownerVariable marks the owner. It holds the process ID of rank 0, and the job.
	ownerVariable  = "FLOPDECK_OWNER_FOR"
	secretVariable = "FLOPDECK_SECRET"
	sizeVariable   = "FLOPDECK_SIZE"

	// mostTasks keeps a wrong variable from asking for all memory.
	mostTasks = 1 << 20
	// podPatience allows for a node that has to be found, and an image that has to be pulled.
	podPatience = 10 * time.Minute
)

// Task is one of several processes that a launcher has started together.
type Task struct {
	// Launcher is the name of the route.
	Launcher   string
	Rank, Size int
	// Speaks is set for one task on each host, which prints what all there would.
	Speaks bool
	// CutsOutput means that after a task's death the launcher passes on only the next 12 KB or so.
	CutsOutput bool

	// job is the same for these tasks, and for no others that run at the same time.
	job string
	// host is the launcher's name for this host, and hosts is that of each task's. Both may be unknown.
	host  string
	hosts []string
	// rankZero is the process ID of that rank if this process is the owner, and otherwise 0.
	rankZero int
	// step is set under srun, and proxy is the process ID of Hydra's daemon if that is the task's parent.
	step  string
	proxy int
}

// environment looks up a variable.
type environment func(string) string

// Detect returns the task that this process is, or nil if it has no siblings.
func Detect() (*Task, error) { return detect(os.Getenv) }

func detect(env environment) (t *Task, err error) {
	switch {
	case env(optOutVariable) == "none" || env("FLOPDECK_RANK") != "": // or a rank's child would pass for its parent
	// The daemons of mpirun may be a step of Slurm's, or run in a pod, and pass those variables on.
	case env("OMPI_COMM_WORLD_RANK") != "":
		t, err = openMPITask(env)
	case env("MPI_LOCALNRANKS") != "":
		t, err = hydraTask(env)
	case inSlurmStep(env):
		t, err = slurmTask(env)
	case env("JOB_COMPLETION_INDEX") != "" && env(sizeVariable)+env(secretVariable) != "":
		t, err = env.task(kubernetes, "JOB_COMPLETION_INDEX", sizeVariable, "")
		t.job, t.host = env("FLOPDECK_JOB"), env("FLOPDECK_HOST")
	}
	if t == nil || err != nil || t.Size == 1 {
		return nil, err
	}
	if parent, job, owns := strings.Cut(env(ownerVariable), " "); owns {
		t.job = job
		t.rankZero, _ = strconv.Atoi(parent)
	}
	return t, nil
}

// task reads the variables that hold the rank, the size, and the rank among the tasks of the host.
func (env environment) task(launcher, rank, size, localRank string) (*Task, error) {
	t := &Task{Launcher: launcher, Speaks: cmp.Or(env(localRank), "0") == "0"}
	var rankErr, sizeErr error
	t.Rank, rankErr = strconv.Atoi(env(rank))
	t.Size, sizeErr = strconv.Atoi(env(size))
	if errors.Join(rankErr, sizeErr) != nil || t.Rank < 0 || t.Rank >= t.Size || t.Size > mostTasks {
		return t, fmt.Errorf("under %s, %s must be a rank and %s the number of ranks, but they are %.20q and %.20q", launcher, rank, size, env(rank), env(size))
	}
	return t, nil
}

func openMPITask(env environment) (*Task, error) {
	t, err := env.task(mpirun, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK")
	// In version 4 a namespace is only a 16-bit hash, but the job has a random key too.
	key := env("OMPI_MCA_orte_precondition_transports")
	t.job, t.CutsOutput = env("PMIX_NAMESPACE")+" "+key, key != ""
	return t, err
}

// Owns reports whether this process is the owner, which is not a rank.
func (t *Task) Owns() bool { return t.rankZero != 0 }

// Route returns the route of which the tasks are the seats.
func (t *Task) Route() launch.Route {
	route := launch.Route{
		Name: t.Launcher, Seats: make([]launch.Seat, t.Size), Patience: launch.DefaultPatience,
		Reserved: t.Launcher != mpirun || os.Getenv("SLURM_JOB_ID") != "",
	}
	if t.Launcher == kubernetes {
		route.Patience = podPatience
	}
	for i := range route.Seats {
		if route.Seats[i].Slots = 1; t.hosts != nil {
			route.Seats[i].Name = t.hosts[i]
		}
	}
	return route
}
