package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// running is about all the servers that have been started.
var running struct {
	sync.Mutex
	servers []int
	// elder are the children that we had before, as from a shell that has become vetgate.
	elder []int
	// reaper collects the strays that end by themselves, which a long session would pile up.
	reaper *time.Timer
}

const reapEvery = 5 * time.Second

// startWatched starts a server. Until [unwatch], a process that loses its parent becomes
// our child rather than init's, and so cannot slip away as a daemon.
func startWatched(cmd *exec.Cmd) error {
	running.Lock()
	defer running.Unlock()
	if len(running.servers) == 0 {
		running.elder = childrenOf(os.Getpid())
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
		running.reaper = time.AfterFunc(reapEvery, reap)
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL // in case we are killed
	err := cmd.Start()
	if err == nil {
		running.servers = append(running.servers, cmd.Process.Pid)
	}
	endWatchIfIdle()
	return err
}

func unwatch(cmd *exec.Cmd) {
	running.Lock()
	defer running.Unlock()
	running.servers = slices.DeleteFunc(running.servers, func(pid int) bool { return pid == cmd.Process.Pid })
	endWatchIfIdle()
}

// endWatchIfIdle kills the strays only once all servers have stopped, since which one each came from is not known.
func endWatchIfIdle() {
	if len(running.servers) > 0 {
		return
	}
	running.reaper.Stop()
	// Each round brings the children of those that the last one killed.
	for deadline := time.Now().Add(grace); signalStrays(unix.SIGKILL) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
}

func reap() {
	running.Lock()
	defer running.Unlock()
	if len(running.servers) > 0 {
		signalStrays(0)
		running.reaper.Reset(reapEvery)
	}
}

// signalStrays also collects those that have ended. It knows a server's offspring by their session, which is never ours.
func signalStrays(signal unix.Signal) (foundAny bool) {
	own, _ := unix.Getsid(0)
	for _, pid := range childrenOf(os.Getpid()) {
		if session, err := unix.Getsid(pid); err == nil && session != own && !slices.Contains(running.elder, pid) && !slices.Contains(running.servers, pid) {
			foundAny = unix.Kill(pid, signal) == nil || foundAny
			_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil)
		}
	}
	return foundAny
}

// descendants finds a process's children and theirs, even those that have left its group.
func descendants(parent *os.Process) []*os.Process {
	if parent.Signal(syscall.Signal(0)) != nil {
		return nil // it has ended, and its number may be another's by now
	}
	var all []*os.Process
	for _, pid := range childrenOf(parent.Pid) {
		child, _ := os.FindProcess(pid) // never fails on Unix
		all = append(append(all, child), descendants(child)...)
	}
	return all
}

func childrenOf(parent int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for number := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(number); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
