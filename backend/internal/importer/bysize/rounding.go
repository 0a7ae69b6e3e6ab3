package bysize

import (
	"math"

	"github.com/flopdeck/flopdeck/shared"
)

// Rounding is how far a number with two decimals may lie from what was measured.
const Rounding = 0.005

// Agrees reports whether a printed number can have been rounded from one between low and high.
// Nothing can be said against one that is absent or not finite.
func Agrees(printed shared.Value, low, high float64) bool {
	x := printed.Float()
	slack := Rounding + 1e-6*math.Abs(x) // some versions calculate in single precision
	return !Finite(printed) || !(x < low-slack || x > high+slack)
}

// InOrder reports whether an average lies between its least and its greatest, as far as they are known.
func InOrder(least, average, greatest shared.Value) bool {
	return Agrees(average, least.Float()-Rounding, greatest.Float()+Rounding) && !(least.Float() > greatest.Float())
}
