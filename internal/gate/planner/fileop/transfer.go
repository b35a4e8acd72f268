package fileop

import (
	"path"
	"slices"
	"strings"
)

// A Transfer is one reading of a command that copies, moves or links.
type Transfer struct {
	// Sources are empty if they come through a pipe.
	Sources     []string
	Destination string
	// IsFromLink is set if a relative source starts at the new link's folder.
	IsFromLink bool

	program string
	// isInto is set if the destination can only be a folder.
	isInto bool
	// switches holds the options that take no value, each letter by itself.
	switches []string
}

// Transfers returns what a command of the role Copy, Move or Link does. There are two readings
// if its last operand may be the value of an option that is not known.
func (c Command) Transfers() []Transfer {
	t, sure := c.sortArguments()
	t.IsFromLink = c.Role == Link && t.has("-s", "--symbolic") && !t.has("-r", "--relative")
	operands := t.Sources
	upTo := func(end int) Transfer {
		t.Sources, t.Destination = operands[:end-1], operands[end-1]
		return t
	}
	switch {
	case strings.HasSuffix(c.Name, "install") && t.has("-d", "--directory"):
		return nil
	case t.Destination != "":
		return []Transfer{t}
	case len(operands) == 1 && c.Role == Link:
		t.Destination, t.isInto = ".", true
		return []Transfer{t}
	case len(operands) < 2:
		return nil
	case c.Name == "robocopy": // the rest choose among the files
		return []Transfer{upTo(2)}
	case sure >= 2 && sure < len(operands):
		return []Transfer{upTo(sure), upTo(len(operands))}
	}
	return []Transfer{upTo(len(operands))}
}

// sortArguments leaves all operands among the sources. Those after the first sure may be options' values.
func (c Command) sortArguments() (t Transfer, sure int) {
	t.program = c.Name
	var named []string
	mayBeValue := false
	for args := c.Args; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--" {
			t.Sources = append(t.Sources, args[1:]...)
			sure = len(t.Sources)
			break
		}
		if !strings.HasPrefix(arg, "-") {
			if !c.isWindowsSwitch(arg) && arg != "" {
				if t.Sources = append(t.Sources, arg); !mayBeValue {
					sure = len(t.Sources)
				}
			}
			mayBeValue = false
			continue
		}
		meaning, value := t.readOption(arg)
		if mayBeValue = meaning == "unknown"; value == "" && meaning != "switch" && !mayBeValue && len(args) > 1 {
			args, value = args[1:], args[1]
		}
		switch meaning {
		case "source":
			named = append(named, value)
		case "destination", "folder":
			t.Destination, t.isInto = value, meaning == "folder"
		}
	}
	t.Sources = append(named, t.Sources...)
	return t, sure + len(named)
}

func (c Command) isWindowsSwitch(arg string) bool {
	return strings.LastIndexByte(arg, '/') == 0 && slices.Contains([]string{"copy", "move", "xcopy", "robocopy"}, c.Name)
}

// readOption returns the meaning of an option, or of the last in a cluster, and any value that is joined to it.
func (t *Transfer) readOption(arg string) (meaning, value string) {
	valued := wordsFor("valued", t.program)
	if name, value, isJoined := strings.Cut(arg, "="); strings.HasPrefix(name, "--") {
		switch t.switches = append(t.switches, name); {
		case strings.HasPrefix(name, "--t") && slices.Contains(valued, "-t"): // --target-directory, however short
			return "folder", value
		case isJoined:
			return "switch", ""
		case slices.Contains(valued, name):
			return "valued", ""
		}
		return "unknown", ""
	}
	// In PowerShell, cp and mv take its parameters too. A short word is a cluster of letters.
	name, value, _ := strings.Cut(arg, ":")
	if isCluster := valued != nil && len(name) < len("-path"); !isCluster {
		for _, meaning := range []string{"destination", "source", "switch", "valued"} {
			if slices.ContainsFunc(wordsFor("parameters", meaning), func(p string) bool { return len(name) > 2 && strings.HasPrefix(p, strings.ToLower(name)) }) {
				return meaning, value
			}
		}
	}
	if valued == nil {
		return "unknown", ""
	}
	for i := 1; i < len(arg); i++ {
		switch letter := "-" + arg[i:i+1]; {
		case !slices.Contains(valued, letter):
			t.switches = append(t.switches, letter)
		case letter == "-t":
			return "folder", arg[i+1:]
		default:
			return "valued", arg[i+1:]
		}
	}
	return "switch", ""
}

func (t Transfer) has(switches ...string) bool {
	return slices.ContainsFunc(switches, func(s string) bool { return slices.Contains(t.switches, s) })
}

// Below returns the path that a source gets in the destination, or "" if it takes that place itself.
// isFolder says whether the destination is one already.
func (t Transfer) Below(source string, isFolder bool) string {
	source = strings.ReplaceAll(source, `\`, "/")
	isRsync := t.program == "rsync"
	switch {
	case t.has("--parents") || isRsync && t.has("-R", "--relative"):
		if _, marked, ok := strings.Cut(source, "/./"); ok && isRsync {
			return marked
		}
		return source
	case strings.HasSuffix("/"+source, "/."), isRsync && strings.HasSuffix(source, "/"), t.has("-T", "--no-target-directory"),
		slices.Contains([]string{"ditto", "xcopy", "robocopy"}, t.program) && path.Ext(source) == "":
		return ""
	case isFolder || t.isInto || len(t.Sources) > 1 || strings.HasSuffix(t.Destination, "/") || strings.Contains(source, "*"):
		return path.Base(source)
	}
	return ""
}
