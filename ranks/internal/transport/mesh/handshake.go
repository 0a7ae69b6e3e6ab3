package mesh

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
)

// Each side proves that it knows the secret without sending it:
//
//	callee: nonce
//	caller: rank, nonce, proof
//	callee: proof
const nonceSize = 16

var errStranger = errors.New("the peer does not know the run's secret")

// proof binds an answer to both nonces and to who speaks to whom, so that it cannot be replayed or reflected.
func proof(secret, theirNonce, ownNonce []byte, from, to int) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write(theirNonce)
	mac.Write(ownNonce)
	mac.Write(binary.LittleEndian.AppendUint64(nil, uint64(from)<<32|uint64(to)))
	return mac.Sum(nil)
}

func newNonce() []byte {
	nonce := make([]byte, nonceSize)
	rand.Read(nonce)
	return nonce
}

// introduce is the caller's half of the handshake.
func introduce(conn io.ReadWriter, secret []byte, self, callee int) error {
	theirs, ours := make([]byte, nonceSize), newNonce()
	if _, err := io.ReadFull(conn, theirs); err != nil {
		return err
	}
	hello := append(binary.LittleEndian.AppendUint32(nil, uint32(self)), ours...)
	if _, err := conn.Write(append(hello, proof(secret, theirs, ours, self, callee)...)); err != nil {
		return err
	}
	answer := make([]byte, sha256.Size)
	if _, err := io.ReadFull(conn, answer); err != nil {
		return err
	}
	if !hmac.Equal(answer, proof(secret, ours, theirs, callee, self)) {
		return errStranger
	}
	return nil
}

// challenge is the callee's half of the handshake. It returns the caller's rank.
func challenge(conn io.ReadWriter, secret []byte, self int) (int, error) {
	ours := newNonce()
	if _, err := conn.Write(ours); err != nil {
		return 0, err
	}
	hello := make([]byte, 4+nonceSize+sha256.Size)
	if _, err := io.ReadFull(conn, hello); err != nil {
		return 0, err
	}
	caller, theirs := int(binary.LittleEndian.Uint32(hello)), hello[4:4+nonceSize]
	if !hmac.Equal(hello[4+nonceSize:], proof(secret, ours, theirs, caller, self)) {
		return 0, errStranger
	}
	_, err := conn.Write(proof(secret, theirs, ours, self, caller))
	return caller, err
}
