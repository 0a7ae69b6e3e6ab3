package server

import (
	"net/http"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
)

// status tells what the server holds. It frees the garbage first, so that two answers can be compared.
func (s *Server) status(w http.ResponseWriter, _ *http.Request) error {
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	respond(w, http.StatusOK, struct {
		Version    string    `json:"version"`
		Started    time.Time `json:"started"`
		Viewers    int       `json:"viewers"`
		Goroutines int       `json:"goroutines"`
		HeapBytes  uint64    `json:"heapBytes"`
	}{machine.Version(), s.started, s.tails.viewers(), runtime.NumGoroutine(), memory.HeapAlloc})
	return nil
}
