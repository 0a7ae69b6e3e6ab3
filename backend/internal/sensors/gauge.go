package sensors

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// gauge is a file that holds one number. It stays open, as sysfs makes its content anew for each read from the start.
type gauge struct {
	file   io.ReaderAt
	base   int
	buffer [32]byte
}

func (g *gauge) read() (value int64, ok bool) {
	n, err := g.file.ReadAt(g.buffer[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, false
	}
	value, err = strconv.ParseInt(string(bytes.TrimSpace(g.buffer[:n])), g.base, 64)
	return value, err == nil
}

// tree is a sysfs, and the files that are open in it.
type tree struct {
	fs.FS
	files []fs.File
}

var errNoNumber = errors.New("it holds no number")

// gauge opens a file, if that gives a number in the base.
func (t *tree) gauge(name string, base int) (*gauge, error) {
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	if at, can := file.(io.ReaderAt); can {
		g := &gauge{file: at, base: base}
		if _, ok := g.read(); ok {
			t.files = append(t.files, file)
			return g, nil
		}
	}
	_ = file.Close()
	return nil, errNoNumber
}

// gauges opens those of some decimal files that can be read.
func (t *tree) gauges(names ...string) (all []*gauge) {
	for _, name := range names {
		if g, err := t.gauge(name, 10); err == nil {
			all = append(all, g)
		}
	}
	return all
}

// text returns the content of a file, or "".
func (t *tree) text(name string) string {
	content, _ := fs.ReadFile(t.FS, name)
	return strings.TrimSpace(string(content))
}

// number returns the content of a decimal file, or 0.
func (t *tree) number(name string) int64 {
	n, _ := strconv.ParseInt(t.text(name), 10, 64)
	return n
}

func (t *tree) glob(pattern string) []string {
	names, _ := fs.Glob(t.FS, pattern) // fails only on a malformed pattern
	return names
}

// chips returns the folders of the hwmon devices by their names. Older drivers keep their files in the device's own folder.
func (t *tree) chips() map[string][]string {
	chips := map[string][]string{}
	for _, folder := range t.glob("class/hwmon/hwmon*") {
		name := t.text(folder + "/name")
		if name == "" {
			folder += "/device"
			name = t.text(folder + "/name")
		}
		chips[name] = append(chips[name], folder)
	}
	return chips
}

// labelled returns the input files of a chip's channels of one kind whose labels start with a prefix.
func (t *tree) labelled(folder, kind, prefix string) (inputs []string) {
	for _, label := range t.glob(folder + "/" + kind + "*_label") {
		if strings.HasPrefix(t.text(label), prefix) {
			inputs = append(inputs, strings.TrimSuffix(label, "label")+"input")
		}
	}
	return inputs
}
