// Package tcp carries frames over non-blocking TCP sockets that the calling goroutine polls.
// A frame is its header, the length of its payload as four bytes, and the payload.
package tcp
