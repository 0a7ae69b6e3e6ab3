package store

import (
	"bytes"
	"compress/gzip"
	"io"
)

// pack compresses what is in memory, which cannot fail.
func pack(content io.Reader) []byte {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.Copy(packer, content)
	_ = packer.Close()
	return packed.Bytes()
}
