// Command vetgate vets MCP servers and agent skills before they are installed.
package main

import (
	"context"
	"os"

	"github.com/vetgate/vetgate/internal/cli"
	"github.com/vetgate/vetgate/internal/sys/memory"
	"github.com/vetgate/vetgate/scan/fact"
)

func main() {
	fact.Memory = memory.Room()
	memory.Confine()
	memory.Pace()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Getenv, cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
