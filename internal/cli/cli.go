// Package cli is the command line: one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/secret"
)

// Version is vetgate's version. A release build sets it.
var Version = "0.2.0"

// The exit codes.
const (
	exitOK         = 0
	exitNotVetted  = 1
	exitUsage      = 2
	exitStopped    = 130
	exitClosedPipe = 141
)

// Streams are a command's standard streams. Only the report goes to Out.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An invocation is one run of one command.
type invocation struct {
	Streams
	getenv func(string) string
	flags  *pflag.FlagSet
}

// An action runs a command whose flags have been parsed, and returns its exit code.
type action = func(ctx context.Context, args []string) (int, error)

type command struct {
	name, usage, summary string
	// examples are shown in the command's help.
	examples string
	// prepare defines the flags, and returns what to do once they are parsed.
	prepare func(*invocation) action
	// stopsItself is set if it answers a signal in its own time, with its own exit code.
	stopsItself bool
}

// A group is a heading of the help, and the commands under it.
type group struct {
	heading  string
	commands []command
}

func groups() []group {
	return []group{
		{"Commands that vet a target without running it", []command{scanCommand, diffCommand, gateCommand, hookCommand}},
		{"Commands that record a decision in your policy", []command{waiveCommand, rejectCommand, allowCommand}},
		{"Commands that run a target (only probe, pin, check and guard do)", []command{probeCommand, pinCommand, checkCommand, guardCommand}},
		{"Commands that offer vetgate to others", []command{mcpCommand, serveCommand}},
		{"Reference", []command{rulesCommand, explainCommand, completionCommand(), versionCommand}},
	}
}

// listedCommands are those that the help shows.
func listedCommands() (all []command) {
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// findCommand also knows the commands that only vetgate itself starts.
func findCommand(name string) (command, bool) {
	for _, c := range append(listedCommands(), workerCommand, hookGateCommand, hookStartCommand, hookScanCommand, insideCommand) {
		if c.name == name {
			return c, true
		}
	}
	return command{}, false
}

// Run runs vetgate with the arguments after the program's name, and returns its exit code.
func Run(ctx context.Context, args []string, getenv func(string) string, streams Streams) int {
	in := &invocation{Streams: streams, getenv: getenv}
	var named command
	if len(args) > 0 {
		named, _ = findCommand(args[0])
	}
	code, err := stoppably(ctx, named.stopsItself, func(ctx context.Context) (int, error) { return dispatch(ctx, args, in) })
	switch {
	case errors.Is(err, errStopped):
		return exitStopped
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case err != nil:
		in.warn(err.Error())
		return exitUsage
	}
	return code
}

func (in *invocation) warn(message string) {
	fmt.Fprintln(in.Err, "vetgate:", reporters.Escape(secret.Mask(message)))
}

func dispatch(ctx context.Context, args []string, in *invocation) (int, error) {
	switch {
	case len(args) == 0:
		return exitUsage, writeOverview(in.Err)
	case args[0] == "--version":
		args = []string{"version"}
	case args[0] == "help" && len(args) > 1 && !asksForHelp(args[1]):
		args = []string{args[1], "--help"}
	case asksForHelp(args[0]):
		return exitOK, writeOverview(in.Out)
	}
	c, ok := findCommand(args[0])
	if !ok {
		if _, err := os.Stat(args[0]); err == nil {
			return 0, fmt.Errorf("%q is not a command; to vet it, run: vetgate scan %s", args[0], args[0])
		}
		return 0, fmt.Errorf("%q is not a command; run \"vetgate --help\" for the list", args[0])
	}
	run := c.defineFlags(in)
	if err := in.flags.Parse(args[1:]); errors.Is(err, pflag.ErrHelp) {
		return exitOK, c.writeHelp(in)
	} else if unknown := new(pflag.NotExistError); errors.As(err, &unknown) && c.takesCommand() && in.flags.NArg() > 0 {
		return 0, fmt.Errorf("%w; if it is a flag of %q, put -- before the command", err, in.flags.Arg(0))
	} else if err != nil {
		return 0, fmt.Errorf("%w; run \"vetgate %s --help\" for the flags", err, c.name)
	}
	if err := checkValues(in.flags); err != nil {
		return 0, err
	}
	return run(ctx, in.flags.Args())
}

// checkValues refuses what no flag takes. An unset variable in a script must not pass for a flag that was left out.
func checkValues(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if d, notATime := flags.GetDuration(f.Name); notATime == nil && d <= 0 {
			err = fmt.Errorf("--%s takes a time above zero, such as 30s", f.Name)
		} else if (f.Name == "policy" || f.Name == "lock") && f.Value.String() == "" {
			err = fmt.Errorf("--%s needs a file", f.Name)
		}
	})
	return err
}

// takesCommand reports whether its arguments may be another program's command line.
func (c command) takesCommand() bool {
	return strings.HasSuffix(c.usage, "-- CMD") || strings.HasSuffix(c.usage, `"COMMAND"`)
}

// defineFlags gives in the command's flags, and returns what to do once they are parsed.
func (c command) defineFlags(in *invocation) action {
	in.flags = pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	in.flags.SetOutput(io.Discard)
	in.flags.SortFlags = false
	return c.prepare(in)
}
