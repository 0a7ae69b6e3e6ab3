package wasm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

type sourceFile struct {
	path    string
	content []byte
}

// readSource returns the files that affect the program, in lexical order.
func readSource(source fs.FS, without string) (files []sourceFile, err error) {
	err = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == without {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(source, path)
		files = append(files, sourceFile{path, content})
		return err
	})
	return files, err
}

// hashSource uses this binary's Go version, so that a cached program is found without a toolchain.
func hashSource(files []sourceFile) string {
	hash := sha256.New()
	hash.Write([]byte(runtime.Version()))
	for _, f := range files {
		hash.Write(fmt.Appendf(nil, "\n%s %d\n", f.path, len(f.content)))
		hash.Write(f.content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func writeSource(dir string, files []sourceFile) error {
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.path))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
