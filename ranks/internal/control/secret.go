package control

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Secret admits a process to one run. Everything else that the run's processes share is derived from it.
type Secret string

const signatureSize = 16

func (s Secret) sign(purpose string, content []byte) []byte {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(purpose))
	mac.Write(content)
	return mac.Sum(nil)[:signatureSize]
}

func (s Secret) derive(purpose string) string { return hex.EncodeToString(s.sign(purpose, nil)) }

// Credentials returns the NATS user and password of the run.
func (s Secret) Credentials() (user, password string) {
	return "run-" + s.derive("user")[:8], s.derive("password")
}

// Subjects returns the pattern of all NATS subjects that the run uses.
func (s Secret) Subjects() string { return s.subject(">") }

func (s Secret) subject(name string) string {
	return "flopdeck." + s.derive("subjects")[:8] + "." + name
}
