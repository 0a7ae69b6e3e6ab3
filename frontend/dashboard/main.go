// Command dashboard is the wasm program that the backend compiles and serves.
package main

import "github.com/flopdeck/flopdeck/frontend"

func main() { frontend.Start() }
