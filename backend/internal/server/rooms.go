package server

import (
	"net/http"
	"strconv"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/classroom"
	"github.com/flopdeck/flopdeck/shared/room"
)

func (s *Server) roomRoutes(mux *http.ServeMux) {
	mux.Handle("GET /api/rooms", s.ownerOnly(s.listRooms))
	mux.Handle("POST /api/rooms", s.ownerOnly(s.openRoom))
	mux.Handle("GET /api/rooms/{code}", s.ownerOnly(s.inRoom(func(w http.ResponseWriter, r *http.Request, in *classroom.Room) error {
		respond(w, http.StatusOK, s.boardOf(in, r))
		return nil
	})))
	mux.Handle("POST /api/rooms/{code}/start", s.ownerOnly(s.changeRoom((*classroom.Room).Start)))
	mux.Handle("POST /api/rooms/{code}/stop", s.ownerOnly(s.changeRoom(func(in *classroom.Room) error { in.Stop(); return nil })))
	mux.Handle("DELETE /api/rooms/{code}", s.ownerOnly(s.changeRoom(func(in *classroom.Room) error { in.Close(); return nil })))
	mux.Handle("DELETE /api/rooms/{code}/students/{student}", s.ownerOnly(s.inRoom(func(w http.ResponseWriter, r *http.Request, in *classroom.Room) error {
		id, _ := strconv.Atoi(r.PathValue("student")) // nobody has the ID 0
		return done(w, in.Remove(id))
	})))
	// Knowing a room's code is the right to join it.
	mux.Handle("GET /api/rooms/{code}/join", s.inRoom(joinRoom))
	if s.StudentPages != nil {
		mux.Handle("/r/", s.StudentPages)
	}
}

func (s *Server) inRoom(next func(http.ResponseWriter, *http.Request, *classroom.Room) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		in, err := s.Rooms.Find(r.PathValue("code"))
		if err != nil {
			return err
		}
		return next(w, r, in)
	}
}

func (s *Server) changeRoom(change func(*classroom.Room) error) handler {
	return s.inRoom(func(w http.ResponseWriter, _ *http.Request, in *classroom.Room) error { return done(w, change(in)) })
}

func (s *Server) boardOf(in *classroom.Room, r *http.Request) room.Board {
	board := in.Board()
	board.Link = s.address(r) + "/r/" + board.Code
	return board
}

func (s *Server) listRooms(w http.ResponseWriter, r *http.Request) error {
	boards := []room.Board{}
	for _, in := range s.Rooms.Rooms() {
		board := s.boardOf(in, r)
		board.Run, board.Students = nil, nil
		boards = append(boards, board)
	}
	respond(w, http.StatusOK, boards)
	return nil
}

func (s *Server) openRoom(w http.ResponseWriter, r *http.Request) error {
	in, err := s.Rooms.Open()
	if err == nil {
		respond(w, http.StatusCreated, s.boardOf(in, r))
	}
	return err
}

func joinRoom(w http.ResponseWriter, r *http.Request, in *classroom.Room) error {
	return overWebsocket(w, r, func(conn *websocket.Conn) { in.Serve(conn, r.URL.Query().Get("name")) })
}
