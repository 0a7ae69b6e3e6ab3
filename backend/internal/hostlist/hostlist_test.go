package hostlist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func show(hosts []Host, err error) string {
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, h := range hosts {
		words = append(words, strings.TrimPrefix(fmt.Sprintf("%s@%s/%d", h.User, h.Name, h.Slots), "@"))
	}
	return strings.Join(words, " ")
}

func TestListsAreParsed(t *testing.T) {
	for list, want := range map[string]string{
		"a, b,":                      "a/0 b/0",
		"a,b:4,a,a:2":                "a/4 b/4",
		"pi@node[08-10,20]:8":        "pi@node08/8 pi@node09/8 pi@node10/8 pi@node20/8",
		"rack[1-2]n[9-10].lan":       "rack1n9.lan/0 rack1n10.lan/0 rack2n9.lan/0 rack2n10.lan/0",
		"10.0.0.[1-2]:3":             "10.0.0.1/3 10.0.0.2/3",
		"fd00::1,[fd00::2]:4,[::1]":  "fd00::1/0 fd00::2/4 ::1/0",
		"me@corp.example@fe80::1%e0": "me@corp.example@fe80::1%e0/0",
	} {
		if got := show(Parse(list)); got != want {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}

func TestBadListsAreRefused(t *testing.T) {
	for want, lists := range map[string][]string{
		"no host":         {"", " ,"},
		"not a host name": {"-oProxyCommand=x", "a;b", "$(a)", "`a`", "a/b", ":4", "me@", "a%h"},
		"not a user name": {"-l@a", "@a", "a$b@c"},
		"slots":           {"a:0", "a:-1", "a:", "a:x", "a:65537", "a:65536,a", "fe80::1%$x"},
		"do not match":    {"a[1-2", "a1]", "a[1-2,b"},
		"not a number":    {"a[]", "a[x]", "a[1-]", "a[[1]]", "a[1-99999999999999999999]"},
		"backwards":       {"a[2-1]"},
		"more than 4096":  {"a[0-4096]", "a[0-9223372036854775807]", "a[1-99]b[1-99]", "a[1-4096],b"},
		"too long":        {strings.Repeat("a", 254)},
		"two users":       {"me@a,you@a"},
	} {
		for _, list := range lists {
			if _, err := Parse(list); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", list, err, want)
			}
		}
	}
}

func TestHostFilesAreRead(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a:2\r\nb\r\n")
	for file, want := range map[string]string{
		"# ours\n\na slots=4 max_slots=8 # new\nb\tslots = 2\nc max-slots=3": "a/4 b/2 c/3",
		"a:4 ifhn=10.0.0.1\nb:2 user=me binding=rr\n":                        "a/4 me@b/2",
		"a\na\nb\nb\nb\n":               "a/2 b/3",
		"n[1-2] slots=2\nfd00::1 cpu=3": "n1/2 n2/2 fd00::1/3",
		"\ufeffa\rb\r":                  "a/0 b/0",
		utf16:                           "a/2 b/0",
		"# none\n":                      "no host is named",
		"a\r\n\r\nb slot=4":             `line 3: "slot=4" is not a setting of a host, such as slots=4`,
		"a 4":                           "line 1: 4 is not a host; write a number of slots as HOST:4 or HOST slots=4",
		"a:2 slots=2":                   `line 1: the slots of "a:2" are given twice`,
		"a slots=9 max_slots=8":         "line 1: slots=9 is more than max_slots=8",
		"slots=4":                       `line 1: "slots=4" must follow a host`,
		"10.0.0.1 a":                    "line 1: write one host on each line, or put commas between them",
		"a, b":                          "a/0 b/0",
	} {
		if got := show(Read(strings.NewReader(file))); got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
	if _, err := Read(strings.NewReader(strings.Repeat("#", mostBytes+1))); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("a huge file gave %v", err)
	}
}

func TestCompressUndoesExpand(t *testing.T) {
	for _, list := range []string{"", "a", "node7", "login,node[01-16,20]", "n[9-11]", "n[1-3]-ib0", "r1n[1-2],r2n[1-2]", "10.0.0.[1-6]", "fd00::1,fd00::2"} {
		if names, err := Expand(list); err != nil || Compress(names) != list {
			t.Errorf("%s came back as %s, %v", list, Compress(names), err)
		}
	}
}

func TestExpandUndoesCompress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(rapid.StringMatching(`(n|r[12]n)0?[019]?[0-9]?(-ib0)?`)).Draw(t, "names")
		if rapid.Bool().Draw(t, "sorted") {
			slices.Sort(names)
		}
		if back, err := Expand(Compress(names)); err != nil || !slices.Equal(back, names) {
			t.Fatalf("%s came back as %q, %v", Compress(names), back, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a slots=4 max_slots=8\nb:2 ifhn=c", "me@r[1-2]n[08-10,3]:2 # x", "[fe80::1%e0]:4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		hosts, _ := Read(strings.NewReader(file))
		var names []string
		for _, h := range hosts {
			if h.Name == "" || h.Name[0] == '-' || strings.HasPrefix(h.User, "-") || strings.ContainsAny(h.User+h.Name, " \n\"'`$;&|<>(){}[]*?\\/") {
				t.Fatalf("%+v was accepted", h)
			}
			names = append(names, h.Name)
		}
		if back, err := Expand(Compress(names)); err != nil || !slices.Equal(back, names) {
			t.Fatalf("%q came back as %q, %v", names, back, err)
		}
	})
}
