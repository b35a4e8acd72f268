package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Confine starts a filter, and returns a command that runs argv
// under bubblewrap, in a network namespace that holds nothing but the filter's port.
func Confine(ctx context.Context, argv, env []string, rules Rules) (Launch, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return Launch{}, fmt.Errorf("%w: bubblewrap (bwrap) is not installed", ErrUnenforceable)
	}
	self, err := os.Executable()
	if err != nil {
		return Launch{}, err
	}
	walls := []string{
		"--unshare-user", "--unshare-net", "--cap-drop", "ALL", // even root cannot rejoin the host's network
		"--unshare-pid", "--unshare-ipc", "--new-session", // nor steer another process, or type into the terminal
		"--die-with-parent", "--bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}
	if out, err := exec.CommandContext(ctx, bwrap, slices.Concat(walls, []string{"--", self, "version"})...).CombinedOutput(); err != nil {
		return Launch{}, fmt.Errorf("%w: bubblewrap cannot make a sandbox here (%s)", ErrUnenforceable, cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	for _, file := range existing(rules.ReadOnly, 0) {
		walls = append(walls, "--ro-bind", file, file)
	}
	for _, socket := range existing(socketPaths(), fs.ModeSocket) {
		walls = append(walls, "--ro-bind", os.DevNull, socket)
	}
	var launch Launch
	for _, variable := range env {
		// The loader's variables would put code into bubblewrap itself, outside the walls.
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "LD_") {
			walls = append(walls, "--setenv", name, value)
		} else {
			launch.Env = append(launch.Env, variable)
		}
	}
	inside, stop, err := awaitPort(ctx, rules)
	if err != nil {
		return Launch{}, fmt.Errorf("starting the egress filter: %w", err)
	}
	launch.Argv = slices.Concat([]string{bwrap}, walls, []string{"--", self, Command, "--"}, argv)
	launch.Files, launch.Close = []*os.File{inside}, stop
	return launch, nil
}

// socketPaths lists where a Unix socket may be. A network namespace does not close
// those, and Docker's or the session bus's would run anything for the server.
func socketPaths() []string {
	// One that was mounted into a container is not in the kernel's table.
	paths, _ := filepath.Glob("/run/*")
	deeper, _ := filepath.Glob("/run/*/*")
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			paths = append(paths, "/"+path)
		}
	}
	return append(paths, deeper...)
}

// existing returns the real path of each file that is of the type, once.
func existing(paths []string, kind fs.FileMode) []string {
	var found []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Mode().Type() != kind {
			continue
		}
		absolute, _ := filepath.Abs(path)
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil && !takesPrivilege(filepath.Dir(resolved)) {
			found = append(found, resolved)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// takesPrivilege reports whether root gets into a folder only by being root. In
// the sandbox it cannot, and so bubblewrap cannot mount anything there either.
func takesPrivilege(dir string) bool {
	var info syscall.Stat_t
	if os.Geteuid() != 0 || dir == "/" || syscall.Stat(dir, &info) != nil {
		return false
	}
	search := uint32(syscall.S_IXOTH)
	if info.Uid == 0 {
		search = syscall.S_IXUSR
	} else if info.Gid == 0 {
		search = syscall.S_IXGRP
	}
	return info.Mode&search == 0 || takesPrivilege(filepath.Dir(dir))
}
