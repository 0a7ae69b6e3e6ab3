package ssh

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

// KeepCommand is the hidden command that makes flopdeck the keeper of a host.
const KeepCommand = "keep"

// Keep reads an invitation from standard input, and keeps that seat until the run or the input ends.
func Keep() error {
	var invitation launch.Invitation
	if err := json.NewDecoder(os.Stdin).Decode(&invitation); err != nil {
		return fmt.Errorf("reading the invitation: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	return launch.Keep(ctx, invitation)
}
