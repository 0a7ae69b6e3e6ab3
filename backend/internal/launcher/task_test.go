package launcher

import (
	"fmt"
	"strings"
	"testing"
)

func variables(line string) environment {
	all := map[string]string{}
	for word := range strings.FieldsSeq(line) {
		name, value, _ := strings.Cut(word, "=")
		all[name] = value
	}
	return func(name string) string { return all[name] }
}

func TestDetect(t *testing.T) {
	const (
		batch   = "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=8 "
		step    = batch + "SLURM_STEP_ID=2 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=5 SLURM_STEP_NODELIST=n[08-10] SLURM_STEP_TASKS_PER_NODE=2(x2),1 "
		openMPI = "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=prterun-a-9@1 "
		intel   = "MPI_LOCALNRANKS=2 PMI_RANK=1 PMI_SIZE=4 I_MPI_HYDRA_UUID=4c62 "
		pod     = "JOB_COMPLETION_INDEX=2 "
	)
	for line, want := range map[string]string{
		"":                                     "none",
		batch:                                  "none",
		step:                                   "srun 3/5 7.2 [n08 n08 n09 n09 n10]",
		step + "PMI_RANK=3 PMI_SIZE=5":         "srun 3/5 7.2 [n08 n08 n09 n09 n10]",
		step + "SLURM_DISTRIBUTION=cyclic":     "srun 3/5 7.2 []",
		step + "SLURM_STEP_ID=4294967290":      "none",
		step + "FLOPDECK_RANK=0":               "none",
		step + "FLOPDECK_LAUNCHER=none":        "none",
		step + "SLURM_PROCID=5":                "SLURM_PROCID must be a rank",
		step + openMPI:                         "mpirun 1/2 prterun-a-9@1 []",
		step + intel:                           "mpirun 1/4 4c62 []",
		intel + "I_MPI_HYDRA_UUID=":            "cannot be told from others",
		"MPI_LOCALNRANKS=2 PMI_PORT=a:1":       "-pmi-port",
		pod:                                    "none",
		pod + "FLOPDECK_SECRET=s":              "FLOPDECK_SIZE the number of ranks",
		pod + "FLOPDECK_SIZE=9999999999":       "FLOPDECK_SIZE the number of ranks",
		pod + "FLOPDECK_SIZE=3 FLOPDECK_JOB=j": "kubernetes 2/3 j []",
		step + "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1":                   "none",
		step + openMPI + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1": "none",
	} {
		got := "none"
		if task, err := detect(variables(line)); err != nil {
			got = err.Error()
		} else if task != nil {
			got = fmt.Sprintf("%s %d/%d %s %v", task.Launcher, task.Rank, task.Size, strings.TrimSpace(task.job), task.hosts)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s, want %s", line, got, want)
		}
	}
}

func FuzzHostsInBlocks(f *testing.F) {
	for _, counts := range []string{"2(x2),1", "5", "1(x4),1", "2(x0)", "-1,6", "9223372036854775807(x2)", "", "2,2"} {
		f.Add("n[1-3]", counts, uint8(5))
	}
	f.Fuzz(func(t *testing.T, list, counts string, size uint8) {
		if hosts := hostsInBlocks(list, counts, int(size)); hosts != nil && len(hosts) != int(size) {
			t.Errorf("%d hosts for %d tasks", len(hosts), size)
		}
	})
}
