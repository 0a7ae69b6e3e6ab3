package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// getAsOwner spares a visitor a request that would be refused.
func getAsOwner(path string, reply any) error {
	if token() == "" {
		return ErrNotOwner
	}
	return call(http.MethodGet, path, nil, reply)
}

// call sends body, if there is one, as JSON.
func call(method, path string, body, reply any) error {
	if body == nil {
		return fetch(method, path, "", nil, reply)
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return fetch(method, path, "application/json", string(encoded), reply)
}

// fetch is the browser's, because net/http's client would add its TLS stack to the wasm.
func fetch(method, path, mediaType string, content, reply any) error {
	headers := map[string]any{}
	if token := token(); token != "" {
		headers["Authorization"] = "Bearer " + token
	}
	request := map[string]any{"method": method, "headers": headers, "cache": "no-store"}
	if content != nil {
		headers["Content-Type"], request["body"] = mediaType, content
	}
	response, err := await(app.Window().Call("fetch", path, request))
	if err != nil {
		return fmt.Errorf("the server cannot be reached: %w", err)
	}
	text, err := await(response.Call("text"))
	if err != nil {
		return fmt.Errorf("the server's answer broke off: %w", err)
	}
	switch status := response.Get("status").Int(); {
	case status == http.StatusUnauthorized:
		return ErrNotOwner
	case status >= http.StatusBadRequest:
		return refusal(status, []byte(text.String()))
	case reply == nil:
		return nil
	default:
		return json.Unmarshal([]byte(text.String()), reply)
	}
}

func refusal(status int, answer []byte) error {
	var refused struct{ Error string }
	_ = json.Unmarshal(answer, &refused) // a proxy's answer may not be JSON
	return errors.New(cmp.Or(refused.Error, fmt.Sprint("the server answered with status ", status)))
}
