package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// A socket stays in the namespace where it was opened, whoever holds it. So the
// filter's port is opened inside the sandbox, and handed out through a pair of
// sockets, which is closed before the server starts.

// awaitPort runs the filter on the port that [Enter] sends through the file.
func awaitPort(ctx context.Context, rules Rules) (inside *os.File, stop func(), err error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	inside = os.NewFile(uintptr(pair[1]), "sandbox")
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		if port, err := receivePort(pair[0]); err == nil {
			serve(ctx, port, rules)
		} else if ctx.Err() == nil {
			rules.Note("the egress filter did not start, so the server has no network: " + err.Error())
		}
	}()
	return inside, func() { cancel(); inside.Close() }, nil
}

func receivePort(socket int) (net.Listener, error) {
	defer syscall.Close(socket)
	control := make([]byte, syscall.CmsgSpace(4))
	_, n, _, _, err := syscall.Recvmsg(socket, make([]byte, 1), control, syscall.MSG_CMSG_CLOEXEC)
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
func Enter(argv []string) error {
	port, err := sendPort()
	if err != nil {
		return fmt.Errorf("reaching the egress filter: %w", err)
	}
	cmd := exec.Command(argv[0])
	if cmd.Env = append(os.Environ(), proxyVariables(port)...); cmd.Err != nil {
		return cmd.Err
	}
	// Environ keeps only the last value of each name.
	return fmt.Errorf("starting %q: %w", argv[0], syscall.Exec(cmd.Path, argv, cmd.Environ()))
}

func sendPort() (net.Addr, error) {
	const socket = 3 // the first of Launch.Files
	port, err := listenOnLoopback()
	if err != nil {
		return nil, err
	}
	defer port.Close()
	raw, err := port.SyscallConn()
	if err != nil {
		return nil, err
	}
	_ = raw.Control(func(fd uintptr) { err = syscall.Sendmsg(socket, []byte{0}, syscall.UnixRights(int(fd)), nil, 0) })
	syscall.CloseOnExec(socket)
	return port.Addr(), err
}
