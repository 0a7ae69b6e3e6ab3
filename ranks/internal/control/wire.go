package control

import (
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"
)

// wire carries JSON of any length over a connection. It signs each piece, because the other
// users of a shared NATS cluster can publish on the run's subjects. A piece is:
//
//	signature, sender, whether more follows, content
type wire struct {
	conn   *nats.Conn
	secret Secret
	prefix string
	closed chan struct{}
	id     sender

	sending sync.Mutex
	partial map[sender][]byte // belongs to the one goroutine that receives
}

type sender [8]byte

const pieceHead = signatureSize + len(sender{}) + 1

func newWire(conn *nats.Conn, secret Secret) *wire {
	w := &wire{conn: conn, secret: secret, prefix: secret.subject(""), closed: make(chan struct{}), partial: map[sender][]byte{}}
	rand.Read(w.id[:])
	closing := sync.OnceFunc(func() { close(w.closed) })
	if conn.SetClosedHandler(func(*nats.Conn) { closing() }); conn.IsClosed() {
		closing()
	}
	return w
}

// send publishes a message. If nobody listens for it and bounce is not empty, NATS says so on that subject.
func (w *wire) send(to, bounce string, message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if bounce != "" {
		bounce = w.prefix + bounce
	}
	w.sending.Lock()
	defer w.sending.Unlock()
	const largestPiece = 256 << 10 // well within the default limit of a server
	for room := max(1, min(largestPiece, int(w.conn.MaxPayload()))-pieceHead); len(body) > 0; {
		n, more := min(room, len(body)), byte(0)
		if n < len(body) {
			more = 1
		}
		signed := slices.Concat(w.id[:], []byte{more}, body[:n])
		piece := &nats.Msg{Subject: w.prefix + to, Reply: bounce, Data: append(w.secret.sign(w.prefix+to, signed), signed...)}
		if err := w.conn.PublishMsg(piece); err != nil {
			return err
		}
		body = body[n:]
	}
	return nil
}

// receive takes a piece, and reports whether that completed a message. It drops what is not signed.
func (w *wire) receive(piece *nats.Msg, message any) bool {
	if len(piece.Data) < pieceHead || !hmac.Equal(piece.Data[:signatureSize], w.secret.sign(piece.Subject, piece.Data[signatureSize:])) {
		return false
	}
	from := sender(piece.Data[signatureSize:])
	w.partial[from] = append(w.partial[from], piece.Data[pieceHead:]...)
	if more := piece.Data[pieceHead-1] != 0; more {
		return false
	}
	defer delete(w.partial, from)
	return json.Unmarshal(w.partial[from], message) == nil
}

// bounced reports whether m is the server's word that a message found no listener.
func bounced(m *nats.Msg) bool { return len(m.Data) == 0 && m.Header.Get("Status") == "503" }
