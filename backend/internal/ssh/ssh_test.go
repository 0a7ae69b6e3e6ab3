package ssh

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

func TestTheCallersAddressIsTriedFirst(t *testing.T) {
	urls := []string{"nats://10.0.0.11:1", "nats://[fd00::1]:1", "nats://10.0.0.1:1"}
	for connection, first := range map[string]int{"10.0.0.1 5 10.0.0.11 22": 2, "fd00::1 5 fd00::2 22": 1, "10.9.9.9 5 10.0.0.1 22": 0, "": 0} {
		if got := callerFirst(urls, connection); got[0] != urls[first] || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(urls))) {
			t.Errorf("%q: %q", connection, got)
		}
	}
}

func TestOnlyBuildsThatCompileAreSuggested(t *testing.T) {
	for uname, want := range map[string]string{
		"Linux aarch64": "GOOS=linux GOARCH=arm64", "Darwin x86_64": "GOOS=darwin GOARCH=amd64", "Linux armv7l": "needs a 64-bit system",
		"Linux riscv64": "flopdeck_*_linux_riscv64.tar.gz", "Linux s390x": "In the source of this version",
	} {
		if got := parsePlatform(uname).recipe(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", uname, got)
		}
	}
}

func TestAnArchiveIsToBeUnpacked(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "flopdeck_1.0.0_linux_arm64.tar.gz")
	if err := os.WriteFile(archive, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := platformOf(archive); err == nil || !strings.Contains(err.Error(), "unpack it") {
		t.Errorf("got %v", err)
	}
}

// The stand-in for ssh hands the command to a login shell as sshd does, after the noise of start-up files.
func TestAnyLoginShellReceivesAndStartsABuild(t *testing.T) {
	for _, shell := range []string{"sh", "bash", "tcsh", "fish", "zsh", "busybox"} {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil || ownPlatform.system == "windows" {
				t.Skipf("%s is not installed", shell)
			}
			folder := t.TempDir()
			if shell == "busybox" {
				if err := exec.Command(program, "--install", "-s", folder).Run(); err != nil {
					t.Fatal(err)
				}
				program = "PATH=" + folder + " " + folder + "/sh"
			}
			write := func(name, script string) string {
				if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
					t.Fatal(err)
				}
				return filepath.Join(folder, name)
			}
			write("ssh", `for last; do :; done; echo Welcome >&2; printf 'no newline'; `+program+` -c "$last"`)
			home := filepath.Join(folder, "it's a $home")
			t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
			t.Setenv("HOME", folder)
			t.Setenv("XDG_CACHE_HOME", home)
			keeper, err := openBuild(write("keeper", `echo `+mark+`ready; read -r line; echo "$0 $1 $line"; exit 1`))
			if err != nil {
				t.Fatal(err)
			}
			if err := os.Remove(keeper.path); err != nil {
				t.Fatal(err)
			}
			copies := 0
			f := &fleet{builds: map[platform]*build{ownPlatform: keeper}, logins: make(turns, 1), copies: make(turns, 1), say: func(string) { copies++ }}
			for range 2 {
				l := login{fleet: f, host: hostlist.Host{Name: "a"}, hold: func() func() { return func() {} }}
				err := l.run(t.Context(), launch.Invitation{Seat: 7})
				if err == nil || !strings.HasPrefix(err.Error(), home) || !strings.Contains(err.Error(), ` keep {"seat":7,`) || copies != 1 {
					t.Fatalf("after %d copies, the keeper said %v", copies, err)
				}
			}
		})
	}
}
