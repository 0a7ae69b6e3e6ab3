package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// hydraTask reads the variables of the mpirun of MPICH and of Intel MPI.
func hydraTask(env environment) (*Task, error) {
	if env("PMI_RANK") == "" && env("PMI_PORT") != "" {
		return nil, errors.New("with -pmi-port, mpirun does not tell its processes their ranks; leave it out")
	}
	t, err := env.task(mpirun, "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID")
	if err != nil || t.Size == 1 || env(ownerVariable) != "" {
		return t, err
	}
	proxy := proxyBehind(env("PMI_FD"))
	if t.job = env("I_MPI_HYDRA_UUID"); t.job == "" {
		t.job = controlPort(proxy)
	}
	if t.job == "" {
		return nil, errors.New("the job of this mpirun cannot be told from others: PMI_FD does not lead to its hydra_pmi_proxy")
	}
	if proxy == os.Getppid() {
		t.proxy = proxy
	}
	return t, nil
}

// controlPort returns the host and port at which all proxies of a job reach its mpirun. MPICH puts nothing
// of the kind in the environment, and asking over PMI works only once, where a script may hold several runs.
func controlPort(proxy int) string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(proxy) + "/cmdline")
	words := strings.Split(string(line), "\x00")
	if i := slices.Index(words[:len(words)-1], "--control-port"); i >= 0 {
		return words[i+1]
	}
	return ""
}

// signOff tells Hydra that this task is done with PMI. Until then, Hydra answers the death of one
// task by killing all at once, and nobody could say which was the first.
func signOff(descriptor string) {
	number, _ := strconv.Atoi(descriptor) // proxyBehind has read it
	pmi := os.NewFile(uintptr(number), "PMI")
	defer pmi.Close()
	answer := make([]byte, 1024)
	for _, command := range []string{"init pmi_version=1 pmi_subversion=1", "finalize"} {
		if _, err := fmt.Fprintf(pmi, "cmd=%s\n", command); err == nil {
			_, _ = pmi.Read(answer) // the run does not depend on it
		}
	}
}
