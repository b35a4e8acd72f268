package shell

import (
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
		if argv := Unwrapped(strings.Fields(line.Shell)); len(argv) > 0 && tables().roles[ProgramName(argv[0])] != "shell" && IsInterpreter(argv[0]) {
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
	if folder, ok := parseArguments(c.args, []string{"-C", "--directory"}, false).get("-C", "--directory"); ok && m.watch == nil {
		m.takesCodeFrom(folder.text, c.at)
	}
	options := []string{"-f", "--file", "--makefile", "--justfile"}
	switch file, ok := parseArguments(c.args, options, false).get(options...); {
	case m.watch != nil || !ok:
	case isInput(file.text):
		m.runCode(c, language, c.stdin)
	default:
		m.result.References = append(m.result.References, fact.Reference{From: c.at, Path: file.text, Runs: true, As: language, Context: m.scene})
	}
}
