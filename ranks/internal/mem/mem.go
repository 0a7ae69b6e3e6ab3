// Package mem provides large buffers outside the Go heap: aligned, on huge pages where the
// kernel gives them, and returned to the system the moment that they are released.
package mem

import (
	"fmt"
	"os"
	"unsafe"
)

// Plain lists the element types that hold no pointers, and so may live outside the heap.
type Plain interface {
	~bool | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~uint | ~float32 | ~float64 | ~complex64 | ~complex128
}

// Arena owns buffers that are released together. The zero Arena is ready to use.
type Arena struct {
	blocks [][]byte
}

// Make returns n zeroed elements whose pages have been touched, so that using them causes no
// page fault. It panics if the system refuses the memory.
func Make[T Plain](a *Arena, n int) []T {
	s := Untouched[T](a, n)
	b := Bytes(s)
	for i := 0; i < len(b); i += os.Getpagesize() {
		b[i] = 0
	}
	return s
}

// Untouched is like [Make], but leaves the page faults to the first use.
func Untouched[T Plain](a *Arena, n int) []T {
	if n == 0 {
		return nil
	}
	// Buffers that all start on a page would meet in the same cache sets.
	stagger := len(a.blocks) % 8 * 9 * 64
	size := n * SizeOf[T]()
	block, aligned, err := reserve(stagger + size)
	if err != nil {
		panic(fmt.Errorf("cannot allocate %d bytes: %w", size, err))
	}
	a.blocks = append(a.blocks, block)
	return As[T](aligned[stagger : stagger+size])
}

// Release frees every buffer of the arena. They must not be used afterwards.
func (a *Arena) Release() {
	for _, block := range a.blocks {
		release(block)
	}
	a.blocks = nil
}

// SizeOf returns the bytes of one T.
func SizeOf[T Plain]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

// Bytes returns the memory of s.
func Bytes[T Plain](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*SizeOf[T]())
}

// As returns b as a slice of T. b must be aligned for T.
func As[T Plain](b []byte) []T {
	if len(b) < SizeOf[T]() {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/SizeOf[T]())
}

// Address returns where s starts.
func Address[T Plain](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// padding returns the bytes to skip for b to start at a multiple of boundary.
func padding(b []byte, boundary int) int { return int(-Address(b) % uintptr(boundary)) }
