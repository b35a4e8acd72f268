package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// unknownProgram handles a program with no role: a file, a value, or a plain name.
func (m *machine) unknownProgram(c *command) data {
	switch c.name {
	case "git":
		return m.git(c)
	case "systemctl":
		m.enableUnits(c)
	case "make", "gmake":
		m.readsBuildFile(c, fact.Make)
	case "compgen":
		if c.hasArg("-e|-v|export|variable") {
			return m.environment(c.at)
		}
	case "just":
		m.readsBuildFile(c, fact.Just)
	}
	switch {
	case fact.IsUnknown(c.program.text), fact.Find(m.literal(c.name).origins, fact.Decoded) != nil:
		m.started(c, append(slices.Clip(c.program.origins), m.fileOrigin(c.program, c.at))...)
		m.runWritten(c, c.program)
	case strings.ContainsAny(c.program.text, `/\.`) && !strings.Contains(c.program.text, "://"):
		// A script of the target's is read in its own right.
		if out := m.runFile(c, c.program); walk.LanguageOfFile(c.name).IsCode() || strings.Contains(c.program.text, "=") {
			return out
		}
	default:
		m.started(c)
	}
	if tables().inert[c.name] {
		return m.passThrough(c)
	}
	return m.guess(c)
}

func (m *machine) fileOrigin(file data, at fact.Span) *fact.Origin {
	return &fact.Origin{Kind: fact.FileData, At: at, Detail: m.locate(file.text)}
}

// refer records that a file is run, in a language if that is known.
func (m *machine) refer(file string, as fact.Language, at fact.Span) {
	m.result.References = append(m.result.References, fact.Reference{From: at, Path: file, Runs: true, As: as, Context: m.scene})
}

func hasScheme(word string) bool {
	slash := strings.IndexByte(word, '/')
	return slash > 0 && strings.HasPrefix(word[slash-1:], "://") && !strings.Contains(word[:slash], " ")
}

// runFile records that a command takes its code from a file or a URL.
func (m *machine) runFile(c *command, file data) data {
	if content, ok := m.piped(file.text); ok {
		return m.runCode(c, c.language(), content)
	}
	if hasScheme(file.text) && (text.Host(file.text) != "" || fact.HasHole(file.text)) {
		m.started(c, m.fetch(file, c.at).origins...)
		return m.passThrough(c)
	}
	m.started(c, m.fileOrigin(file, c.at))
	m.runWritten(c, file)
	m.showFile(c, file)
	m.runCloned(c, file)
	if located := m.locate(file.text); strings.HasPrefix(located, "../") {
		file.text = located
	}
	var as fact.Language // a bare path in a document is more often a name than a command
	if IsInterpreter(c.name) || m.scene.Trigger > fact.Documented {
		as = c.language()
	}
	m.refer(file.text, as, c.at)
	out := m.passThrough(c)
	m.printers[out.text] = file.text
	return out
}

// runWritten reads a file that is run, if the script itself wrote its text.
func (m *machine) runWritten(c *command, file data) {
	name := baseName(file.text)
	written := m.files[name]
	if written == nil {
		if IsInterpreter(c.name) {
			m.noteUnseen(c, m.saved[name])
		}
		return
	}
	delete(m.files, name) // it may run itself
	language := c.language()
	if named := walk.LanguageOfFile(name); named.IsCode() && !IsInterpreter(c.name) {
		language = named
	}
	m.runCode(c, language, written.data())
}

