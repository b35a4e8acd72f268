package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/text"
)

// settings override the user's own, which otherwise apply so that credential
// helpers, proxies and mirrors work.
var settings = []string{
	"core.hooksPath=" + os.DevNull,
	"core.fsmonitor=false",
	"credential.interactive=false",
	"gc.auto=0",
	"maintenance.auto=false",
	"fetch.writeCommitGraph=false",
	"fetch.bundleURI=",
	"fetch.uriProtocols=",
	"transfer.bundleURI=false",
	// The pack stays one file, which is cheap to measure while it grows.
	"fetch.unpackLimit=1",
}

// inherited are the prefixes of the GIT_ variables that say how to reach a
// server. The others, as set inside a git hook, would point git at the user's
// own repository.
var inherited = []string{"GIT_SSH", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_EXEC_PATH=", "GIT_CONFIG_"}

var (
	// A forge asks for a login rather than say that a repository does not exist.
	saysAbsent   = text.Lazy(`(?i)repository (?:'.*' )?not (?:found|exported)|no such repository|does not appear to be a git repository|could not read (?:Username|Password)`)
	saysNoCommit = text.Lazy(`not our ref`)
	saysRefused  = text.Lazy(`transport '\w+' not allowed`)
)

// A git runs the git program in one bare repository.
type git struct {
	dir string
	env []string
	// settings are added to the usual ones.
	settings []string
	// stdin, if set, is the input of the next command.
	stdin io.Reader
}

func newGit(dir string, environ []string, scheme string, maxBytes int64) git {
	const leastAllocation, mostAllocation = 128 << 20, 1 << 30
	if environ == nil {
		environ = os.Environ()
	}
	env := slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		variable = strings.ToUpper(variable)
		return strings.HasPrefix(variable, "GIT_") &&
			!slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	// The user's url.*.insteadOf may switch between https and ssh.
	protocols := scheme + ":https:ssh"
	if scheme == "file" {
		protocols = scheme
	}
	return git{dir: dir, env: append(env,
		"GIT_DIR="+dir, "GIT_ALLOW_PROTOCOL="+protocols, "LC_ALL=C",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		// A local partial clone could otherwise run the command that its config names.
		"GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1",
		// A small delta can expand to an object that fills the memory.
		"GIT_ALLOC_LIMIT="+strconv.FormatInt(min(max(maxBytes, leastAllocation), mostAllocation), 10),
	)}
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	var all []string
	for _, setting := range slices.Concat(settings, g.settings) {
		all = append(all, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(all, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.dir, g.env, time.Second
	cmd.SysProcAttr = process.Detached() // so that ssh cannot prompt, and git's helpers end with it
	cmd.Cancel = func() error { return process.SignalGroup(cmd.Process, syscall.SIGKILL) }
	return cmd
}

// stream hands git's output to read, and ends git if read fails.
func (g git) stream(ctx context.Context, read func(io.Reader) error, args ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cmd := g.command(ctx, args...)
	stderr := process.Tail{Most: 1024}
	cmd.Stdin, cmd.Stderr = g.stdin, &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err = cmd.Start(); err == nil {
		if err := read(stdout); err != nil {
			cancel(err)
		}
		err = cmd.Wait()
	}
	switch complaint, _ := stderr.Text(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on the PATH; install it, or scan a downloaded archive")
	case err != nil && saysAbsent().MatchString(complaint):
		return notFound("the repository does not exist, or is private and git has no login for it")
	case err != nil && saysNoCommit().MatchString(complaint):
		return notFound("the repository has no such commit")
	case err != nil && saysRefused().MatchString(complaint):
		return fmt.Errorf("git says %q: a redirect or your url.*.insteadOf may only switch to https or ssh, so name the other address itself", saysRefused().FindString(complaint))
	case err != nil && complaint != "":
		// Quoted, since the server writes part of it.
		return fmt.Errorf("git %s: %q", args[0], hideCredentials(text.Squeeze(complaint)))
	case err != nil:
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	return nil
}

// run returns git's output, which is expected to be short.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	out, err := g.output(ctx, 1<<20, args...)
	return strings.TrimSpace(out), err
}

func (g git) output(ctx context.Context, limit int64, args ...string) (string, error) {
	var out strings.Builder
	err := g.stream(ctx, func(r io.Reader) error {
		n, err := io.Copy(&out, io.LimitReader(r, limit))
		if n == limit {
			return fmt.Errorf("git %s wrote over %s", args[0], text.ByteSize(limit))
		}
		return err
	}, args...)
	return out.String(), err
}
