package api

import (
	"net/http"
	"net/url"

	"github.com/flopdeck/flopdeck/shared"
)

const tokensPath = "/api/tokens"

// Tokens returns those that the owner has issued, with their links.
func Tokens() (tokens []shared.Token, err error) {
	err = call(http.MethodGet, tokensPath, nil, &tokens)
	return tokens, err
}

// Issue makes a token. The server chooses a name if none is given.
func Issue(scope shared.Scope, name string) error {
	return call(http.MethodPost, tokensPath, map[string]string{"scope": string(scope), "name": name}, nil)
}

// Revoke ends a token.
func Revoke(name string) error {
	return call(http.MethodDelete, tokensPath+"/"+url.PathEscape(name), nil, nil)
}
