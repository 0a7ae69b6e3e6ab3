package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/shirou/gopsutil/v4/disk"
)

// ExamineOwner checks what the process that starts a run needs beside its hosts: so many
// descriptors, and the folder of its store. It does not create the store.
func ExamineOwner(descriptors int, store string) []Finding {
	return []Finding{
		patient{root: os.DirFS("/")}.enoughFiles(descriptors + spareFiles).about("open files"),
		examineStore(store, freeSpace).about("store"),
	}
}

func freeSpace(folder string) (uint64, error) {
	usage, err := disk.Usage(folder)
	if err != nil {
		return 0, err
	}
	return usage.Free, nil
}

func examineStore(store string, freeSpace func(string) (uint64, error)) Finding {
	const (
		tooLittle, little = 16 << 20, 256 << 20
		elsewhere         = "name another folder with `--data DIR` or FLOPDECK_DATA."
	)
	folder := store
	for _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder); _, err = os.Stat(folder) {
		folder = filepath.Dir(folder) // where a run would create it
	}
	free, spaceErr := freeSpace(folder)
	switch err := tryWriting(folder, filepath.Join(store, "flopdeck.db")); {
	case spaceErr == nil && free < tooLittle:
		return problem("The disk of the store is full.", "Make room, or "+elsewhere).seeing("%s free in %s", bytesOf(float64(free)), folder)
	case err != nil:
		return problem("The store cannot be written.", "Make it yours with chown and chmod, or "+elsewhere).seeing("%s: %v", store, err)
	case spaceErr != nil:
		return Finding{Level: Unknown, Text: "The free space of its disk cannot be read."}.seeing("%v", spaceErr)
	case free < little:
		return advice("The disk of the store is nearly full.", "Make room, or "+elsewhere).seeing("%s free in %s", bytesOf(float64(free)), folder)
	}
	return fine()
}

// tryWriting leaves nothing behind. SQLite needs both the database and new files beside it.
func tryWriting(folder, database string) error {
	if file, err := os.OpenFile(database, os.O_RDWR, 0); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	trial, err := os.CreateTemp(folder, ".flopdeck-doctor")
	if err != nil {
		return err
	}
	_, err = trial.Write(make([]byte, 4096)) // a quota shows only now
	return errors.Join(err, trial.Close(), os.Remove(trial.Name()))
}
