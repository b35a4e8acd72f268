package hook

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	// keepsAccess is a mode that takes nothing from the owner, and lets no stranger write.
	keepsAccess = text.Lazy(`^(0?7[0-7][0145]|[ugoa]*\+[rxX]+|[ug]*\+[rwxX]+|[go]+-[rwxX]+)$`)
	// plainMode does the same for a file that is neither a folder nor a program.
	plainMode = text.Lazy(`^0?6[046][04]$`)
)

// runListed gives each role of a program its meaning.
func (s *script) runListed(program string, args []string) {
	switch {
	case program == "find":
		s.search = args
	case program == "xargs" && len(s.search) > 0:
		program, args = "find", slices.Concat(s.search, args)
	case program != "grep":
		s.search = nil
	}
	op := fileop.Parse(program, args)
	for _, folder := range op.Folders {
		s.folder = s.locate(s.folder, folder)
	}
	operands := fileop.Operands(op.Args)
	s.handled = nil
	switch op.Role {
	case fileop.Remove:
		s.touch(change{removes: true}, operands...)
	case fileop.Mode:
		if len(operands) > 0 && plainMode().MatchString(operands[0]) {
			s.disable(operands, func(mode fs.FileMode) bool { return mode&0o100 != 0 })
		} else if len(operands) > 0 && !keepsAccess().MatchString(operands[0]) {
			s.touch(change{removes: true}, operands...)
		}
	case fileop.Owner:
		s.disable(operands, fs.FileMode.IsRegular)
	case fileop.Edit:
		s.touch(change{isEdit: true}, operands...)
		for _, operand := range operands {
			s.handled = append(s.handled, path.Base(operand))
		}
	case fileop.Rewrite, fileop.Restore:
		s.touch(change{}, operands...)
	case fileop.Find:
		s.find(op.Args)
	case fileop.Copy, fileop.Move, fileop.Link:
		for _, t := range op.Transfers() {
			s.transfer(op.Role, t)
		}
	default:
	}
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
			if _, err := os.Stat(f.path); err == nil && root.holds(place{written: f.path}) && fileop.IsGiven(args[i], []string{filepath.Base(f.path)}) {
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
