package accept

import (
	"regexp"
	"strings"
)

// unit is a multiple of a base unit. The zero unit is unknown.
type unit struct {
	base   string
	factor float64
}

var prefixes = map[string]float64{
	"n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15,
	"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40,
}

// Case matters in the other units, where b may be a bit and m a thousandth.
var (
	countedRate = regexp.MustCompile(`^([KMGTP]?)(FLOP|UP)(?:S|/S|S/S)$`)
	otherUnit   = regexp.MustCompile(`^(?:([numµμ]?)(s)(?:ec)?|([kKMGT]?|[KMGT]i)(B|B/s|Hz|W))$`)
)

func parseUnit(text string) unit {
	if parts := countedRate.FindStringSubmatch(strings.ToUpper(text)); parts != nil {
		return unit{parts[2], prefixes[parts[1]]}
	}
	if parts := otherUnit.FindStringSubmatch(text); parts != nil {
		return unit{parts[2] + parts[4], prefixes[parts[1]+parts[3]]}
	}
	return unit{}
}
