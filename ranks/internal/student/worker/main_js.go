// Worker is the wasm program of a student's device. It does one job in a Web Worker, whose page holds the websocket.
// web/worker.js starts it.
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/flopdeck/flopdeck/ranks/internal/student"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/relay"
	"github.com/flopdeck/flopdeck/shared/room"
)

func main() {
	scope, bytes := js.Global(), js.Global().Get("Uint8Array")
	var job room.Job
	if err := json.Unmarshal([]byte(scope.Get("job").String()), &job); err != nil {
		panic(err)
	}
	inbox := make(chan []byte, relay.InboxLength)
	scope.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		message := make([]byte, args[0].Length())
		js.CopyBytesToGo(message, args[0])
		select {
		case inbox <- message:
			return nil
		default:
			panic("another rank ignores its window")
		}
	}))
	send := func(message []byte) error {
		array := bytes.New(len(message))
		js.CopyBytesToJS(array, message)
		scope.Call("postMessage", array)
		return nil
	}
	student.Run(job, relay.Socket{Send: send, Inbox: inbox}, func(report room.Report) {
		text, err := json.Marshal(report)
		if err != nil {
			panic(err)
		}
		scope.Call("postMessage", string(text))
	})
	select {} // late acknowledgements must find the program alive, until the page ends the worker
}
