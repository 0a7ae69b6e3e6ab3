package shared

import "time"

// Scope says what a token allows.
type Scope string

// The scopes of the tokens that an owner can issue.
const (
	// UploadScope allows pushing runs to the server, and nothing else.
	UploadScope Scope = "upload"
	// BoardScope allows listing the runs that were pushed.
	BoardScope Scope = "board"
	// JoinScope allows joining the server as an agent, and nothing else.
	JoinScope Scope = "join"
)

// Token is a narrow right that an owner has issued.
type Token struct {
	Name    string    `json:"name"`
	Scope   Scope     `json:"scope"`
	Created time.Time `json:"created"`
	Secret  string    `json:"token"`
	// Link is what the owner hands out.
	Link string `json:"link"`
}

// At returns the token with its link to the server at an address.
func (t Token) At(address string) Token {
	t.Link = address + "/" + string(t.Scope) + "#token=" + t.Secret
	return t
}

// JoinCommand returns what to paste on a machine to make it an agent with this token.
func (t Token) JoinCommand() string {
	return JoinVariable + "=" + shellWord(t.Link) + " flopdeck agent"
}
