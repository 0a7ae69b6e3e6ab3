package ssh

import "github.com/flopdeck/flopdeck/backend/internal/launch"

// briefing is what a keeper reads from its login. It may name a program, since whoever logs in can run any.
type briefing struct {
	launch.Invitation
	// These are bytes, because JSON would mend text that is not UTF-8.
	Words  [][]byte `json:"words,omitempty"`
	Folder []byte   `json:"folder,omitempty"`
}

func briefingOf(invitation launch.Invitation) briefing {
	b := briefing{Invitation: invitation}
	if p := invitation.Program; p != nil {
		b.Folder = []byte(p.Folder)
		for _, word := range p.Words {
			b.Words = append(b.Words, []byte(word))
		}
	}
	return b
}

func (b briefing) invitation() launch.Invitation {
	if len(b.Words) > 0 {
		b.Program = &launch.Program{Folder: string(b.Folder)}
		for _, word := range b.Words {
			b.Program.Words = append(b.Program.Words, string(word))
		}
	}
	return b.Invitation
}
