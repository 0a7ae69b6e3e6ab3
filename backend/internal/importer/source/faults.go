package source

import (
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// Faults gathers what is wrong with rows or ranks, so that a fault which many have makes one note.
type Faults struct{ kinds []fault }

type fault struct {
	format, first string
	count         int
}

// Addf records a sentence. Its format tells the kinds of fault apart.
func (f *Faults) Addf(format string, args ...any) {
	if i := slices.IndexFunc(f.kinds, func(known fault) bool { return known.format == format }); i >= 0 {
		f.kinds[i].count++
	} else {
		f.kinds = append(f.kinds, fault{format, fmt.Sprintf(format, args...), 1})
	}
}

// AddAt is [Faults.Addf] for a format that completes "At line 7, ...".
func (f *Faults) AddAt(line int, format string, args ...any) {
	f.Addf("At line %d, "+format+".", append([]any{line}, args...)...)
}

// Note gives the run a note for each kind of fault. The noun is for what had them.
func (f *Faults) Note(r *Run, noun string) {
	for _, kind := range f.kinds {
		r.Notef("%s%s", kind.first, Others(kind.count, noun))
	}
}

// Others completes a note about the first of so many rows.
func Others(count int, noun string) string {
	if count < 2 {
		return ""
	}
	return " The same goes for " + shared.Count(count-1, "other "+noun) + "."
}
