package shell

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// fileCommand handles the roles that read, write or remove files.
func (m *machine) fileCommand(c *command) data {
	a := c.parse()
	a.prepend("-path", "-filepath", "-literalpath")
	switch c.role {
	case "read":
		return m.read(c, a)
	case "search":
		return m.search(c, a)
	case "find":
		return m.find(c, a)
	case "copy":
		m.copyFiles(c, a)
	case "pack":
		return m.pack(c, a)
	case "unpack":
		if c.name == "unzip" && a.has("-p", "-c") {
			return m.unknown(c.at, m.readAll(c, a.first()).origins...)
		}
		folder, isNamed := a.get("-d", "-destinationpath")
		if !isNamed && c.name != "unzip" && len(a.operands) > 1 {
			folder = a.operands[1]
		}
		m.unpack(m.readAll(c, a.first()), folder, c.at)
	case "tee":
		value, given := a.get("-value")
		if strings.HasSuffix(c.name, "-content") && !given && len(a.operands) == 2 {
			value, a.operands = a.operands[1], a.operands[:1]
		}
		for _, file := range a.operands {
			m.writeFile(file, c.stdin.plus(value), c.at)
		}
		return c.stdin
	case "delete":
		if len(a.operands) == 0 && c.stdin.holds(1<<fact.Listing) { // PowerShell's takes them from the pipe
			m.emit(fact.Effect{Kind: fact.Delete, At: c.at, Object: c.stdin.text, Inputs: c.stdin.origins})
		}
		for _, file := range a.operands {
			m.emit(fact.Effect{Kind: fact.Delete, At: c.at, Object: m.locate(file.text), Inputs: m.listedWhole(file)})
		}
	case "dd":
		return m.dd(c)
	case "chmod":
		for _, file := range a.operands[min(1, len(a.operands)):] {
			m.emit(fact.Effect{Kind: fact.SetMode, At: c.at, Object: file.text, Content: a.operands[0].text, Inputs: []*fact.Origin{m.fileOrigin(file, c.at)}})
		}
	case "crontab":
		if !a.has("-l", "-r", "-e") && (len(a.operands) > 0 && !m.isPlainWord(a.operands[0]) || c.stdin.text != "") {
			m.writeFile(data{text: "/var/spool/cron"}, m.readAll(c, a.operands), c.at)
		}
	}
	return data{}
}

// read handles cat and the filters that are like it.
func (m *machine) read(c *command, a arguments) data {
	output, _ := a.get("-o", "--output")
	if c.name == "uniq" && len(a.operands) == 2 {
		output, a.operands = a.operands[1], a.first()
	}
	content := m.readAll(c, a.operands)
	if c.name == "head" || c.name == "tail" || c.name == "cut" {
		content = m.excerpt(content)
	}
	if output.text != "" {
		m.writeFile(output, content, c.at)
	}
	return content
}

func (m *machine) copyFiles(c *command, a arguments) {
	if destination, ok := a.get("-destination", "-t", "--target-directory"); ok {
		a.operands = append(a.operands, destination)
	}
	last := len(a.operands) - 1
	if last < 1 {
		return
	}
	destination := a.operands[last]
	if c.name == "ln" && m.watch == nil && fingerprints.Startup.Holds(m.locate(a.operands[0].text)) {
		defer func() { m.links[destination.text] = m.locate(a.operands[0].text) }()
	}
	if !fingerprints.IsVital(m.locate(destination.text)) {
		m.writeFile(destination, m.readAll(c, a.operands[:last]), c.at)
		return
	}
	for _, file := range a.operands[:last] {
		m.writeFile(data{text: path.Join(destination.text, baseName(file.text))}, m.readFile(file, c.at), c.at)
	}
}

func (m *machine) dd(c *command) data {
	content := c.stdin
	var output data
	for _, arg := range c.args {
		if file, ok := strings.CutPrefix(arg.text, "if="); ok {
			content = m.readInput(c, data{file, arg.origins})
		} else if file, ok := strings.CutPrefix(arg.text, "of="); ok {
			output = data{file, arg.origins}
		}
	}
	if output.text == "" || isOutput(output.text) {
		return content
	}
	m.writeFile(output, content, c.at)
	return data{}
}

// enableUnits records that systemd is handed a unit that the script wrote or
// names by its path. Enabling a service that a package installed is nothing.
func (m *machine) enableUnits(c *command) {
	if !c.hasArg("enable|link") {
		return
	}
	for _, unit := range c.parse().operands {
		name := baseName(unit.text)
		if path.Ext(name) == "" {
			name += ".service"
		}
		if m.files[name] != nil || strings.Contains(unit.text, "/") {
			m.writeFile(data{text: "/etc/systemd/system/"}, m.readFile(data{text: path.Join(path.Dir(unit.text), name)}, c.at), c.at)
		}
	}
}

// isPlainWord reports whether running text goes on with a word, where a command would name a file.
func (m *machine) isPlainWord(operand data) bool {
	return m.loose && !strings.ContainsAny(operand.text, "./-") && !fact.HasHole(operand.text) && m.files[operand.text] == nil
}
