package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// noteOtherProgram notes a server's package that only stands beside what is started, as in
// "npx -p approved other". The launcher then finds that program on this machine.
func noteOtherProgram(in planner.Install, facts *fact.Target, gating *fact.Gating) {
	provides := func(f *fact.File) bool { return declaresProgram(f, in.Starts) }
	if in.Starts != "" && gating.Role == fact.AsServer && len(facts.Files) > 0 && !slices.ContainsFunc(facts.Files, provides) {
		gating.Unresolved = append(slices.Clip(gating.Unresolved), fact.Remark{At: in.At, Text: "the program that is started is not one of the server's package"})
	}
}

var entryPoint = text.Lazy(`(?m)(?:^|["'])\s*([\w.-]+)["']?\s*=\s*["']?[\w.]+:[\w.]+`)

func declaresProgram(f *fact.File, program string) bool {
	switch {
	case f.Path == "package.json":
		root, _ := document.Parse(fact.JSON, f.Snippet())
		bin := root.Get("bin")
		return bin.Get(program) != nil || bin.Is(document.Scalar) && path.Base(root.Get("name").String()) == program
	case slices.Contains([]string{"entry_points.txt", "pyproject.toml", "setup.py", "setup.cfg"}, f.Name()):
		return slices.ContainsFunc(entryPoint().FindAllStringSubmatch(f.Text, -1), func(m []string) bool { return m[1] == program })
	}
	return strings.HasSuffix(f.Path, ".data/scripts/"+program)
}
