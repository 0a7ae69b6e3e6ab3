//go:build !linux

package mem

// OnHeap reports whether buffers count towards the Go heap on this platform.
const OnHeap = true

const cacheLine = 64

func reserve(size int) (block, aligned []byte, err error) {
	block = make([]byte, size+cacheLine)
	return block, block[padding(block, cacheLine):], nil
}

// The collector frees a block once its arena has dropped it.
func release([]byte) {}

// Discard does nothing here: the heap cannot take back part of a buffer.
func Discard[T Plain]([]T) {}

// ShedCode does nothing on this platform.
func ShedCode() {}
