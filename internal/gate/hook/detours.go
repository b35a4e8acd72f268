package hook

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/realpath"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	stopsAtError = text.Lazy(`\bset +(?:-\w*e|-\w*o +errexit)`)
	// checkedCd is for a script inside another's word, which resumesIn does not look into.
	checkedCd = text.Lazy(`^[^;&|\n]*(?:&&[^;\n]*(?:$|['"])|\|\|[^\n]*\b(?:exit|return)\b)`)
	leaves    = text.Lazy(`\b(?:exit|return)\b`)
)

// fails reports whether a command comes to nothing in this reading: it is a cd that fails, or runs only if that succeeds.
// After that, a script carries on in the folder that it was in.
func (s *script) fails(c *shell.Call) bool {
	switch at := c.At.Start; {
	case s.skipped.Start < at && at < s.skipped.End:
		return true
	case c.Name == "mkdir":
		for _, operand := range fileop.Operands(c.Args) {
			s.made[filepath.Clean(s.locate(s.folder, operand))] = true
		}
	case (c.Name == "cd" || c.Name == "pushd") && s.mayFail(c):
		end, isOutermost := s.resumes[at]
		isChecked := (!isOutermost || !strings.HasPrefix(c.At.Text(), c.Program)) && checkedCd().MatchString(s.text[min(at, len(s.text)):])
		s.hasDoubt = true
		if s.resumes != nil && !isChecked {
			s.skipped = text.Range{Start: at, End: end}
			return true
		}
	}
	return false
}

func (s *script) mayFail(cd *shell.Call) bool {
	operands := fileop.Operands(cd.Args)
	if len(operands) == 0 {
		return false
	}
	folder := filepath.Clean(s.locate(s.folder, operands[0]))
	return !realpath.IsFolder(folder) && !s.made[folder]
}

// resumesIn follows && and "|| exit", and "set -e" where neither tests the command.
func resumesIn(script string) map[int]int {
	resumes := map[int]int{}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return resumes
	}
	strict := stopsAtError().FindStringIndex(script)
	// Each statement is visited after the chain that it is in, which has told it where a failure leads.
	next := map[*syntax.Stmt]int{}
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		start := int(statement.Pos().Offset())
		end, isTested := next[statement]
		if !isTested && strict != nil && strict[0] < start {
			end = len(script)
		}
		switch chain, _ := statement.Cmd.(*syntax.BinaryCmd); {
		case chain == nil:
			resumes[start] = end
		case chain.Op == syntax.AndStmt:
			next[chain.X], next[chain.Y] = max(next[statement], int(chain.Y.End().Offset())), end
		case chain.Op == syntax.OrStmt && leaves().MatchString(script[chain.Y.Pos().Offset():chain.Y.End().Offset()]):
			next[chain.X] = len(script)
		default:
			next[chain.X] = 0
		}
		return true
	})
	return resumes
}
