package fileop

import (
	"regexp"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A Script is what sed does to a text.
type Script []substitution

type substitution struct {
	old      *regexp.Regexp
	new      string
	isGlobal bool
}

// Edits returns the files of a command of the role Edit or Rewrite. Its script is nil
// unless it is sed, with only substitutions that all its dialects read alike.
func (c Command) Edits() (files []string, script Script) {
	if c.Name != "sed" && c.Name != "gsed" {
		return Operands(c.Args), nil
	}
	var scripts []string
	isPlain := true
	for i, arg := range c.Args {
		switch {
		case i > 0 && c.Args[i-1] == "-e":
			scripts = append(scripts, arg)
		case strings.HasPrefix(arg, "-"):
			isPlain = isPlain && (arg == "-e" || arg == "-E" || arg == "-i" || arg == "--in-place" || strings.HasPrefix(arg, "-i."))
		case arg != "":
			files = append(files, arg)
		}
	}
	if !isPlain || len(files) == 0 {
		return files, nil
	} else if scripts == nil {
		scripts, files = files[:1], files[1:]
	}
	for _, written := range scripts {
		s, ok := readSubstitution(written)
		if script = append(script, s); !ok {
			return files, nil
		}
	}
	return files, script
}

// readSubstitution reads s/OLD/NEW/ and s/OLD/NEW/g, where OLD has no group, class or escape, and NEW is literal.
func readSubstitution(written string) (s substitution, ok bool) {
	if len(written) < 2 || written[0] != 's' || fact.HasHole(written) || strings.ContainsAny(written, "\\\n") {
		return s, false
	}
	parts := strings.Split(written[2:], written[1:2])
	if len(parts) != 3 || parts[0] == "" || strings.ContainsAny(parts[0], "[](){}+?|") || strings.Contains(parts[1], "&") || parts[2] != "" && parts[2] != "g" {
		return s, false
	}
	old, err := regexp.CompilePOSIX(parts[0])
	// Only at an end is an anchor one in every dialect.
	hasInnerAnchor := strings.ContainsAny(strings.TrimSuffix(strings.TrimPrefix(parts[0], "^"), "$"), "^$")
	return substitution{old, parts[1], parts[2] == "g"}, err == nil && !hasInnerAnchor
}

// Apply reports false if there is no script, or if the text and all that is put into it pass most bytes.
func (script Script) Apply(text string, most int) (string, bool) {
	room, lines := most-len(text), strings.Split(text, "\n")
	for _, s := range script {
		for i := 0; i < len(lines) && room >= 0 && (i < len(lines)-1 || lines[i] != ""); i++ {
			isFirst := true
			lines[i] = s.old.ReplaceAllStringFunc(lines[i], func(match string) string {
				if room < 0 || !isFirst && !s.isGlobal {
					return match
				}
				isFirst, room = false, room-len(s.new)
				return s.new
			})
		}
	}
	return strings.Join(lines, "\n"), script != nil && room >= 0
}
