// Command vetgate vets MCP servers and agent skills before they are installed.
package main

import (
	"context"
	"os"

	"github.com/vetgate/vetgate/internal/cli"
	"github.com/vetgate/vetgate/internal/sys/memory"
)

func main() {
	memory.Confine()
	memory.Pace()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Getenv, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
