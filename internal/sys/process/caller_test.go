//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestTheCallerIsFoundPastAShell(t *testing.T) {
	if os.Getenv("PRINT_CALLER") != "" {
		fmt.Printf("caller: %q\n", FindCaller().Args[0])
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("it takes /proc")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `"$0" -test.run=PastAShell || exit 2`, os.Args[0])
	cmd.Env, cmd.Stdin = []string{"PRINT_CALLER=1"}, strings.NewReader("a call")
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), fmt.Sprintf("caller: %q", os.Args[0])) {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestPSGivesTheArguments(t *testing.T) {
	if _, err := os.Stat("/bin/ps"); err != nil {
		t.Skip(err)
	}
	if got := askPS(os.Getpid()).Args; !slices.Equal(got, strings.Fields(strings.Join(os.Args, " "))) {
		t.Errorf("got %q, want %q", got, os.Args)
	}
}
