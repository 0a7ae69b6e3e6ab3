package api

import (
	"net/http"
	"strconv"

	"github.com/flopdeck/flopdeck/shared/room"
)

const roomsPath = "/api/rooms"

// Rooms returns those that are open, without their students and runs.
func Rooms() (rooms []room.Board, err error) {
	err = getAsOwner(roomsPath, &rooms)
	return rooms, err
}

// OpenRoom opens one more.
func OpenRoom() (board room.Board, err error) {
	err = call(http.MethodPost, roomsPath, nil, &board)
	return board, err
}

// Room is the code of a room.
type Room string

func (r Room) path() string { return roomsPath + "/" + string(r) }

// Board returns the room's state.
func (r Room) Board() (board *room.Board, err error) {
	err = getAsOwner(r.path(), &board)
	return board, err
}

// Start begins a run with the students who are ready.
func (r Room) Start() error { return call(http.MethodPost, r.path()+"/start", nil, nil) }

// Stop cancels the run.
func (r Room) Stop() error { return call(http.MethodPost, r.path()+"/stop", nil, nil) }

// Close sends everybody out.
func (r Room) Close() error { return call(http.MethodDelete, r.path(), nil, nil) }

// Remove sends one student out.
func (r Room) Remove(student int) error {
	return call(http.MethodDelete, r.path()+"/students/"+strconv.Itoa(student), nil, nil)
}
