package bench

import "github.com/flopdeck/flopdeck/shared"

// Figures declares the figures of one group.
type Figures struct {
	Group string
	List  []shared.Figure
}

// Add declares a figure that a step will set, or that has a value already.
func (f *Figures) Add(key, label, unit, about string, options ...func(*shared.Figure)) {
	figure := shared.Figure{Key: key, Label: label, Unit: unit, About: about, Group: f.Group}
	for _, option := range options {
		option(&figure)
	}
	f.List = append(f.List, figure)
}

// Higher marks a score that should be high.
func Higher(f *shared.Figure) { f.Better = shared.Higher }

// Lower marks a score that should be low.
func Lower(f *shared.Figure) { f.Better = shared.Lower }

// Headline marks a score that a page opens with.
func Headline(f *shared.Figure) { f.Headline = true }

// Detail marks a figure that a page shows only on request.
func Detail(f *shared.Figure) { f.Detail = true }

// Is gives a figure its value beforehand.
func Is(value shared.Value) func(*shared.Figure) { return func(f *shared.Figure) { f.Value = value } }

// IsInt is [Is] for a whole number.
func IsInt(n int) func(*shared.Figure) { return Is(shared.Int(n)) }
