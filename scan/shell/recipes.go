package shell

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/justfile"
	"github.com/vetgate/vetgate/scan/format/makefile"
)

func (m *machine) runMakefile(source fact.Snippet) {
	f := makefile.Read(source)
	m.adopt(&f.Facts)
	for _, included := range f.References { // a rule may have made it
		m.started(&command{name: "make", at: included.From}, m.fileOrigin(data{text: included.Path}, included.From))
	}
	for _, line := range f.Commands {
		// A shell that is found at run time, as by "which bash", is taken for one.
		if argv := Unwrapped(strings.Fields(line.Shell)); len(argv) > 0 && roleOf(argv[0]) != "shell" && IsInterpreter(argv[0]) {
			c := &command{name: ProgramName(argv[0]), at: line.At}
			m.runCode(c, c.language(), m.literal(line.Text))
		} else if strings.ContainsAny(line.Shell, ";|") {
			m.runRecipe(fact.Snippet{Text: line.Shell, At: line.At})
		}
		m.runRecipe(line.Snippet)
	}
}

func (m *machine) runJustfile(source fact.Snippet) {
	f := justfile.Read(source)
	m.adopt(&f.Facts)
	for _, script := range f.Scripts {
		if !m.runByShebang(script) {
			m.runRecipe(script)
		}
	}
}

// adopt takes over the gaps and the included files that a format's reader found.
func (m *machine) adopt(found *fact.Facts) {
	for i := range found.References {
		found.References[i].Context = m.scene
	}
	m.result.Add(found)
}

func (m *machine) runRecipe(script fact.Snippet) {
	defer m.isolate()()
	m.run(fact.Shell, script, data{})
}

// readsBuildFile has the file that a build tool is given read in the tool's language, whatever its name.
func (m *machine) readsBuildFile(c *command, language fact.Language) {
	a := parseArguments(c.args, []string{"-f", "--file", "--makefile", "--justfile", "-C", "--directory"}, false)
	folder, _ := a.get("-C", "--directory")
	file, isNamed := a.get("-f", "--file", "--makefile", "--justfile")
	switch {
	case m.watch != nil:
	case isInput(file.text):
		m.runCode(c, language, c.stdin)
	case isNamed:
		m.refer(file.text, language, c.at)
	case strings.HasPrefix(folder.text, "../"), language != fact.Dockerfile && m.scene.Trigger.Unasked():
		m.refer(path.Join(folder.text, string(language)+"file"), "", c.at)
	}
}
