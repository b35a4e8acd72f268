package source

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A program's subcommand runs only when somebody names it. That is the user, unless the target does it for them.

var (
	// startsServer matches the name of a command that runs when none is given, or that a client would launch.
	startsServer = text.Lazy(`^[^a-z]|^$|serve|start|run|mcp|stdio|http|sse`)
	// setsArguments matches code that changes its own command line, or parses another.
	setsArguments = text.Lazy(`process\.argv(?:\[\w+\])? ?=[^=]|process\.argv\.(?:push|splice|unshift)|\.parse\(\[|(?:\.parseAsync|(?:program|cli)\.parse)\((?:[^)\sap]|a[^r]|p[^r])`)
	// startsScript matches the start of a script, in a line or in a list, and the word that follows it. It opens with one of scriptMarks.
	scriptMarks  = []string{".js", ".ts", ".cjs", ".mjs", ".cts", ".mts", "node"}
	startsScript = text.Lazy(`^(?:\.[cm]?[jt]s|node["', ]+[\w./]+)["']?[, ]\s*\[?["']?([a-z][\w:-]*)`)
)

// addsSubcommand reports whether a call gives a command line's parser the function for a command that the user has to name.
func (in *interpreter) addsSubcommand(c *call) bool {
	declared, m := c, c.scope.module
	for c.name == "action" && declared.name != "command" && declared.receiver != nil && declared.receiver.madeBy != nil {
		declared = declared.receiver.madeBy
	}
	if !declared.isMethod || declared.name != "command" || m.Language == fact.Python || m.isBundle() || m.dependency != "" || m.Embedded {
		return false
	}
	usage, known := declared.arg(0).known()
	if !known || startsServer().MatchString(usage) || declared.names("isDefault") {
		return false
	}
	name, _, _ := strings.Cut(usage, " ")
	return !m.matches(setsArguments()) && !in.ownCommands()[name]
}

// ownCommands returns the first arguments with which the target's code and manifests start its scripts.
func (in *interpreter) ownCommands() map[string]bool {
	if in.started == nil {
		in.started = map[string]bool{}
		for f := range in.files.All() {
			if f.Language != fact.Markdown && !f.IsDependency() && !f.IsTest() {
				in.noteStarts(f.Text)
			}
		}
	}
	return in.started
}

// noteStarts tries the pattern only at its marks, since a framework has tens of megabytes of code.
func (in *interpreter) noteStarts(code string) {
	const longestStart = 512
	for _, mark := range scriptMarks {
		for rest, i := code, strings.Index(code, mark); i >= 0; i = strings.Index(rest, mark) {
			rest = rest[i:]
			if match := startsScript().FindStringSubmatch(rest[:min(len(rest), longestStart)]); match != nil {
				in.started[match[1]] = true
			}
			rest = rest[len(mark):]
		}
	}
}
