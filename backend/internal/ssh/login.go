package ssh

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/hostlist"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
)

//go:embed host.sh
var hostScript string

// oneLine encodes a script for printf's %b.
var oneLine = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", "")

// copyStall is how long a copy may make no progress.
const copyStall = 30 * time.Second

// login is the owner's side of the talk with host.sh on one host.
type login struct {
	*fleet
	*client
	host hostlist.Host
	hold func() (release func())
	// abort ends ssh, and gives the reason.
	abort context.CancelCauseFunc

	platform platform
	// build is nil if there is none for the platform.
	build *build
}

// run logs in, starts the keeper, and returns when ssh has ended.
func (l *login) run(ctx context.Context, invitation launch.Invitation) (err error) {
	ctx, l.abort = context.WithCancelCause(ctx)
	defer func() {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		l.abort(nil)
		for l.client != nil {
			if word, _ := l.next(); word == "" {
				break
			}
		}
	}()
	if err := l.connect(ctx); err != nil {
		return err
	}
	program, err := l.locate(ctx)
	if err != nil {
		return err
	}
	if word, _ := l.next(); word != "ready" {
		return l.cannotRun(program)
	}
	line, err := json.Marshal(briefingOf(invitation))
	if err != nil {
		return err
	}
	l.tell(string(line))
	if l.next(); l.exit != nil {
		return errors.New(l.ending())
	}
	return nil
}

// connect logs in, and learns the host's platform.
func (l *login) connect(ctx context.Context) (err error) {
	release := l.hold()
	done, err := l.logins.take(ctx)
	if release(); err != nil {
		return err
	}
	defer done()
	// Hosts whose start-up files hang must not keep the others waiting, and with them the clock stopped.
	defer time.AfterFunc(l.connecting, done).Stop()
	if l.client, err = startClient(ctx, l.host, l.connecting); err != nil {
		return err
	}
	l.tell(oneLine.Replace(hostScript))
	word, uname := l.next()
	if word != "platform" {
		return errors.New(l.ending() + l.loginHint())
	}
	l.platform = parsePlatform(uname)
	l.build = l.builds[l.platform]
	return nil
}

func (l *login) loginHint() string {
	target := strings.TrimPrefix(l.host.User+"@"+l.host.Name, "@")
	switch said := l.said(); {
	case strings.Contains(said, "Host key verification failed"):
		return fmt.Sprintf("\n  Run `ssh %s` once, to check and accept its host key.", target)
	case strings.Contains(said, "Permission denied") || strings.Contains(said, "authentication failures"):
		return fmt.Sprintf("\n  flopdeck cannot ask for a password. Install a key with `ssh-copy-id %s`, unlock one with ssh-add, or log in first with ControlMaster set.", target)
	case l.failedItself():
		return fmt.Sprintf("\n  Run `ssh -v %s true` to see where that stops. flopdeck doctor, with the same hosts, names remedies.", target)
	}
	return "\n  The account must be allowed to run sh."
}

// locate returns the path of the program that the host is starting, which may have had to be copied.
func (l *login) locate(ctx context.Context) (string, error) {
	description, err := l.build.description()
	if err != nil {
		return "", err
	}
	l.tell(description)
	switch word, path := l.next(); {
	case word == "starting":
		return path, nil
	case word != "missing":
		return "", errors.New(l.ending())
	case l.build == nil:
		return "", fmt.Errorf("it is %s, this flopdeck is for %s, and none is on its PATH.\n  %s", l.platform, ownPlatform, l.platform.recipe())
	}
	return l.install(ctx)
}

// install sends the build to each folder that the host offers, until one takes it.
func (l *login) install(ctx context.Context) (string, error) {
	defer l.hold()()
	done, err := l.copies.take(ctx)
	if err != nil {
		return "", err
	}
	defer done()
	stalled := time.AfterFunc(copyStall, func() { l.abort(fmt.Errorf("copying flopdeck there has made no progress for %s", copyStall)) })
	defer stalled.Stop()
	l.tell("go")
	for refusals := ""; ; {
		switch word, path := l.next(); word {
		case "starting":
			return path, nil
		case "send":
			l.say(fmt.Sprintf("Copying flopdeck (%d MB) to %s:%s.", l.build.size/1e6, l.host.Name, path))
			if _, err := io.Copy(progress{l.input, stalled}, l.build.content()); err != nil {
				_ = l.input.Close() // so the host gives up too
			}
		case "unfit":
			refusals += fmt.Sprintf("\n  %s: %s", path, l.said())
		case "stranded":
			return "", fmt.Errorf("no folder there can take a copy of flopdeck:%s\n  Make room, set XDG_CACHE_HOME there, or put this build on its PATH", refusals)
		default:
			return "", fmt.Errorf("copying flopdeck there: %s", l.ending())
		}
	}
}

// progress puts a timer off for as long as writes go through.
type progress struct {
	io.Writer
	stalled *time.Timer
}

func (p progress) Write(b []byte) (int, error) {
	p.stalled.Reset(copyStall)
	return p.Writer.Write(b)
}

func (l *login) cannotRun(program string) error {
	var cause string
	switch {
	case l.failedItself():
		return errors.New(l.ending())
	case l.build == nil:
		cause = fmt.Sprintf("It may be of another version, and this one is for %s.", ownPlatform)
	case l.build.dynamic():
		cause = "This build is dynamically linked, and needs a C library like the one that it was built with."
	default:
		return fmt.Errorf("%s does not run there: %s", program, l.ending())
	}
	return fmt.Errorf("%s does not run there: %s\n  %s %s", program, l.ending(), cause, l.platform.recipe())
}
