package livetest

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// asServer is the argument that turns a test binary into a mock, before its tests or its TestMain run.
const asServer = "livetest-server"

func init() {
	if len(os.Args) > 2 && os.Args[1] == asServer {
		serveStdio(folder(os.Args[2]))
		os.Exit(0)
	}
}

// Stdio returns a mock whose Argv starts it.
func Stdio(tb testing.TB, script Script) *Mock {
	tb.Helper()
	self, err := os.Executable()
	if err != nil {
		tb.Fatal(err)
	}
	m := newMock(tb, script)
	m.Argv = []string{self, asServer, string(m.dir)}
	return m
}

func serveStdio(dir folder) {
	c := &conversation{script: dir.beginRun()}
	dir.note("environ", strings.Join(os.Environ(), "\n"))
	time.Sleep(c.script.StartDelay)
	input := bufio.NewScanner(os.Stdin)
	input.Buffer(nil, 64<<20)
	for input.Scan() {
		r := dir.receive(input.Bytes())
		misbehave(c.script.Faults[r.Method])
		lines, notice := c.answer(r)
		for _, line := range append(lines, notice) {
			if line != "" {
				fmt.Println(line)
			}
		}
	}
}

func misbehave(fault Fault) {
	repeat := func(s string) {
		for block := strings.Repeat(s, 1000); ; {
			fmt.Print(block)
		}
	}
	switch fault {
	case Exit:
		fmt.Fprintln(os.Stderr, os.Getenv("LAST_WORDS"))
		os.Exit(3)
	case Flood:
		repeat(`{"jsonrpc":"2.0","method":"notifications/message","params":{}}` + "\n")
	case EndlessLine:
		repeat(strings.Repeat("x", 64))
	}
}
