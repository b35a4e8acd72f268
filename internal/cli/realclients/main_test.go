//go:build integration && linux

// Package realclients_test runs the hook and the guard in real agent clients, against a scripted model.
// .ci/clients installs the clients and starts these tests.
package realclients_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the clients' payloads in ../testdata/payloads")

// The places in the sandbox. The test binary is there twice: as itself, and as vetgate.
const (
	tests    = "/opt/bin/tests"
	vetgate  = "/opt/bin/vetgate"
	modules  = "/opt/node_modules"
	payloads = "/opt/payloads"
)

func TestMain(m *testing.M) {
	switch self := must(os.Executable()); {
	case self == vetgate:
		os.Exit(cli.Run(context.Background(), os.Args[1:], os.Getenv, overheard(cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})))
	case self == tests:
		m.Run()
	case os.Getenv("CLIENT_MODULES") == "":
		fmt.Println("skipped: run .ci/clients, which installs the clients")
	default:
		if err := sandboxed(self).Run(); err != nil {
			fmt.Println("the tests in the sandbox:", err)
			os.Exit(1)
		}
	}
}

// sandboxed runs the tests again where they see no network but loopback, and none of the user's
// files, variables or processes. Whatever a client leaves running ends with them.
func sandboxed(self string) *exec.Cmd {
	flag.Parse()
	node := filepath.Dir(filepath.Dir(string(must(exec.Command("node", "-p", "process.execPath").Output()))))
	args := []string{
		"--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--hostname", "localhost",
		"--setenv", "PATH", "/opt/bin:/opt/node/bin:/usr/local/bin:/usr/bin:/bin", "--setenv", "TMPDIR", "/home",
		"--dev", "/dev", "--proc", "/proc", "--dir", "/tmp", "--dir", "/home", "--chdir", "/home",
		"--ro-bind", self, tests, "--ro-bind", self, vetgate, "--ro-bind", node, "/opt/node", "--ro-bind", os.Getenv("CLIENT_MODULES"), modules,
	}
	for _, path := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/hosts", "/etc/passwd", "/etc/group", "/etc/ssl/certs"} {
		args = append(args, "--ro-bind-try", path, path)
	}
	if *update {
		args = append(args, "--bind", must(filepath.Abs("../testdata/payloads")), payloads)
	}
	args = append(args, tests)
	flag.Visit(func(f *flag.Flag) {
		if f.Name != "test.testlogfile" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	cmd := exec.Command("bwrap", args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func TestThereIsOnlyLoopback(t *testing.T) {
	isOpen := func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }
	if all := must(net.Interfaces()); slices.ContainsFunc(all, isOpen) {
		t.Errorf("got %v", all)
	}
}

// overheard keeps each payload of the hook in a file in the home folder, followed by its answer.
func overheard(s cli.Streams) cli.Streams {
	if !slices.Equal(os.Args[1:], []string{"hook", "--timeout", patience.String()}) {
		return s
	}
	payload, err := io.ReadAll(s.In)
	log := must(os.CreateTemp(filepath.Join(os.Getenv("HOME"), "overheard"), fmt.Sprint(time.Now().UnixNano(), "-")))
	_, unwritten := fmt.Fprintf(log, "%s\n", bytes.TrimSpace(payload))
	must(0, errors.Join(err, unwritten))
	s.In, s.Out = bytes.NewReader(payload), io.MultiWriter(log, s.Out)
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
