package shared

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Link is a network to emulate. The zero Link slows nothing.
type Link struct {
	Latency time.Duration
	// Bandwidth is the bytes per second of a rank's port in each direction, or 0 for no limit.
	Bandwidth float64
}

// NoLink is how a user says that a run has none.
const NoLink = "none"

const (
	longestLatency                = time.Second
	leastBandwidth, mostBandwidth = 1e3, 1e12
	longestLinkText               = 100
)

// ParseLink reads a text such as latency=50us,bandwidth=1Gbit/s. Either part may be left out.
func ParseLink(text string) (link Link, err error) {
	if len(text) > longestLinkText {
		return link, fmt.Errorf("--link is longer than %d bytes", longestLinkText)
	}
	if text = strings.Join(strings.Fields(text), ""); text == "" || text == NoLink {
		return link, nil
	}
	var seen []string
	for part := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(part, "=")
		switch name = strings.ToLower(name); {
		case slices.Contains(seen, name):
			err = fmt.Errorf("the %s is given twice", name)
		case name == "latency":
			link.Latency, err = parseLatency(value)
		case name == "bandwidth":
			link.Bandwidth, err = parseBandwidth(value)
		default:
			err = fmt.Errorf("%q is neither latency= nor bandwidth=; write it like latency=50us,bandwidth=1Gbit/s", part)
		}
		if err != nil {
			return Link{}, fmt.Errorf("--link: %w", err)
		}
		seen = append(seen, name)
	}
	return link, nil
}

func parseLatency(text string) (time.Duration, error) {
	latency, err := time.ParseDuration(text)
	if err != nil || latency < 0 || latency > longestLatency {
		return 0, fmt.Errorf("the latency must be from 0 to 1s with its unit, such as 50us or 1.5ms, not %q", text)
	}
	return latency, nil
}

func parseBandwidth(text string) (float64, error) {
	number := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '/' })
	amount, err := strconv.ParseFloat(number, 64)
	unit, unitErr := bytesPerSecond(text[len(number):])
	if errors.Is(unitErr, errBitsOrBytes) {
		return 0, fmt.Errorf("%q %w", text, unitErr)
	}
	if rate := amount * unit; err == nil && unitErr == nil && rate >= leastBandwidth && rate <= mostBandwidth {
		return rate, nil
	}
	return 0, fmt.Errorf("the bandwidth must be from 1kB/s to 1TB/s with its unit, such as 100MB/s or 1Gbit/s, not %q", text)
}

var errBitsOrBytes = errors.New("could be bits or bytes; write it like 100Mbit/s or 100MB/s")

// bytesPerSecond returns the size of a unit such as MB/s, MiB/s, Gbit/s, Gb/s or Mbps.
func bytesPerSecond(unit string) (float64, error) {
	if unit == "mb/s" || unit == "gb/s" || unit == "tb/s" {
		return 0, errBitsOrBytes
	}
	unit, size := strings.TrimSuffix(strings.TrimSuffix(unit, "/s"), "ps"), 1.0
	if unit != "" {
		power, base := 1+strings.IndexRune("kmgt", unicode.ToLower(rune(unit[0]))), 1000.0
		if power > 0 {
			if unit = unit[1:]; strings.HasPrefix(unit, "i") {
				unit, base = unit[1:], 1024
			}
		}
		for range power {
			size *= base
		}
	}
	switch lower := strings.TrimSuffix(strings.ToLower(unit), "s"); {
	case unit == "B" || lower == "byte":
		return size, nil
	case unit == "b" || lower == "bit":
		return size / 8, nil
	}
	return 0, errors.ErrUnsupported
}

// IsZero reports whether the link slows nothing.
func (l Link) IsZero() bool { return l == Link{} }

// String returns the link as [ParseLink] reads it, in ASCII.
func (l Link) String() string {
	var parts []string
	if l.Latency > 0 {
		parts = append(parts, "latency="+strings.Replace(l.Latency.String(), "µ", "u", 1))
	}
	if l.Bandwidth > 0 {
		parts = append(parts, "bandwidth="+strconv.FormatFloat(l.Bandwidth/1e6, 'g', 9, 64)+"MB/s")
	}
	return strings.Join(parts, ",")
}

// EmulatedLink returns the link of a spec that has been checked.
func (s Spec) EmulatedLink() Link {
	link, _ := ParseLink(s.Link)
	return link
}

// Emulated is the label of the caveat that every score under a link carries.
const Emulated = "emulated link"

// Caveat returns that of the scores which were measured under the link.
func (l Link) Caveat() Caveat {
	return Caveat{Label: Emulated, About: "--link " + l.String() + " slowed the messages on purpose, so the figures are not those of this hardware."}
}
