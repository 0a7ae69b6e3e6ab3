package profile

import (
	"fmt"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
)

// traffic holds what each rank sent to each other one, a row for each sender.
// It counts sends only, as a receive does not always know its source or its size.
type traffic struct {
	size           int
	bytes, seconds []float64
	sends          int
}

func newTraffic(size int) traffic {
	return traffic{size: size, bytes: make([]float64, size*size), seconds: make([]float64, size*size)}
}

func (t *traffic) add(rank int, c *shared.Calls) {
	if c.Sends() && c.Peer >= 0 && max(rank, c.Peer) < t.size {
		t.bytes[rank*t.size+c.Peer] += float64(c.Bytes)
		t.seconds[rank*t.size+c.Peer] += c.Total
		t.sends += c.Count
	}
}

func (t *traffic) sentBy(rank int) (bytes float64) {
	for peer := range t.size {
		bytes += t.bytes[rank*t.size+peer]
	}
	return bytes
}

func (t *traffic) sentTo(rank int) (bytes float64) {
	for peer := range t.size {
		bytes += t.bytes[peer*t.size+rank]
	}
	return bytes
}

// trafficView is what the map of the traffic shows.
type trafficView int

const (
	dataSent trafficView = iota
	dataReceived
	timeSpent
)

var trafficViews = []string{dataSent: "Data sent", dataReceived: "Data received", timeSpent: "Time"}

func (t *traffic) matrix(view trafficView) chart.Matrix {
	m := chart.Matrix{Size: t.size, Values: t.bytes, Unit: "B", Row: "Rank", Column: "Destination"}
	sentence := "Rank %d sent to rank %d"
	switch view {
	case dataReceived:
		m.Values, m.Column, sentence = make([]float64, len(t.bytes)), "Source", "Rank %d received from rank %d"
		for i, bytes := range t.bytes {
			m.Values[i%t.size*t.size+i/t.size] = bytes
		}
	case timeSpent:
		m.Values, m.Unit, sentence = t.seconds, "s", "Rank %d spent in sends to rank %d"
	}
	m.Describe = func(rank, peer int) string { return fmt.Sprintf(sentence, rank, peer) }
	return m
}
