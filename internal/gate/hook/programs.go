package hook

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

var (
	// keepsAccess is a mode that takes nothing from the owner, and lets no stranger write.
	keepsAccess = text.Lazy(`^(0?7[0-7][0145]|[ugoa]*\+[rxX]+|[ug]*\+[rwxX]+|[go]+-[rwxX]+)$`)
	// plainMode does the same for a file that is neither a folder nor a program.
	plainMode = text.Lazy(`^0?6[046][04]$`)
)

// runListed gives each role of the table of programs its meaning.
func (s *script) runListed(program string, args []string) {
	switch {
	case program == "git":
		program, args = s.gitCommand(args)
	case program == "find":
		s.search = args
	case program == "xargs" && len(s.search) > 0:
		program, args = "find", slices.Concat(s.search, args)
	case program != "grep":
		s.search = nil
	}
	operands := operandsOf(args)
	s.handled = nil
	switch role := roleOf(program, args); role {
	case "remove":
		s.touch(change{removes: true}, operands...)
	case "mode":
		if len(operands) > 0 && plainMode().MatchString(operands[0]) {
			s.disable(operands, func(mode fs.FileMode) bool { return mode&0o100 != 0 })
		} else if len(operands) > 0 && !keepsAccess().MatchString(operands[0]) {
			s.touch(change{removes: true}, operands...)
		}
	case "owner":
		s.disable(operands, fs.FileMode.IsRegular)
	case "edit":
		s.touch(change{isEdit: true}, operands...)
		for _, operand := range operands {
			s.handled = append(s.handled, path.Base(operand))
		}
	case "rewrite":
		s.touch(change{}, operands...)
	case "find":
		s.find(args)
	case "copy", "move", "link":
		if i := slices.IndexFunc(args, isDestinationFlag); i >= 0 && i+1 < len(args) {
			operands = append(operandsOf(slices.Concat(args[:i], args[i+2:])), args[i+1])
		}
		if last := len(operands) - 1; last > 0 {
			s.transfer(role, operands[:last], operands[last])
		}
	}
}

// gitCommand names git's command as a program of its own, and enters the folder that it runs in.
func (s *script) gitCommand(args []string) (program string, rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-C" && i+1 < len(args):
			i++
			s.folder = s.locate(s.folder, args[i])
		case arg == "-c":
			i++
		case !strings.HasPrefix(arg, "-"):
			return "git-" + arg, args[i+1:]
		}
	}
	return "git", nil
}

func roleOf(program string, args []string) string {
	for _, row := range listOf("programs").rows {
		if !slices.Contains(strings.Split(row[1], "|"), program) {
			continue
		}
		var wants, has, isRuledOut bool
		for _, word := range row[2:] {
			if unwanted, ok := strings.CutPrefix(word, "!"); ok {
				isRuledOut = isRuledOut || isGiven(unwanted, args)
			} else {
				wants, has = true, has || isGiven(word, args)
			}
		}
		if wants == has && !isRuledOut {
			return row[0]
		}
	}
	return ""
}

func isGiven(glob string, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		matches, _ := path.Match(glob, arg)
		return matches
	})
}

func operandsOf(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

func isDestinationFlag(arg string) bool {
	return arg == "-t" || arg == "--target-directory" || strings.EqualFold(arg, "-destination")
}

// disable takes away those of the operands that a change of access harms.
func (s *script) disable(operands []string, harms func(fs.FileMode) bool) {
	for _, operand := range operands {
		for _, match := range expand(s.locate(s.folder, operand)) {
			if info, err := os.Stat(match); err == nil && harms(info.Mode()) {
				s.touch(change{removes: true}, match)
			}
		}
	}
}

// find looks in the folder itself, and below it only at the usual files.
func (s *script) find(args []string) {
	root := place{written: filepath.Clean(s.locate(s.folder, args[0]))}
	for i := 1; i < len(args); i++ {
		if args[i-1] != "-name" && args[i-1] != "-iname" {
			continue
		}
		s.touch(change{removes: true}, filepath.Join(root.written, args[i]))
		for _, f := range s.usualFiles() {
			if _, err := os.Stat(f.path); err == nil && root.holds(place{written: f.path}) && isGiven(args[i], []string{filepath.Base(f.path)}) {
				s.touch(change{removes: true}, f.path)
			}
		}
	}
}

// usualFiles lists the files that matter to this user and this project.
func (s *script) usualFiles() []file {
	if s.usual == nil {
		s.usual = append(clientFiles(s.Getenv, s.reader.Dir), file{path: s.Policy})
	}
	return s.usual
}
