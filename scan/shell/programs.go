package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// ProgramName strips a program of its folder, case, Windows ending and version.
func ProgramName(program string) string {
	if tables().roles[program] != "" {
		return program
	}
	name := strings.ToLower(baseName(program))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	// Package managers also come as scripts on Windows, and as pnpm@9 under corepack.
	if i := strings.IndexAny(name, ".@"); i > 0 && tables().roles[name[:i]] == "packages" && (name[i] == '@' || name[i:] == ".bat" || name[i:] == ".ps1") {
		return name[:i]
	}
	if bare := strings.TrimRight(name, "0123456789."); bare != name && tables().roles[name] == "" && tables().roles[bare] != "" {
		return bare
	}
	return name
}

func roleOf(program string) string { return tables().roles[ProgramName(program)] }

// programLike returns the program that matters which a pattern such as "cu?l" names, or else the pattern.
func programLike(pattern string) string {
	for _, name := range slices.Sorted(maps.Keys(tables().roles)) {
		if ok, _ := path.Match(pattern, name); ok && strings.Trim(pattern, "*") != "" && tables().wrappable[tables().roles[name]] {
			return name
		}
	}
	return pattern
}

// IsShell reports whether a program runs command lines.
func IsShell(program string) bool {
	role := roleOf(program)
	return role == "shell" || role == "powershell" || role == "cmd"
}

// IsInterpreter reports whether a program runs scripts, in any language.
func IsInterpreter(program string) bool {
	role := roleOf(program)
	return IsShell(program) || role == "interpreter" || role == "eval" || role == "source"
}

// IsFollowed reports whether a program runs code in a language that is analysed.
func IsFollowed(program string) bool {
	return IsInterpreter(program) && (&command{name: ProgramName(program)}).language() != fact.Foreign
}

// Unwrapped returns an argument list from the program on that does the work.
func Unwrapped(argv []string) []string {
	for i, word := range argv {
		role := roleOf(word)
		if role != "wrapper" && role != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return argv[i:]
		}
	}
	return nil
}

// IsNetworkTool reports whether a program's one job is to reach another machine.
func IsNetworkTool(program string) bool {
	role := roleOf(program)
	return role == "download" || role == "lookup"
}

// IsCommand reports whether a line opens with a known program or an assignment.
func IsCommand(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	name, _, assigns := strings.Cut(word, "=")
	return roleOf(word) != "" || assigns && !strings.Contains(name, "(") || word == "export" || word == "git" || word == "mkdir"
}

// OnlyBuilds reports whether a program does no more than build, make folders or print.
func OnlyBuilds(program string) bool { return tables().builders[program] }

// BuildsAddon reports whether a program compiles or fetches a library's native part, or looks for what that needs.
func BuildsAddon(program string) bool { return tables().addonBuilders[program] }

// DescribesSystem reports whether a program is one that libraries start to learn or set up their surroundings.
func DescribesSystem(program string) bool { return tables().describers[program] }
