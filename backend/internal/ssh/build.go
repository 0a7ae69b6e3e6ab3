package ssh

import (
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// platform is a system and an architecture, by Go's names.
type platform struct{ system, architecture string }

var ownPlatform = platform{runtime.GOOS, runtime.GOARCH}

var architectures = map[string]string{
	"x86_64": "amd64", "i386": "386", "i686": "386", "aarch64": "arm64",
	"armv6l": "arm", "armv7l": "arm", "armv8l": "arm", "loongarch64": "loong64",
}

// parsePlatform reads the output of uname -sm.
func parsePlatform(uname string) platform {
	system, machine, _ := strings.Cut(strings.ToLower(uname), " ")
	return platform{system, cmp.Or(architectures[machine], machine)}
}

func (p platform) String() string { return p.system + "/" + p.architecture }

// released holds the platforms that a release has an archive for, and that can be hosts.
var released = []string{"linux/amd64", "linux/arm64", "linux/riscv64", "darwin/amd64", "darwin/arm64"}

// recipe says how to get a static build for the platform.
func (p platform) recipe() string {
	if p.architecture == "arm" || p.architecture == "386" {
		return "flopdeck needs a 64-bit system, which a Raspberry Pi 3 or later can run."
	}
	file := "flopdeck-" + p.system + "-" + p.architecture
	compile := fmt.Sprintf("the source of this version, run\n    CGO_ENABLED=0 GOOS=%s GOARCH=%s go build -o %s .\n  and add --binary %[3]s.", p.system, p.architecture, file)
	if !slices.Contains(released, p.String()) {
		return "In " + compile
	}
	return fmt.Sprintf("Unpack this release's flopdeck_*_%s_%s.tar.gz, and add --binary with the flopdeck in it.\n  Or, in %s", p.system, p.architecture, compile)
}

// build is a flopdeck program that can be copied to hosts.
type build struct {
	path string
	// file stays open, so that the hash holds even if a new build takes the path.
	file *os.File
	size int64
	hash func() (string, error)
}

// openBuilds returns this program and the given ones, which take its place if they are for its platform.
func openBuilds(paths []string) (map[platform]*build, error) {
	builds := map[platform]*build{}
	for _, path := range paths {
		p, err := platformOf(path)
		if err != nil {
			return nil, fmt.Errorf("--binary: %w", err)
		}
		if other := builds[p]; other != nil {
			return nil, fmt.Errorf("--binary: %s and %s are both for %s", other.path, path, p)
		}
		if builds[p], err = openBuild(path); err != nil {
			return nil, fmt.Errorf("--binary: %w", err)
		}
	}
	if builds[ownPlatform] != nil {
		return builds, nil
	}
	self, err := os.Executable()
	if err == nil {
		builds[ownPlatform], err = openBuild(self)
	}
	return builds, err
}

func platformOf(path string) (p platform, err error) {
	if _, err := os.Stat(path); err != nil {
		return p, err
	}
	if slices.Contains([]string{".gz", ".zip", ".deb"}, filepath.Ext(path)) {
		return p, fmt.Errorf("%s is not a build of flopdeck; unpack it, and name the flopdeck inside", path)
	}
	info, err := buildinfo.ReadFile(path)
	if own, known := debug.ReadBuildInfo(); err != nil || known && info.Path != own.Path {
		return p, fmt.Errorf("%s is not a build of flopdeck", path)
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "GOOS":
			p.system = s.Value
		case "GOARCH":
			p.architecture = s.Value
		}
	}
	return p, nil
}

func openBuild(path string) (b *build, err error) {
	b = &build{}
	if b.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if b.file, err = os.Open(path); err != nil {
		return nil, err
	}
	b.hash = sync.OnceValues(func() (string, error) {
		sum := sha256.New()
		_, err := io.Copy(sum, b.content())
		return hex.EncodeToString(sum.Sum(nil)), err
	})
	b.size, err = b.file.Seek(0, io.SeekEnd)
	return b, err
}

func (b *build) content() io.Reader { return io.NewSectionReader(b.file, 0, b.size) }

// description is the line by which host.sh looks for the build. A nil build asks for the host's own.
func (b *build) description() (string, error) {
	if b == nil {
		return "none", nil
	}
	hash, err := b.hash()
	path, _, _ := strings.Cut(b.path, "\n")
	return fmt.Sprintf("%s %d flopdeck-%.16[1]s %[3]s", hash, b.size, path), err
}

// dynamic reports whether the build needs the host's C library.
func (b *build) dynamic() bool {
	program, err := elf.NewFile(b.file)
	return err == nil && slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
