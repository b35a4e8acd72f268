package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

// A socket stays in the namespace where it was opened, whoever holds it. So the
// filter's port is opened inside the sandbox and handed out through a Unix socket,
// the door, which is gone before the server starts.

// doorIn goes by the folder's descriptor, since a socket's path may have only 107 bytes.
func doorIn(dir *os.File) *net.UnixAddr {
	return &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/door", dir.Fd())}
}

// awaitPort opens a door in a new folder, and runs the filter on the port that comes through it.
func awaitPort(ctx context.Context, rules Rules) (folder string, stop func(), err error) {
	if folder, err = os.MkdirTemp("", "vetgate-"); err != nil {
		return "", nil, err
	}
	dir, err := os.Open(folder)
	var listener *net.UnixListener
	if err == nil {
		listener, err = net.ListenUnix("unix", doorIn(dir))
	}
	shut := sync.OnceFunc(func() { _, _, _ = listener.Close(), dir.Close(), os.Remove(folder) })
	if err != nil {
		shut()
		return "", nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		conn, err := listener.AcceptUnix()
		shut()
		if err != nil {
			return
		}
		if port, err := receivePort(conn); err != nil {
			rules.Note("the egress filter did not start, so the server has no network: " + err.Error())
		} else {
			serve(ctx, port, rules)
		}
	}()
	return folder, func() { cancel(); shut() }, nil
}

func receivePort(conn *net.UnixConn) (net.Listener, error) {
	defer conn.Close()
	control := make([]byte, syscall.CmsgSpace(4))
	_, n, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	if messages, _ := syscall.ParseSocketControlMessage(control[:n]); len(messages) == 1 {
		if descriptors, _ := syscall.ParseUnixRights(&messages[0]); len(descriptors) == 1 {
			file := os.NewFile(uintptr(descriptors[0]), "port")
			defer file.Close()
			return net.FileListener(file)
		}
	}
	return nil, errors.New("the sandbox sent no port")
}

// Enter runs inside the sandbox. It hands the filter a port, points the proxy
// variables at that, and becomes the server. It returns only if it cannot.
func Enter(folder string, argv []string) error {
	port, err := sendPort(folder)
	if err != nil {
		return fmt.Errorf("reaching the egress filter: %w", err)
	}
	for _, variable := range proxyVariables(port) {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("starting %q: %w", argv[0], syscall.Exec(program, argv, os.Environ()))
}

func sendPort(folder string) (net.Addr, error) {
	port, err := listenOnLoopback()
	if err != nil {
		return nil, err
	}
	defer port.Close()
	raw, err := port.SyscallConn()
	if err != nil {
		return nil, err
	}
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	conn, err := net.DialUnix("unix", nil, doorIn(dir))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	_ = raw.Control(func(fd uintptr) { _, _, err = conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(int(fd)), nil) })
	if err == nil {
		_, err = io.Copy(io.Discard, conn) // the guard hangs up once the door is gone
	}
	return port.Addr(), err
}
