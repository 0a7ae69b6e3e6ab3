package main

import "testing"

func TestClusterRunsThroughSSH(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 3)
	t.Log(b.do("run dgemm --n 50 --hosts", b.names(1)))
	b.expectNothingLeft()
}
