package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// inherited names what programs need in order to run at all, on Unix and then on Windows.
const inherited = `PATH HOME USER LOGNAME SHELL TERM LANG LC_ALL TMPDIR
	APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`

// environment is never nil, which would hand the server all of ours.
func environment(server Server, getenv func(string) string) []string {
	if getenv == nil {
		getenv = os.Getenv
	}
	env := []string{}
	for name := range strings.FieldsSeq(inherited) {
		if value := getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return append(append(env, server.LauncherVariables(getenv, false)...), server.Env...)
}

// lookPath finds a program as a client does: by the server's own PATH, which its config may set.
func lookPath(program string, env []string) string {
	for _, pair := range slices.Backward(env) {
		path, isPath := strings.CutPrefix(pair, "PATH=")
		if !isPath || filepath.Base(program) != program {
			continue
		}
		for _, dir := range filepath.SplitList(path) {
			if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(found) {
				return found
			}
		}
	}
	return program
}
