package packages

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// An Action is what a command line asks its program to do.
type Action string

// The actions, with what their operands are. Any other command line has none.
const (
	Add       Action = "add"       // packages; with none, the project's own
	Sync      Action = "sync"      // none: the project is installed from its lockfile
	Update    Action = "update"    // packages to move to their newest versions; with none, all
	Match     Action = "match"     // requirements files
	Inject    Action = "inject"    // an environment, then packages
	Remove    Action = "remove"    // packages; the rest of the project is put in place
	Repair    Action = "repair"    // none: the tool picks versions by itself
	Rebuild   Action = "rebuild"   // installed packages, or none for all: their install scripts are run
	Launch    Action = "launch"    // a package or an image, then what it is given
	Create    Action = "create"    // a starter kit's short name, then what it is given
	Start     Action = "start"     // a file, or a package with its registry's prefix
	Run       Action = "run"       // a command, in the project's environment
	Script    Action = "script"    // the name of one of the project's scripts
	Configure Action = "configure" // a setting and its value
	Trust     Action = "trust"     // a place from which packages may come from now on
	Edit      Action = "edit"      // fields of package.json and their values
	Pull      Action = "pull"      // an image, a model or a repository
	Build     Action = "build"     // the folder of a Dockerfile
	Enter     Action = "enter"     // a container, then a command
	Plugin    Action = "plugin"    // the source of a plugin, an extension or a skill, then any skills to take from it
	Market    Action = "market"    // the source of a marketplace
	Refresh   Action = "refresh"   // marketplaces to bring up to date
	Serve     Action = "serve"     // a server's name, then its command or URL
	Describe  Action = "describe"  // a server's name, then its entry in JSON
)

// A Command is a command line of a program that fetches things, sorted by commands.txt.
type Command struct {
	// Tool is the same for all of a tool's programs: npm for npx.
	Tool      string
	Ecosystem fact.Ecosystem
	Action    Action
	// Verb is the action as written, its words joined by dots.
	Verb string
	// Forms are the ways in which the operand of a Plugin or a Market may name its source.
	Forms    []string
	Options  []Option
	Operands []Word
	// Doubt is an unknown option before the first operand, which may be its value instead.
	Doubt string
}

// A Word is an argument, or the part of one that is an option's value.
type Word struct {
	Text string
	// Index says which argument it is.
	Index int
}

// An Option has the meaning that commands.txt gives it, and none if it is not listed.
type Option struct {
	Name, Meaning string
	Value         Word
}

