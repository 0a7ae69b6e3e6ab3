// Package shm carries frames between the ranks of one Linux host through rings in shared memory.
//
// Each rank owns an inbox: a memfd with one ring for each peer that may write to it. It hands
// the memfd and its doorbell to a peer over an abstract Unix socket, so no file is ever created
// and a ring takes memory only once its link is open.
package shm
