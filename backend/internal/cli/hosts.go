package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/ssh"
	"github.com/flopdeck/flopdeck/shared"
)

const hostsHint = "hosts go in one list, as in --hosts a,b"

// hostFlags name the hosts that a command reaches through ssh.
type hostFlags struct {
	hosts, exclude, binaries []string
	hostfile                 string
}

func (f *hostFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.hosts, "hosts", nil, "reach this `LIST` of hosts through ssh, such as a,b or pi@node[01-16]:4, where 4 is the ranks of each")
	flags.StringVar(&f.hostfile, "hostfile", "", "reach the hosts of `FILE` through ssh; it may be Open MPI's, MPICH's or PBS's")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave this `LIST` of hosts out of --hosts or --hostfile")
	flags.StringArrayVar(&f.binaries, "binary", nil, "copy the flopdeck in `FILE` to the hosts of its platform; may be repeated (default this program)")
}

// sshRoute returns the route to the hosts that the flags name, or the given one if they name none.
func (f *routeFlags) sshRoute(flags *pflag.FlagSet, otherwise launch.Route) (launch.Route, error) {
	hosts, err := f.named(flags)
	if err != nil || hosts == nil {
		return otherwise, err
	}
	if hosts, err = f.withoutExcluded(hosts); err != nil {
		return otherwise, err
	}
	return ssh.Route(hosts, ssh.Options{Binaries: f.binaries, Patience: f.patience, Say: say})
}

func (f *hostFlags) named(flags *pflag.FlagSet) (hosts []hostlist.Host, err error) {
	switch {
	case flags.Changed("hosts") && flags.Changed("hostfile"):
		return nil, errors.New("--hosts and --hostfile cannot go together")
	case flags.Changed("hosts"):
		if hosts, err = hostlist.Parse(strings.Join(f.hosts, ",")); err != nil {
			return nil, fmt.Errorf("--hosts: %w", err)
		}
	case flags.Changed("hostfile"):
		file, err := os.Open(f.hostfile)
		if err != nil {
			return nil, fmt.Errorf("--hostfile: %w", err)
		}
		defer file.Close()
		if hosts, err = hostlist.Read(file); err != nil {
			return nil, fmt.Errorf("%s: %w", f.hostfile, err)
		}
	case f.exclude != nil: // under imb, the flag of that name is the suite's
		return nil, errors.New("--exclude needs --hosts or --hostfile")
	case flags.Changed("binary"):
		return nil, errors.New("--binary needs --hosts or --hostfile")
	}
	return hosts, nil
}

func (f *hostFlags) withoutExcluded(hosts []hostlist.Host) ([]hostlist.Host, error) {
	list := strings.Join(f.exclude, ",")
	if strings.Trim(list, ", ") == "" { // a script's list of bad hosts may be empty
		return hosts, nil
	}
	excluded, err := hostlist.Parse(list)
	if err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	var unknown []string
	for _, e := range excluded {
		before := len(hosts)
		if hosts = slices.DeleteFunc(hosts, func(h hostlist.Host) bool { return h.Name == e.Name }); len(hosts) == before {
			unknown = append(unknown, e.Name)
		}
	}
	if len(hosts) == 0 {
		return nil, errors.New("--exclude leaves no host")
	}
	if unknown != nil {
		sayf("Warning: --exclude names %s, which the hosts do not include.", hostlist.Compress(unknown))
	}
	return hosts, nil
}

// hostsFlagOf returns the flag that reaches the hosts of a run again, after a space, or "" if it did not go through ssh.
func hostsFlagOf(r *shared.Result) string {
	list := r.Summary().Nodes
	if _, err := hostlist.Parse(list); err != nil || r.Route != ssh.RouteName || r.Origin != nil {
		return ""
	}
	return " --hosts '" + list + "'"
}