// Values returns the values of the options that have any of the meanings, in order.
func (c *Command) Values(meanings ...string) []Word {
	var values []Word
	for _, o := range c.Options {
		if slices.Contains(meanings, o.Meaning) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Last returns the value of the last option with a meaning, which is the one that counts.
func (c *Command) Last(meaning string) (Word, bool) {
	if values := c.Values(meaning); len(values) > 0 {
		return values[len(values)-1], true
	}
	return Word{}, false
}

// Has reports whether any option has one of the meanings.
func (c *Command) Has(meanings ...string) bool { return len(c.Values(meanings...)) > 0 }

// ParseCommand sorts a program's arguments. It returns nil for a program that fetches nothing.
func ParseCommand(program string, args []string) *Command {
	row := grammar().programs[program]
	if row == nil {
		return nil
	}
	p := &parser{Command: &Command{Tool: row[0], Ecosystem: fact.Ecosystem(row[1])}, program: program, args: args}
	if len(row) > 2 {
		p.Action = Action(row[2])
	} else if p.readVerb(); p.Action == "" {
		return p.Command
	}
	p.Forms = grammar().forms[p.Tool+":"+p.Verb]
	for p.readOptions(); p.next < len(args); p.readOptions() {
		if len(p.Operands) == 0 {
			p.Doubt = p.unknown
		}
		p.takeOperand()
	}
	return p.Command
}

type parser struct {
	*Command
	program string
	args    []string
	next    int
	// ended is set once all that follows is operands.
	ended bool
	// unknown is the option just before the next argument, if it is not listed.
	unknown string
}

func (p *parser) takeOperand() {
	p.Operands = append(p.Operands, Word{p.args[p.next], p.next})
	p.next++
	// npm takes its own options from anywhere. The others hand the rest of the line on.
	p.ended = p.ended || p.program != "npm" && slices.Contains([]Action{Launch, Create, Start, Run, Script, Enter}, p.Action)
}

func (p *parser) readVerb() {
	verbs, prefix := grammar().verbs[p.Tool], ""
	for p.readOptions(); p.next < len(p.args); p.readOptions() {
		p.Verb = prefix + p.args[p.next]
		action, kept := verbs[p.Verb], verbs["="+p.Verb]
		switch {
		case action == "skip":
			p.next++
		case p.Tool == "cargo" && strings.HasPrefix(p.Verb, "+"): // a toolchain
		case action == unfinished:
			prefix = p.Verb + "."
		case action != "" && p.Verb != "*":
			p.Action = action
			p.next++
			return
		case kept != "":
			p.Action = kept
			return
		case p.unknown != "" && p.next+1 < len(p.args) && (verbs["*"] == "" || verbs[p.args[p.next+1]] != ""):
			// It was that option's value.
		default:
			p.Action = verbs[prefix+"*"]
			return
		}
		p.next++
	}
	p.Action = verbs[prefix+"-"]
}

// readOptions reads up to the next operand.
func (p *parser) readOptions() {
	for p.unknown = ""; p.next < len(p.args) && !p.ended; {
		word := p.args[p.next]
		if len(word) < 2 || word[0] != '-' {
			return
		}
		name, value, attached := strings.Cut(word, "=")
		if p.Action == Serve && len(p.Operands) > 1 && word != "--" {
			if _, _, listed := p.lookUp(name); !listed {
				return // it is the server's
			}
		}
		p.next++
		p.unknown = ""
		switch {
		case word == "--":
			p.ended = true
		case word[1] == '-' || p.Tool == "go":
			p.readOption(name, value, attached)
		default:
			p.readCluster(word)
		}
	}
}

// readCluster reads letters such as "-it", of which the last may have a value: "-qrfile".
func (p *parser) readCluster(word string) {
	for i := 1; i < len(word); i++ {
		name, rest := "-"+word[i:i+1], word[i+1:]
		if _, valued, _ := p.lookUp(name); valued || rest == "" || rest[0] == '=' {
			p.readOption(name, strings.TrimPrefix(rest, "="), rest != "")
			return
		}
		// A letter of a misspelt long option must not pass for -h.
		p.readOption(name, "", true)
		if p.Options[len(p.Options)-1].Meaning == "inert" {
			p.Options = p.Options[:len(p.Options)-1]
		}
	}
}

func (p *parser) readOption(name, value string, attached bool) {
	meaning, valued, listed := p.lookUp(name)
	o := Option{Name: name, Meaning: meaning, Value: Word{value, p.next - 1}}
	if !attached && p.next < len(p.args) {
		next := p.args[p.next]
		isBoolean := p.Ecosystem == fact.NPM && (next == "true" || next == "false")
		if attached = valued && (meaning != "editable" || !strings.HasPrefix(next, "-")) || isBoolean; attached {
			o.Value = Word{next, p.next}
			p.next++
		}
	}
	switch positive, isNegated := strings.CutPrefix(name, "--no-"); {
	case !valued && o.Value.Text == "false":
		p.unset(name)
		o = Option{Name: "--no-" + strings.TrimLeft(name, "-")}
	case isNegated && !listed:
		p.unset("--" + positive)
	case !listed && !attached:
		p.unknown = name
	}
	p.Options, p.ended = append(p.Options, o), meaning == "rest"
}

// unset takes back a switch, as in "--dry-run --no-dry-run".
func (p *parser) unset(name string) {
	if meaning, _, _ := p.lookUp(name); meaning != "" && meaning != "other" {
		p.Options = slices.DeleteFunc(p.Options, func(o Option) bool { return o.Name == name })
	}
}
