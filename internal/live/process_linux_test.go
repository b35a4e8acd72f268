package live_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/livetest"
)

// wrapped runs a mock from a shell script, in which it is "$@".
func wrapped(t *testing.T, shell string) live.Server {
	t.Helper()
	return live.Server{Argv: append([]string{"sh", "-c", shell, "sh"}, livetest.Stdio(t, script{}).Argv...), Dir: t.TempDir()}
}

func isRunning(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNothingThatAServerStartedOutlivesIt(t *testing.T) {
	for name, shell := range map[string]string{
		"a child":               `sleep 600 & echo $! >> pids; exec "$@"`,
		"a child that has left": `setsid sleep 600 & echo $! >> pids; exec "$@"`,
		"a daemon":              `setsid sh -c 'sleep 600 & echo $! >> pids'; exec "$@"`,
		"deaf to SIGTERM":       `trap "" TERM; echo $$ >> pids; "$@"; sleep 600`,
		"kills its own group":   `echo $$ >> pids; "$@"; kill 0`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := wrapped(t, shell)
			list(t, server, live.Options{})
			pids, err := os.ReadFile(filepath.Join(server.Dir, "pids"))
			if err != nil {
				t.Fatal(err)
			}
			for deadline := time.Now().Add(time.Minute); slices.ContainsFunc(strings.Fields(string(pids)), isRunning); time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("%s still runs", pids)
				}
			}
		})
	}
}

func TestAGuardedServersDaemonEndsWithIt(t *testing.T) {
	server := wrapped(t, `setsid sh -c 'sleep 600 & echo "{\"jsonrpc\":$!}"'; exec "$@"`)
	conn, err := live.Connect(t.Context(), server, live.Options{})
	if err != nil {
		t.Fatal(err)
	}
	line, err := conn.Receive(t.Context())
	pid := strings.Trim(string(line), `{"jsonrpc:}`)
	if err != nil || !isRunning(pid) {
		t.Errorf("no daemon in %s: %v", line, err)
	}
	conn.Close()
	for deadline := time.Now().Add(time.Minute); isRunning(pid); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s still runs", pid)
		}
	}
}

func TestAChildThatIsNoServersIsLeftAlone(t *testing.T) {
	elder := exec.CommandContext(t.Context(), "sleep", "600")
	elder.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := elder.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = elder.Wait() })
	if list(t, wrapped(t, `exec "$@"`), live.Options{}); !isRunning(strconv.Itoa(elder.Process.Pid)) {
		t.Error("it was killed")
	}
}

func TestALongLogDoesNotStallAServer(t *testing.T) {
	list(t, wrapped(t, `head -c 1000000 /dev/zero >&2; exec "$@"`), live.Options{})
}

func TestAServerGetsAMinimalEnvironment(t *testing.T) {
	mock := livetest.Stdio(t, script{})
	own := map[string]string{"HOME": "/home/a", "LANG": "C", "AWS_SECRET_ACCESS_KEY": "s"}
	list(t, live.Server{Argv: mock.Argv, Env: []string{"KEY=k", "LANG=de"}}, live.Options{Getenv: func(name string) string { return own[name] }})
	if got := mock.Environ(); !slices.Equal(got, []string{"HOME=/home/a", "KEY=k", "LANG=de"}) {
		t.Errorf("got %q", got)
	}
}

func TestAProgramIsFoundByTheServersOwnPath(t *testing.T) {
	argv := livetest.Stdio(t, script{}).Argv
	dir, program := filepath.Split(argv[0])
	server := live.Server{Argv: append([]string{program}, argv[1:]...)}
	if _, err := live.List(t.Context(), server, live.Options{}); !errors.Is(err, live.ErrStart) {
		t.Errorf("without it: %v", err)
	}
	server.Env = []string{"PATH=" + dir}
	list(t, server, live.Options{})
}

func TestAnExitIsExplainedWithoutSecrets(t *testing.T) {
	server := live.Server{Argv: []string{"sh", "-c", `echo "no luck with $KEY" >&2; exit 3`}, Env: []string{"KEY=open-sesame"}}
	_, err := live.List(t.Context(), server, live.Options{})
	if exit, ok := errors.AsType[*live.ExitError](err); !ok || exit.Code != 3 || !strings.HasSuffix(err.Error(), "no luck with ***********") {
		t.Errorf("got %v", err)
	}
}
