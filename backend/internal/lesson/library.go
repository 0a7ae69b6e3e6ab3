package lesson

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/shared"
)

// mostFiles bounds a lecturer's folder, which is read for every request.
const mostFiles = 200

// The number before a built-in lesson's name gives its place.
//
//go:embed builtin/*.md
var builtin embed.FS

// refusal is an error in what a link asks for.
type refusal string

func (r refusal) Error() string { return string(r) }

func (refusal) Is(target error) bool { return target == fs.ErrInvalid }

// missing says that a lesson or a run of a link is not here.
type missing string

func (m missing) Error() string { return string(m) }

func (missing) Is(target error) bool { return target == fs.ErrNotExist }

// Library holds the built-in lessons and those of a lecturer's folder, as that is at each call.
// The zero Library has the built-in ones alone.
type Library struct {
	folder fs.FS

	mu sync.Mutex
	// files holds what was last read, so that only an edited file is parsed again.
	files []*file
}

// file is a lesson, or the reason why it is none.
type file struct {
	name    string
	own     bool
	content []byte
	lesson  *Lesson
	err     error
}

// Open returns the library with the lessons of a folder, or without any if that is "".
func Open(folder string) (*Library, error) {
	if folder == "" {
		return &Library{}, nil
	}
	_, err := os.ReadDir(folder)
	return &Library{folder: os.DirFS(folder)}, err
}

// List returns the lessons in their order: the built-in ones, then the lecturer's by file name.
func (l *Library) List() (list shared.Lessons) {
	files, err := l.read()
	for _, f := range files {
		if f.err != nil {
			list.Faults = append(list.Faults, f.err.Error())
		} else {
			list.Lessons = append(list.Lessons, f.lesson.LessonHead)
		}
	}
	if err != nil {
		list.Faults = append(list.Faults, err.Error())
	}
	return list
}

// Find returns a lesson. The error matches [fs.ErrNotExist] if there is none, and [fs.ErrInvalid] if its file is faulty.
func (l *Library) Find(name string) (*Lesson, error) {
	found, _, err := l.find(name)
	return found, err
}

func (l *Library) find(name string) (found *Lesson, next shared.LessonHead, err error) {
	files, _ := l.read() // a folder that cannot be read has no such lesson, and the list says why
	i := slices.IndexFunc(files, func(f *file) bool { return f.name == name })
	if i < 0 {
		return nil, next, missing(fmt.Sprintf("there is no lesson %q", name))
	}
	for _, f := range slices.Backward(files[i+1:]) {
		if f.err == nil {
			next = f.lesson.LessonHead
		}
	}
	return files[i].lesson, next, files[i].err
}

// Page returns what the query of a [shared.LessonLink] shows of a lesson. Its errors match those of [Library.Find].
func (l *Library) Page(name string, query url.Values, result func(id string) (*shared.Result, error)) (*shared.Lesson, error) {
	const longestGuess = 30
	found, next, err := l.find(name)
	if err != nil {
		return nil, err
	}
	ids := strings.FieldsFunc(query.Get("runs"), func(r rune) bool { return r == ',' })
	if len(ids) > mostRuns || len(query.Get("guess")) > longestGuess {
		return nil, refusal(fmt.Sprintf("a lesson's link has at most %d runs, and a guess of %d characters", mostRuns, longestGuess))
	}
	results := make([]*shared.Result, len(ids))
	for i, id := range ids {
		if results[i], err = result(id); errors.Is(err, fs.ErrNotExist) {
			return nil, missing("a run of this lesson is not here; its owner has deleted it, or the link is wrong")
		} else if err != nil {
			return nil, err
		}
	}
	page, err := found.Page(results, query.Get("guess"))
	if err == nil {
		page.Next = next
	}
	return page, err
}

// read returns every file. One of the lecturer's takes the place of a built-in lesson with its name.
func (l *Library) read() (files []*file, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	paths, _ := fs.Glob(builtin, "builtin/*.md") // fails only for a bad pattern
	for _, p := range paths {
		_, name, _ := strings.Cut(strings.TrimSuffix(p, ".md"), "-")
		files = append(files, l.load(builtin, p, name, false))
	}
	paths, err = l.ownPaths()
	for _, p := range paths {
		f := l.load(l.folder, p, strings.TrimSuffix(p, path.Ext(p)), true)
		if i := slices.IndexFunc(files, func(other *file) bool { return other.name == f.name }); i >= 0 {
			files[i] = f
		} else {
			files = append(files, f)
		}
	}
	l.files = files
	return files, err
}

// ownPaths passes over hidden files, as editors and macOS leave them about, and over a README.
func (l *Library) ownPaths() (paths []string, err error) {
	if l.folder == nil {
		return nil, nil
	}
	entries, err := fs.ReadDir(l.folder, ".")
	if err != nil {
		return nil, fmt.Errorf("the folder of --lessons cannot be read: %w", withoutPath(err))
	}
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); path.Ext(name) == ".md" && name[0] != '.' && name != "readme.md" {
			paths = append(paths, entry.Name())
		}
	}
	if len(paths) > mostFiles {
		return paths[:mostFiles], fmt.Errorf("the folder has %d lessons, and only the first %d are read", len(paths), mostFiles)
	}
	return paths, nil
}

func (l *Library) load(folder fs.FS, path, name string, own bool) *file {
	f := &file{name: name, own: own}
	content, err := readFile(folder, path)
	if err == nil {
		same := func(old *file) bool {
			return old.name == name && old.own == own && old.content != nil && bytes.Equal(old.content, content)
		}
		if i := slices.IndexFunc(l.files, same); i >= 0 {
			return l.files[i]
		}
		f.content = content
		f.lesson, err = Parse(name, content)
	}
	if err != nil {
		f.lesson, f.err = nil, refusal(path+": "+err.Error())
		return f
	}
	f.lesson.Own = own
	return f
}

// readFile reads just enough of a large file for it to be refused, and opens no pipe, which would block.
func readFile(folder fs.FS, path string) ([]byte, error) {
	if info, err := fs.Stat(folder, path); err != nil {
		return nil, withoutPath(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is no plain file")
	}
	opened, err := folder.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, MaxSize+1))
	return content, withoutPath(err)
}

// withoutPath keeps the server's paths off a page that anybody may read.
func withoutPath(err error) error {
	if failed, is := errors.AsType[*fs.PathError](err); is {
		return failed.Err
	}
	return err
}
