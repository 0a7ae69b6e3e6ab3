package imbargs

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/textfile"
)

// maxFile is far more than any list of names or sizes takes.
const maxFile = 64 << 10

var (
	nameForm = regexp.MustCompile(`^[\w-]+$`)
	sizeForm = regexp.MustCompile(`^(\d{1,12})\s*([kKmM]?)$`)
	suffixes = map[string]int{"": 1, "k": 1 << 10, "m": 1 << 20}
)

// readEntries returns what convert makes of each line that is neither blank nor only a comment.
func readEntries(r io.Reader, convert func(entry string) (string, error)) (entries []string, err error) {
	lines, err := textfile.Lines(r, maxFile)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		entry, err := convert(line.Text)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line.Number, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// readNames reads the file of -input. Which names exist is for the plan to say.
func readNames(r io.Reader) ([]string, error) {
	return readEntries(r, func(entry string) (string, error) {
		if !nameForm.MatchString(entry) {
			return "", fmt.Errorf("%.40q is not the name of one benchmark", entry)
		}
		return entry, nil
	})
}

// readSizes reads the file of -msglen, and returns its sizes in bytes.
func readSizes(r io.Reader) ([]string, error) {
	sizes, err := readEntries(r, func(entry string) (string, error) {
		parts := sizeForm.FindStringSubmatch(entry)
		if parts == nil {
			return "", fmt.Errorf("%.40q is not one size, such as 100, 4K or 2M", entry)
		}
		n, err := strconv.Atoi(parts[1])
		return strconv.Itoa(n * suffixes[strings.ToLower(parts[2])]), err
	})
	if err == nil && sizes == nil {
		err = errors.New("the file has no sizes")
	}
	return sizes, err
}
