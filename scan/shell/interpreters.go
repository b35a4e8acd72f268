package shell

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

func (c *command) language() fact.Language {
	switch language := walk.LanguageNamed(c.name); {
	case language.IsCode():
		return language
	case strings.HasPrefix(c.name, "py"):
		return fact.Python
	case tables().roles[c.name] == "interpreter":
		return fact.Foreign
	}
	return fact.Shell
}

// eval runs its words. PowerShell's runs its input instead, where it has some.
func (m *machine) eval(c *command) data {
	if c.name == "eval" {
		return m.runCode(c, fact.Shell, joined(c.args))
	}
	args := slices.DeleteFunc(slices.Clone(c.args), func(arg data) bool {
		return matches("-command|-typedefinition|-memberdefinition", strings.ToLower(arg.text))
	})
	if file, ok := parseArguments(args, []string{"-path", "-literalpath"}, false).get("-path", "-literalpath"); ok && c.name == "add-type" {
		return m.runFile(c, file)
	}
	if c.stdin.text != "" && (len(args) == 0 || m.loose) {
		return m.runCode(c, fact.PowerShell, c.stdin)
	}
	return m.runCode(c, fact.PowerShell, joined(args))
}

// handOver handles programs that give a shell the line after -c, or else their input.
func (m *machine) handOver(c *command) data {
	if line, ok := c.parse().get("-c", "--command"); ok {
		return m.runCode(c, fact.Shell, line)
	}
	if out, ok := m.runWrapped(c); ok {
		return out
	}
	return m.runCode(c, fact.Shell, c.stdin)
}

// session handles programs that take a command line among their other arguments.
func (m *machine) session(c *command) data {
	m.started(c)
	if out, ok := m.runWrapped(c); ok {
		return out
	}
	out := m.unknown(c.at)
	for _, arg := range c.args {
		if strings.Contains(arg.text, " ") || fact.IsUnknown(arg.text) && arg.holds(foreignCode) {
			out = out.plus(m.runCode(c, fact.Shell, arg))
		}
	}
	return out
}

// runOperand runs the script that a command names or, with none, its input.
func (m *machine) runOperand(c *command, operands []data) data {
	if len(operands) == 0 || isInput(operands[0].text) {
		return m.runCode(c, c.language(), c.stdin)
	}
	// In running text, what follows "| sh" is the rest of the sentence.
	if m.loose && c.stdin.text != "" && !strings.ContainsAny(strings.TrimRight(operands[0].text, "."), "./") {
		return m.runCode(c, c.language(), c.stdin)
	}
	return m.runFile(c, operands[0])
}

func (m *machine) shell(c *command) data {
	defer m.isolate()()
	c.args = slices.DeleteFunc(slices.Clone(c.args), func(arg data) bool { return len(arg.text) == 2 && arg.text[0] == '+' })
	a := c.parseLeading()
	if file, ok := a.get("--rcfile", "--init-file"); ok {
		m.runFile(c, file)
	}
	switch {
	case a.has("-c") && len(a.operands) > 0:
		if len(a.operands) > 1 {
			m.assign("0", a.operands[1])
			m.pending = a.operands[2:]
			defer func() { m.pending = nil }()
		}
		return m.runCode(c, fact.Shell, a.operands[0])
	case a.has("-n", "--version"):
		return m.unknown(c.at)
	case a.has("-s"):
		return m.runOperand(c, nil)
	}
	return m.runOperand(c, a.operands)
}

// windowsShell reads PowerShell's and cmd's command lines, whose options may
// be cut short and whose code runs to the end of the line.
func (m *machine) windowsShell(c *command) data {
	for i := 0; i < len(c.args); i++ {
		word := strings.ToLower(c.args[i].text)
		isOption := len(word) > 1 && (word[0] == '-' || word[0] == '/' && c.name == "cmd")
		abbreviates := func(name string) bool { return isOption && strings.HasPrefix(name, word[1:]) }
		rest := c.args[i+1:]
		switch {
		case len(rest) > 0 && (abbreviates("encodedcommand") || word == "-ec"):
			if strings.Contains(rest[0].text, " ") { // no base64, so the caller encodes it from this
				return m.runCode(c, fact.PowerShell, rest[0])
			}
			return m.runCode(c, fact.PowerShell, m.decoded("base64", rest[0], c.at))
		case abbreviates("file") || word == "-":
			return m.runOperand(c, rest)
		case abbreviates("command") || word == "/k":
			if len(rest) == 1 && rest[0].text == "-" {
				return m.runOperand(c, nil)
			}
			return m.runCode(c, c.language(), joined(rest))
		case abbreviates("executionpolicy") || abbreviates("windowstyle") || word == "-ep":
			i++
		case !isOption:
			return m.runCode(c, c.language(), joined(c.args[i:]))
		}
	}
	return m.runOperand(c, nil)
}

func (m *machine) interpreter(c *command) data {
	if words := c.managerModule(); words != nil {
		return m.execute(words, c.stdin, c.at)
	}
	a := c.parseLeading()
	inline := []string{"-e", "-E", "--eval"}
	switch language := c.language(); {
	case language == fact.Python:
		inline = []string{"-c"}
	case language.IsScript():
		inline = append(inline, "-p", "--print")
	case c.name == "php":
		inline = []string{"-r"}
	}
	if code, ok := a.all(inline...); ok {
		if a.has("-i") && c.language() == fact.Foreign { // Perl and Ruby edit files in place
			for _, file := range a.operands {
				m.writeFile(file, code, c.at)
			}
		}
		return m.runCode(c, c.language(), code)
	}
	if module, ok := a.get("-m"); ok {
		m.runFile(c, data{text: strings.ReplaceAll(module.text, ".", "/") + ".py"})
		if m.passOn(c); module.text == "code" || module.text == "pdb" || module.text == "asyncio" { // these read a program
			return m.runOperand(c, nil)
		}
		return m.passThrough(c)
	}
	if a.has("--check", "-c", "--version", "-V") || a.has("-v") && len(a.operands) == 0 && c.stdin.text == "" {
		return m.unknown(c.at)
	}
	if preload, ok := a.get("-r", "--require", "--import"); ok && c.language().IsScript() {
		m.runFile(c, preload)
	}
	return m.runOperand(c, a.operands)
}

var moduleOption = text.Lazy(`^-[bBdEiIOPqsSuvx]*m`)

// managerModule returns the words from "pip" on in "python -m pip". They are no longer Python's options.
func (c *command) managerModule() []data {
	// Only the word that opens with the option, or the one after it, can name the module.
	first := slices.IndexFunc(c.args, func(arg data) bool { return strings.HasPrefix(arg.text, "-") && moduleOption().MatchString(arg.text) })
	for end := first + 1; first >= 0 && end <= min(len(c.args), first+2); end++ {
		a := parseArguments(c.args[:end], c.valued(), true)
		if module, _ := a.get("-m"); module.text != "" {
			if module.text = strings.TrimSuffix(module.text, ".__main__"); tables().roles[module.text] != "packages" && !packages.IsInstaller(module.text) || a.has("-c", "-e") {
				break
			}
			return append([]data{module}, c.args[end:]...)
		}
	}
	return nil
}
