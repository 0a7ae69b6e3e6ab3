package wasm

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	cachePrefix = "dashboard-"
	// keepOthers lets two versions of flopdeck share the cache without evicting each other at every start.
	keepOthers = 7 * 24 * time.Hour
)

func cachePath(version string) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "flopdeck", cachePrefix+version+".wasm.gz"), err
}

func compress(version string, program []byte) (Binary, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(program)
	err = errors.Join(err, writer.Close())
	return Binary{Version: version, Gzip: packed.Bytes(), Size: int64(len(program))}, err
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
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return Binary{}, err
	}
	size, err := io.Copy(io.Discard, reader)
	return Binary{Version: version, Gzip: packed, Size: size}, err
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
