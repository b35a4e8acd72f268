package shell

import "github.com/vetgate/vetgate/scan/fact"

// perform gives each role of commands.txt its meaning. The roles here may run
// other code, and record their own start, with where that code comes from.
func (m *machine) perform(c *command) data {
	switch c.role {
	case "wrapper", "env":
		return m.wrapper(c)
	case "shell":
		return m.shell(c)
	case "powershell", "cmd":
		return m.windowsShell(c)
	case "interpreter":
		return m.interpreter(c)
	case "eval":
		return m.eval(c)
	case "hand-over":
		return m.handOver(c)
	case "session":
		return m.session(c)
	case "trap":
		return m.runCode(c, fact.Shell, joined(c.parseLeading().first()))
	case "source":
		return m.runOperand(c, c.args)
	case "start":
		return m.start(c)
	case "opener", "system":
		return m.open(c)
	case "packages":
		return m.packageManager(c)
	case "":
		return m.unknownProgram(c)
	}
	m.started(c)
	return m.utility(c)
}

// utility handles the roles that only make, move or change data.
func (m *machine) utility(c *command) data {
	switch c.role {
	case "download":
		return m.download(c)
	case "socket":
		return m.socket(c)
	case "lookup":
		return m.lookup(c)
	case "alias":
		m.alias(c)
		return m.unknown(c.at)
	case "cd":
		m.changeFolder(c)
		return data{}
	case "which":
		return joined(c.parse().operands)
	case "join":
		return joinedBy("/", c.parse().operands)
	case "set":
		if len(c.args) == 0 {
			return m.environment(c.at)
		}
		return data{}
	case "upload", "cloud":
		return m.unknown(c.at, m.transfer(c)...)
	case "print":
		return c.printed()
	case "decode", "openssl":
		return m.decode(c)
	case "machine":
		return m.from(fact.Machine, c.at, c.name)
	case "clock":
		return m.from(fact.Clock, c.at, c.name)
	case "capture":
		m.emit(fact.Effect{Kind: fact.Observe, At: c.at, Object: c.name})
		return m.from(fact.Captured, c.at, c.name)
	case "test":
		m.tested = fact.Union(m.tested, lookedAt(c.at, originsIn(c.args)))
		return data{}
	}
	return m.fileCommand(c)
}
