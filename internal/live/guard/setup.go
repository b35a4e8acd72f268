package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/internal/vet"
)

// A Setup says which server to guard, and where its approvals are.
type Setup struct {
	Server live.Server
	// Options.Timeout, if set, takes the place of each of the guard's time limits.
	Options live.Options
	// Name is the server's name in the lock and in the allowlist. It and the paths may be empty.
	Name, LockPath, PolicyPath string
	Vetter                     vet.Vetter
	Log                        *Log
}

// Run starts or reaches the server, and guards a conversation with it.
func (s Setup) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	pin, err := s.findPin()
	if err != nil {
		return err
	}
	if pin != nil {
		// The client has put the config's variables in the guard's environment, and the pin names them.
		for name := range pin.Env {
			if value := s.Options.Getenv(name); value != "" {
				s.Server.Env = slices.Insert(s.Server.Env, 0, name+"="+value)
			}
		}
		s.Name, pin = pin.Name, pin.Knowing(lockfile.SecretsOf(s.Server.Argv, s.Server.URL, s.Server.Env, s.Server.Header))
	}
	// The client would have handed the launcher its registry's login, and a guard must not break what worked.
	s.Server.Env = append(s.Server.LauncherVariables(s.Options.Getenv, true), s.Server.Env...)
	approval, err := s.findApproval()
	if err != nil {
		return err
	}
	s.Name = cmp.Or(s.Name, approval.Service, "server")
	if approval.Egress != nil {
		stop, err := s.limitEgress(ctx, approval.Egress)
		if err != nil {
			return fmt.Errorf("refused to start %q: %w", s.Name, err)
		}
		defer stop()
	}
	s.Options.Stderr, s.Log.secrets = s.Log, s.Server.Secrets()
	defer s.Log.flush()
	conn, err := live.Connect(ctx, s.Server, s.Options)
	if err != nil {
		return err
	}
	process.Widen(out)
	standard := NewStandard(s.Name, pin, s.Vetter)
	return Conversation{In: in, Out: out, Server: conn, Standard: standard, Timeout: s.Options.Timeout, Log: s.Log}.Run(ctx)
}

// findPin returns nil for a server that is not pinned.
func (s Setup) findPin() (*lockfile.Server, error) {
	if s.LockPath == "" {
		return nil, nil
	}
	const unpinned = ", so the server is not pinned and is held to its first list; run vetgate pin"
	l, err := lockfile.Load(s.LockPath)
	if errors.Is(err, fs.ErrNotExist) {
		s.Log.Note(fmt.Sprintf("there is no lockfile %q%s", s.LockPath, unpinned))
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	isNamed := func(pin *lockfile.Server) bool { return pin.Name == s.Name }
	for _, pin := range l.Servers {
		if (s.Name == "" || isNamed(pin)) && pin.Launches(s.Server.Argv, s.Server.URL) {
			return pin, nil
		}
	}
	if slices.ContainsFunc(l.Servers, isNamed) {
		return nil, fmt.Errorf("refused to start %q: its command or URL differs from the one pinned in %q; review it, then run vetgate pin", s.Name, s.LockPath)
	}
	s.Log.Note(fmt.Sprintf("%q has no entry for %s%s", s.LockPath, cmp.Or(s.Name, "this launch"), unpinned))
	return nil, nil
}
