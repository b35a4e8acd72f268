package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A Caller is the program that feeds this one's standard input. The zero value stands for one that cannot be seen.
type Caller struct {
	Args []string
	// InTerminal is set if a person can type to it, and read what it prints.
	InTerminal bool
}

// FindCaller looks past the shells in between, which share this program's input.
func FindCaller() Caller {
	stream := func(pid, fd int) string {
		target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, fd))
		return target
	}
	input, pid := stream(os.Getpid(), 0), os.Getppid()
	if input == "" {
		return askPS(pid)
	}
	for stream(pid, 0) == input {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		var state string
		if _, err := fmt.Sscan(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), &state, &pid); err != nil {
			return Caller{}
		}
	}
	isTerminal := func(file string) bool {
		return strings.HasPrefix(file, "/dev/pts/") || strings.HasPrefix(file, "/dev/tty")
	}
	args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return Caller{strings.Split(string(args), "\x00"), isTerminal(stream(pid, 0)) && isTerminal(stream(pid, 1))}
}

// askPS is for macOS, which has no /proc. It sees a process's terminal, and not what is redirected.
func askPS(pid int) Caller {
	out, _ := exec.CommandContext(context.Background(), "/bin/ps", "-ww", "-o", "tty=", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
	if words := strings.Fields(string(out)); len(words) > 1 {
		return Caller{words[1:], words[0][0] != '?'}
	}
	return Caller{}
}
