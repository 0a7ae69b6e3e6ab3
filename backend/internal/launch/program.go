package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Program is what the ranks run in place of flopdeck's own.
//
// No spec, order or encoded invitation can name one. A seat has it from its own command line,
// or from the ssh login that started it, so an agent never does.
type Program struct {
	// Words are its name and its arguments.
	Words []string
	// Folder is where it runs, on the hosts that have that folder.
	Folder string
	// Stdin is nil on a seat that must ask the owner for it.
	Stdin *os.File
	// Stdout and Stderr are used by the owner alone.
	Stdout, Stderr io.Writer
	// Merged means that they are one file, such as a terminal.
	Merged bool
}

// UnstartableError says that a host cannot start the program.
type UnstartableError struct{ error }

// folder returns where the program runs on this host. It is empty for the seat's own folder.
func (p *Program) folder() string {
	if info, err := os.Stat(p.Folder); err != nil || !info.IsDir() {
		return ""
	}
	return p.Folder
}

// Find returns the program's file on this host, or says why it cannot be run.
func (p *Program) Find() (string, error) {
	name := p.Words[0]
	here := filepath.Join(p.folder(), name)
	path, bare := name, filepath.Base(name) == name
	if !bare && !filepath.IsAbs(name) {
		path, _ = filepath.Abs(here) // on failure it is empty, and so not found
	}
	found, err := exec.LookPath(path)
	if err == nil {
		return found, nil
	}
	switch info, statErr := os.Stat(here); {
	case bare && statErr == nil && !info.IsDir():
		return "", fmt.Errorf("the program %q is not on the PATH; for the file in this folder, write ./%s", name, name)
	case bare:
		return "", fmt.Errorf("the program %q is not on the PATH", name)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the program %q does not exist", name)
	case errors.Is(err, syscall.EISDIR):
		return "", fmt.Errorf("the program %q is a folder; build it first, with go build", name)
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("the program %q is not executable", name)
	}
	return "", fmt.Errorf("the program %q cannot be run: %w", name, errors.Unwrap(err))
}

// programNews is what a seat tells of one of its ranks. One field after Rank is set.
type programNews struct {
	Rank int `json:"rank"`
	PID  int `json:"pid,omitempty"`
	// Unstartable says why it has no process.
	Unstartable string `json:"unstartable,omitempty"`
	// Hungry asks for the next piece of standard input.
	Hungry bool `json:"hungry,omitempty"`
	// Stdout and Stderr are answered by an order that says when they were written.
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`
	// Exit comes at once, and Drained follows the last output.
	Exit    *exit    `json:"exit,omitempty"`
	Drained *drained `json:"drained,omitempty"`
}

type exit struct {
	// Failure is empty for status 0, and for a process that the seat was told to end.
	Failure string `json:"failure,omitempty"`
}

type drained struct {
	// Panic is the line with which Go's runtime ended the process, if it did.
	Panic string `json:"panic,omitempty"`
}

// programOrder is what the owner tells a seat that runs a program. One field is set.
type programOrder struct {
	Written bool `json:"written,omitempty"`
	// Input is empty at the end of standard input.
	Input *[]byte `json:"input,omitempty"`
	// Stop ends the ranks, whose output is still wanted.
	Stop bool `json:"stop,omitempty"`
}

const (
	// pieceSize is the most output or input in one message.
	pieceSize = 64 << 10
	// window is how many pieces of a seat may wait to be written. A slow reader then holds up the program, as a pipe would.
	window = 8
)
