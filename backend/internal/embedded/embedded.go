// Package embedded reads what the root package embeds: flopdeck's source, or in a release what was made from it.
package embedded

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

const (
	// Prebuilt is the folder of a release's wasm programs. Other builds lack it.
	Prebuilt = ".release/embedded"
	// HashFile holds a release's [SourceHash].
	HashFile = Prebuilt + "/source.sha256"
)

// File is a file of the source.
type File struct {
	Path    string
	Content []byte
}

// Source returns go.mod, go.sum and what the patterns match, folders with their contents, leaving out the tests.
// The order is fixed, and a working tree gives the same files as its embedded copy.
func Source(tree fs.FS, patterns ...string) (files []File, err error) {
	collect := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (leftOut(entry.Name()) || isModule(tree, name)):
			return fs.SkipDir
		case !entry.Type().IsRegular() || leftOut(entry.Name()):
			return nil
		}
		content, err := fs.ReadFile(tree, name)
		files = append(files, File{name, content})
		return err
	}
	for _, pattern := range append([]string{"go.mod", "go.sum"}, patterns...) {
		matches, err := fs.Glob(tree, pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if err := fs.WalkDir(tree, match, collect); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func leftOut(name string) bool {
	return name == "testdata" || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_'
}

func isModule(tree fs.FS, folder string) bool {
	_, err := fs.Stat(tree, path.Join(folder, "go.mod"))
	return err == nil
}

// Hash returns the SHA-256 of the files' paths and contents, in hexadecimal.
func Hash(files []File) string {
	hash := sha256.New()
	for _, f := range files {
		hash.Write(fmt.Appendf(nil, "\n%s %d\n", f.Path, len(f.Content)))
		hash.Write(f.Content)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// SourceHash returns the [Hash] of all that flopdeck is built from on any platform. Dependencies count by go.mod and go.sum.
func SourceHash(tree fs.FS) (string, error) {
	if hash, err := fs.ReadFile(tree, HashFile); err == nil {
		return string(hash), nil
	}
	files, err := Source(tree, "*.go", "backend/*.go", "backend/internal", "frontend", "ranks", "shared", "web") // as in embed.go
	return Hash(files), err
}
