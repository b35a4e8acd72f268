package planner

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// Nearly any text parses as shell, so it takes more than that to tell a command
// from a package's name, a URL, a list or a document.

// A look is what a text, or one statement of it, appears to be.
type look int

const (
	likeCommand look = iota
	likeName         // it could be a program, and as well a package or a folder
	likeData
)

var (
	programName = text.Lazy(`^(?:[.:]|\[|(?:[\w.~/][\pL\pN_.+~/ -]*)?[\pL\pN_+]|(?:[.~]*|[A-Za-z]:)[/\\].*[^/:]|\w+(?:::\w+)+)$`)
	cmdlet      = text.Lazy(`^(?i:get|set|clear|show|test|write|pop|push)-[A-Za-z]+$|^\$`)
	// specifier matches what follows a name in a list of packages, or a key in a table.
	specifier = text.Lazy(`^(?:[=~!]?=.*|@|[v^~]?\d+(?:\.[\dx*]+)+\S*)$`)
	sentence  = text.Lazy(`^\p{Lu}\p{Ll}*,?(?: [^\s-]\S*){2,}$`)
	prompt    = text.Lazy(`(?m)^(?:PS [^>\n]*>|[A-Za-z]:\\[^>\n]*>)`)
	jsonStart = text.Lazy(`^(?:\[\s*)?\{?\s*"[^"\n]*"\s*:|^\[mcp_|^\w+:\s*\n|^\w+://`)
)

// looksOf takes a text for data if it opens as data does, and for a command if any statement is clearly one.
func looksOf(input string, language fact.Language) look {
	input = strings.TrimSpace(strings.ReplaceAll(input, "\r\n", "\n"))
	switch {
	case jsonStart().MatchString(input), prompt().MatchString(input):
		return likeData
	case language != fact.Shell && (strings.ContainsAny(input, " \t\n") || cmdlet().MatchString(input)):
		return likeCommand
	case len(input) > MaxCommandBytes || nesting(input) > deepestNesting:
		return likeName // the machine has said what it made of it
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(input), "")
	if err != nil || len(script.Stmts) == 0 {
		return likeName
	}
	is := func(l look) func(*syntax.Stmt) bool {
		return func(s *syntax.Stmt) bool { return lookOf(s, input) == l }
	}
	switch {
	case is(likeData)(script.Stmts[0]):
		return likeData
	case slices.ContainsFunc(script.Stmts, is(likeCommand)):
		return likeCommand
	}
	return likeName
}

// deepestNesting keeps the parser, which recurses, within its stack.
const deepestNesting = 20_000

func nesting(input string) int { return strings.Count(input, "(") + strings.Count(input, "{") }

func lookOf(statement *syntax.Stmt, input string) look {
	written := func(n syntax.Node) string { return input[n.Pos().Offset():min(int(n.End().Offset()), len(input))] }
	switch c := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return withoutNames(lookOf(c.X, input))
	case *syntax.Block:
		if len(c.Stmts) > 0 {
			return withoutNames(lookOf(c.Stmts[0], input))
		}
	case *syntax.CallExpr:
		if len(c.Args) == 0 {
			if strings.Contains(written(c.Assigns[0]), c.Assigns[0].Name.Value+"==") {
				return likeData
			}
			break
		}
		words := make([]string, len(c.Args))
		for i, word := range c.Args {
			words[i] = written(word)
		}
		return lookOfWords(words)
	}
	return likeCommand
}

// withoutNames is for a part of something that only a shell has, such as a pipeline.
func withoutNames(l look) look {
	if l == likeName {
		return likeCommand
	}
	return l
}

func lookOfWords(words []string) look {
	program := strings.TrimPrefix(strings.Trim(words[0], `"'`), `\`)
	isByName := !strings.Contains(program, "/") || path.IsAbs(program) && strings.HasSuffix(path.Dir(program), "bin")
	switch {
	case strings.Contains(program, "$"), isListed("lone-commands", program), isByName && isListed("lone-commands", shell.ProgramName(program)):
		return likeCommand
	case !programName().MatchString(program), sentence().MatchString(strings.Join(words, " ")), len(words) > 1 && strings.HasPrefix(words[1], "="),
		len(words) > 1 && isListed("instructions", strings.ToLower(program)):
		return likeData
	case len(words) == 1, len(words) == 2 && isListed("install-words", program), specifier().MatchString(words[1]) && !isListed("take-numbers", program):
		return likeName
	}
	return likeCommand
}
