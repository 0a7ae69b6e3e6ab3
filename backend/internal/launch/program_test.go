package launch

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNoEncodedInvitationNamesAProgram(t *testing.T) {
	var heard Invitation
	for _, key := range []string{"program", "Program", "-"} {
		if err := json.Unmarshal([]byte(`{"`+key+`": {"Words": ["true"]}}`), &heard); err != nil || heard.Program != nil {
			t.Errorf("%s gives %+v, %v", key, heard.Program, err)
		}
	}
}

func TestLinesAreNeitherTornNorLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var out bytes.Buffer
		joined, written := lines{out: &out}, make([]string, 3)
		write := func(rank int, text string) {
			written[rank] += text
			joined.add(rank, []byte(text))
		}
		for range rapid.IntRange(0, 40).Draw(t, "pieces") {
			rank := rapid.IntRange(0, 2).Draw(t, "rank")
			write(rank, rapid.StringOfN(rapid.RuneFrom([]rune{'a' + rune(rank), '\n'}), 0, 6, -1).Draw(t, "text"))
		}
		for rank := range written {
			write(rank, "\n")
			joined.end(rank)
		}
		for rank, text := range written {
			foreign := func(line string) bool { return !strings.ContainsRune(line, 'a'+rune(rank)) }
			if got, want := slices.DeleteFunc(strings.Fields(out.String()), foreign), strings.Fields(text); !slices.Equal(got, want) {
				t.Fatalf("rank %d wrote %q, and %q came out", rank, want, got)
			}
		}
		if out.Len() != len(strings.Join(written, "")) {
			t.Fatalf("%q became %q", written, &out)
		}
	})
}

func TestAnOpenLineShowsAtOnceAndHoldsUpOnlySoMuch(t *testing.T) {
	var out bytes.Buffer
	joined := lines{out: &out}
	joined.add(0, []byte("n? "))
	if joined.add(1, []byte("busy\n")); out.String() != "n? " {
		t.Errorf("the prompt is %q", &out)
	}
	if joined.add(1, make([]byte, mostHeld)); joined.size != 0 || out.Len() != len("n? busy\n")+mostHeld {
		t.Errorf("%d bytes came out, and %d are held", out.Len(), joined.size)
	}
}
