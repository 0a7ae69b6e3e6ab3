// Package hostlist reads and writes lists of hosts in the forms of MPI, PBS, Slurm and pdsh.
package hostlist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/textfile"
)

const (
	mostSlots = 65536
	// mostMentions allows for PBS, which names a host once for each slot.
	mostMentions = 256 * mostHosts
	mostBytes    = 16 << 20
)

// Host is one entry of a list. No name or user can be taken for an option or for the syntax of a shell.
type Host struct {
	User, Name string
	// Slots is 0 if the list does not say.
	Slots int
}

// Parse reads a list such as a:4,pi@node[01-16].
func Parse(text string) ([]Host, error) {
	var l list
	for _, word := range split(text) {
		if err := l.add(word, 0); err != nil {
			return nil, err
		}
	}
	return l.result()
}

// Read reads a host file of Open MPI, MPICH, Intel MPI or PBS.
func Read(r io.Reader) ([]Host, error) {
	lines, err := textfile.Lines(r, mostBytes)
	if err != nil {
		return nil, err
	}
	var l list
	for _, line := range lines {
		if err := l.addLine(line.Text); err != nil {
			return nil, fmt.Errorf("line %d: %w", line.Number, err)
		}
	}
	return l.result()
}

// list collects hosts in the order of their first mention.
type list struct {
	hosts    []Host
	places   map[string]int
	mentions int
}

func (l *list) result() ([]Host, error) {
	if l.hosts == nil {
		return nil, errors.New("no host is named")
	}
	return l.hosts, nil
}

var spacedEquals = regexp.MustCompile(`\s*=\s*`)

func (l *list) addLine(line string) (err error) {
	if strings.Contains(line, "=") {
		line = spacedEquals.ReplaceAllString(line, "=")
	}
	var (
		patterns       []string
		user           string
		slots, ceiling int
	)
	for _, word := range split(line) {
		switch key, value, isSetting := strings.Cut(word, "="); {
		case !isSetting && strings.Trim(word, "0123456789") == "":
			err = fmt.Errorf("%.20s is not a host; write a number of slots as HOST:4 or HOST slots=4", word)
		case !isSetting:
			patterns = append(patterns, word)
		case patterns == nil:
			err = fmt.Errorf("%.60q must follow a host", word)
		case key == "slots" || key == "cpu" || key == "count":
			slots, err = parseSlots(value)
		case key == "max_slots" || key == "max-slots":
			ceiling, err = parseSlots(value)
		case key == "user" || key == "username":
			user = value + "@"
		case key != "ifhn" && key != "binding": // --iface and --cpus do their work
			err = fmt.Errorf("%.60q is not a setting of a host, such as slots=4", word)
		}
		if err != nil {
			return err
		}
	}
	if len(patterns) > 1 && !strings.Contains(line, ",") { // such as a line of /etc/hosts, which names one host twice
		return errors.New("write one host on each line, or put commas between them")
	}
	if ceiling > 0 && slots > ceiling {
		return fmt.Errorf("slots=%d is more than max_slots=%d", slots, ceiling)
	}
	for _, pattern := range patterns {
		if err := l.add(user+pattern, cmp.Or(slots, ceiling)); err != nil {
			return err
		}
	}
	return nil
}

func parseSlots(text string) (int, error) {
	slots, err := strconv.Atoi(text)
	if err != nil || slots < 1 || slots > mostSlots {
		return 0, fmt.Errorf("the number of slots must be from 1 to %d, not %.20q", mostSlots, text)
	}
	return slots, nil
}

var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// add takes a word of the form [USER@]PATTERN[:SLOTS].
func (l *list) add(word string, slots int) (err error) {
	var user string
	if at := strings.LastIndex(word, "@"); at >= 0 {
		// The users of a directory service have an @ in their names.
		if user, word = word[:at], word[at+1:]; !plainName.MatchString(strings.Replace(user, "@", ".", 1)) {
			return fmt.Errorf("%.60q is not a user name", user)
		}
	}
	if colon := strings.LastIndex(word, ":"); colon >= 0 && ipv6(word) == "" {
		if slots != 0 {
			return fmt.Errorf("the slots of %.60q are given twice", word)
		}
		if slots, err = parseSlots(word[colon+1:]); err != nil {
			return fmt.Errorf("%.60q: %w", word, err)
		}
		word = word[:colon]
	}
	if address := ipv6(word); address != "" {
		return l.mention(Host{user, address, slots})
	}
	names, err := expand(word)
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, known := l.places[name]; !known && !plainName.MatchString(name) {
			return fmt.Errorf("%.60q is not a host name or an address", name)
		}
		if err := l.mention(Host{user, name, slots}); err != nil {
			return err
		}
	}
	return nil
}

// ipv6 returns the address that a word is, with or without brackets, or else nothing.
func ipv6(word string) string {
	if !strings.Contains(word, ":") || len(word) > longestName {
		return ""
	}
	if strings.HasPrefix(word, "[") && strings.HasSuffix(word, "]") {
		word = word[1 : len(word)-1]
	}
	address, err := netip.ParseAddr(word)
	if err != nil || !address.Is6() || address.Zone() != "" && !plainName.MatchString(address.Zone()) {
		return ""
	}
	return word
}

// mention adds a host, or slots to a known one. Among several mentions, one without a number stands for one slot.
func (l *list) mention(h Host) error {
	if l.mentions++; l.mentions > mostMentions {
		return fmt.Errorf("hosts are named more than %d times", mostMentions)
	}
	place, known := l.places[h.Name]
	if !known {
		if len(l.hosts) == mostHosts {
			return errTooMany
		}
		if l.places == nil {
			l.places = map[string]int{}
		}
		l.places[h.Name], l.hosts = len(l.hosts), append(l.hosts, h)
		return nil
	}
	first := &l.hosts[place]
	if first.User != "" && h.User != "" && first.User != h.User {
		return fmt.Errorf("host %s has two users, %s and %s", h.Name, first.User, h.User)
	}
	if first.User, first.Slots = cmp.Or(first.User, h.User), max(first.Slots, 1)+max(h.Slots, 1); first.Slots > mostSlots {
		return fmt.Errorf("host %s has more than %d slots", h.Name, mostSlots)
	}
	return nil
}
