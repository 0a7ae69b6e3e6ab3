package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const noticesHead = `flopdeck's binaries and the wasm programs in them hold the following software of other people.
Not every platform's binary holds all of it.
`

// dependency is a module that is linked in, or Go itself.
type dependency struct {
	name, root string
	// folders holds those of its linked packages and all above them, as any may have a licence of its own.
	folders map[string]bool
}

func printNotices(ctx context.Context) error {
	linked, err := dependencies(ctx)
	if err != nil {
		return err
	}
	var list, texts strings.Builder
	for _, d := range linked {
		licences, text, err := d.notice()
		if err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
		fmt.Fprintf(&list, "  %-72s %s\n", d.name, strings.Join(licences, ", "))
		texts.WriteString(text)
	}
	_, err = fmt.Print(noticesHead, "\n", list.String(), texts.String())
	return err
}

// dependencies asks the go command what each of the release's programs links.
func dependencies(ctx context.Context) ([]dependency, error) {
	targets, err := releaseTargets()
	if err != nil {
		return nil, err
	}
	programs := map[string][]string{"js_wasm": {"./frontend/dashboard", "./ranks/internal/student/worker"}}
	for _, target := range targets {
		programs[target] = []string{"."}
	}
	const format = "{{if .Standard}}Go\t{{.Root}}\t{{.Dir}}{{else if not .Module.Main}}{{.Module}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	found := map[string]dependency{}
	for target, packages := range programs {
		system, architecture, _ := strings.Cut(target, "_")
		env := []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0"}
		listed, err := goCommand(ctx, env, append([]string{"list", "-deps", "-f", format}, packages...)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.SplitSeq(listed, "\n") {
			fields := strings.Split(line, "\t")
			name, root := fields[0], fields[1]
			if _, known := found[name]; !known {
				found[name] = dependency{name, root, map[string]bool{}}
			}
			for folder := fields[2]; strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
				found[name].folders[folder] = true
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b dependency) int { return strings.Compare(a.name, b.name) }), nil
}

func releaseTargets() ([]string, error) {
	text, err := os.ReadFile(".goreleaser.yaml")
	if err != nil {
		return nil, err
	}
	var config struct{ Builds [1]struct{ Targets []string } }
	err = yaml.Unmarshal(text, &config)
	return config.Builds[0].Targets, err
}

var legalName = regexp.MustCompile(`(?i)licen[cs]e|^(copying|notice|patents)`)

// notLinked matches the legal files that are about code outside the binaries. Go's is for GOEXPERIMENT=boringcrypto.
// SQLite's lists its whole module graph, of which what is linked has its own notice here.
var notLinked = regexp.MustCompile(`/crypto/internal/boring/LICENSE$|/modernc\.org/sqlite@[^/]+/LICENSE-3RD-PARTY\.md$`)

// legalFiles includes the contents of a folder such as THIRD_PARTY_LICENSES.
func (d dependency) legalFiles() (paths []string, err error) {
	for _, folder := range slices.Sorted(maps.Keys(d.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			switch path := filepath.Join(folder, entry.Name()); {
			case !legalName.MatchString(entry.Name()) || filepath.Ext(path) == ".go" || notLinked.MatchString(filepath.ToSlash(path)):
			case entry.IsDir():
				inside, _ := filepath.Glob(filepath.Join(path, "*"))
				paths = append(paths, inside...)
			default:
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// notice returns the names of the dependency's licences, and its legal files under headings.
func (d dependency) notice() (licences []string, text string, err error) {
	paths, err := d.legalFiles()
	if err != nil {
		return nil, "", err
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, "", err
		}
		name, rule := filepath.ToSlash(strings.TrimPrefix(path, d.root)[1:]), strings.Repeat("=", 100)
		text += fmt.Sprintf("\n%s\n%s: %s\n%[1]s\n\n%[4]s\n", rule, d.name, name, strings.TrimRight(string(content), "\r\n"))
	}
	licences, err = recognise(text)
	return licences, text, err
}
