package wasm

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
)

// Binary is a compiled program.
type Binary struct {
	// Version changes with the source and with the Go release.
	Version string
	Gzip    []byte
	// Size is the length before compression.
	Size int64
}

func versionOf(content []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(content)) }

func compress(version string, program []byte) (Binary, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(program)
	err = errors.Join(err, writer.Close())
	return Binary{Version: version, Gzip: packed.Bytes(), Size: int64(len(program))}, err
}

// unpack reads the whole program to find its size, and so fails if it is damaged.
func unpack(version string, packed []byte) (Binary, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return Binary{}, err
	}
	size, err := io.Copy(io.Discard, reader)
	return Binary{Version: version, Gzip: packed, Size: size}, err
}
