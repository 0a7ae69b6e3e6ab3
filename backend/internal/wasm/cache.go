package wasm

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
)

const (
	cachePrefix = "dashboard-"
	// keepOthers lets two versions of flopdeck share the cache without evicting each other at every start.
	keepOthers = 7 * 24 * time.Hour
)

// cacheKey uses this binary's Go version, so that a cached program is found without a toolchain.
func cacheKey(files []embedded.File) string {
	return versionOf([]byte(runtime.Version() + embedded.Hash(files)))
}

func cachePath(version string) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "flopdeck", cachePrefix+version+".wasm.gz"), err
}

// loadCached unpacks the whole file, so that a damaged one is compiled again and never served.
func loadCached(version string) (Binary, error) {
	path, err := cachePath(version)
	if err != nil {
		return Binary{}, err
	}
	packed, err := os.ReadFile(path)
	if err != nil {
		return Binary{}, err
	}
	return unpack(version, packed)
}

func storeCached(binary Binary) error {
	path, err := cachePath(binary.Version)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	removeOld(dir)
	file, err := os.CreateTemp(dir, cachePrefix+"*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(binary.Gzip)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func removeOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), cachePrefix) && time.Since(info.ModTime()) > keepOthers {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