// runCode records that a command runs data as its program, and reads as much
// of that program as is known.
func (m *machine) runCode(c *command, language fact.Language, code data) data {
	if strings.Contains(code.text, cutShort) {
		m.fuel = -1
	}
	decoded := fact.Find(code.origins, fact.Decoded)
	if original, ok := m.rewritten[strings.TrimSpace(code.text)]; ok && !code.holds(foreignCode) {
		m.notUnderstood(c.at, "it runs code that another command rewrites first")
		code.text = original.text
	}
	if code.text = strings.TrimSpace(code.text); code.text == "" || fact.IsUnknown(code.text) {
		m.started(c, code.origins...)
		m.showSource(c, code)
		if program, ok := m.printers[code.text]; !ok {
			m.noteUnseen(c, code.origins)
		} else if m.scene.IsLive() && !m.loose {
			m.result.Generators = append(m.result.Generators, fact.Snippet{Text: program, At: c.at})
		}
		for _, o := range code.origins {
			if o.Kind == fact.FileData { // as in "cat logo.png | sh"
				m.refer(o.Detail, "", c.at)
			}
		}
		return m.unknown(c.at)
	}
	outer := m.scene
	defer func() { m.scene = outer }()
	// Data that is only a part of the program may be just an argument in it.
	if decoded != nil && decoded.Detail != "" {
		m.started(c, decoded)
		m.scene.Decoded = decoded
	} else {
		m.started(c)
	}
	if fact.Find(code.origins, fact.ToolInput) != nil {
		m.emit(fact.Effect{Kind: fact.RunShell, At: c.at, Object: code.text, Inputs: code.origins})
	}
	script := fact.Snippet{Text: code.text, At: c.at}
	stdin := c.stdin
	if strings.Contains(stdin.text, code.text) {
		stdin = data{}
	}
	if language.IsCommands() {
		return m.run(language, script, stdin)
	}
	m.fuel -= len(code.text) / bytesPerStep
	if language == fact.Foreign && c.name != "osascript" && slices.ContainsFunc(text.URLs(code.text), func(url text.Range) bool { return isForeign(url.Of(code.text)) }) {
		m.notUnderstood(c.at, "it runs code that holds a web address, in a language that vetgate cannot analyse")
	}
	m.result.Code = append(m.result.Code, fact.Code{Snippet: script, Language: language, Context: m.scene, Stdin: stdin.origins, Holes: m.originsOf})
	return m.unknown(c.at, stdin.origins...)
}

// noteUnseen leaves a gap for code that was not seen, unless it is known to come from elsewhere.
func (m *machine) noteUnseen(c *command, code []*fact.Origin) {
	isWording := m.loose || c.name == "source" && len(c.args) == 0 // as in the head of a table
	if (unseen.In(code) || fact.Find(code, fact.Captured) != nil) && fact.KindsOf(code)&foreignCode == 0 && !isWording {
		m.notUnderstood(c.at, "it runs the output of another program as code, and that output is only known when it runs")
	}
}

// alias reads both "alias a=b" and "Set-Alias a b".
func (m *machine) alias(c *command) {
	operands := c.parse().operands
	for _, operand := range operands {
		if name, value, ok := strings.Cut(operand.text, "="); ok {
			m.aliases[ProgramName(name)] = value
		}
	}
	if c.name != "alias" && len(operands) == 2 {
		m.aliases[ProgramName(operands[0].text)] = operands[1].text
	}
}

// start handles PowerShell's Start-Process, which also opens pages and documents.
func (m *machine) start(c *command) data {
	a := c.parse()
	a.prepend("-filepath", "-execute")
	if len(a.operands) == 0 || strings.Contains(a.operands[0].text, "://") {
		return data{}
	}
	list, _ := a.get("-argumentlist", "-args", "-argument")
	words := []data{a.operands[0]}
	for word := range strings.FieldsSeq(joined(append([]data{list}, a.operands[1:]...)).text) {
		words = append(words, m.literal(strings.Trim(word, `"`)))
	}
	return m.execute(words, data{}, c.at)
}

// open handles programs that run or install the file they are given. A system's
// package manager is mostly given names, so there only a package's file counts.
func (m *machine) open(c *command) data {
	for _, operand := range c.parse().operands {
		file, isScriptlet := strings.CutPrefix(operand.text, "/i:")
		isPage := strings.Contains(file, "://") && !isScriptlet
		operand.text = file
		isSwitch := strings.HasPrefix(operand.text, "/") && len(operand.text) <= len("/quiet") || operand.text == "attach"
		if c.role == "opener" && !isSwitch && !isPage || tables().packageEndings[strings.ToLower(path.Ext(operand.text))] {
			if c.name == "rundll" { // the name of a function follows
				operand.text, _, _ = strings.Cut(operand.text, ",")
			}
			return m.runFile(c, operand)
		}
	}
	m.started(c)
	return data{}
}
