// Package textfile reads the small files that people write by hand, as any editor saves them.
package textfile

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flopdeck/flopdeck/shared"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Line is one that is neither blank nor only a comment.
type Line struct {
	// Number is its place in the file, from 1.
	Number int
	// Text lacks the comment, and the spaces at its ends.
	Text string
}

// Lines reads a file of up to so many bytes, in UTF-8 or in what its byte-order mark names. A # starts a comment.
func Lines(file io.Reader, most int) (lines []Line, err error) {
	content, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if err != nil {
		return nil, err
	}
	if len(content) > most {
		return nil, fmt.Errorf("the file is larger than %s, which no file of this kind is", shared.Bytes(most))
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(content))
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(lineEnds.Replace(text)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, Line{number, line})
		}
	}
	return lines, nil
}
