package shell

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A powerShell reads PowerShell, and any line of shell that the
// strict parser refused. It knows pipes, brackets, strings, variables and
// method calls, treats every branch as taken, and never fails.
type powerShell struct {
	*machine
	source fact.Snippet
	next   int
	// peer is the last socket that the script opened.
	peer data
	// functions holds the text of each function, from its parameters on.
	functions map[string]fact.Snippet
}

// plainMarks spells the curly quotes and long dashes that PowerShell accepts as plain ones. Offsets stay as they are.
var plainMarks = strings.NewReplacer("“", `  "`, "”", `"  `, "„", `  "`, "‘", "  '", "’", "'  ", "–", "  -", "—", "  -")

func (m *machine) runPowerShell(script fact.Snippet, stdin data) data {
	p := &powerShell{machine: m, source: script, functions: map[string]fact.Snippet{}}
	var out stream
	for p.next < len(script.Text) && m.fuel >= 0 {
		out.add(joined(p.statements(stdin)))
		p.next++ // a stray closing bracket
	}
	return out.data()
}

func (p *powerShell) peek() byte {
	if p.next >= len(p.source.Text) {
		return 0
	}
	return p.source.Text[p.next]
}

func (p *powerShell) rest() string { return p.source.Text[min(p.next, len(p.source.Text)):] }

func (p *powerShell) spanFrom(start int) fact.Span {
	end := min(p.next, len(p.source.Text))
	return p.source.Locate(min(start, end), max(len(strings.TrimRight(p.source.Text[:end], " \t")), min(start, end)))
}

// take consumes the bytes up to the first of stops.
func (p *powerShell) take(stops string) string {
	rest := p.rest()
	if i := strings.IndexAny(rest, stops); i >= 0 {
		rest = rest[:i]
	}
	p.next += len(rest)
	return rest
}

// skipAny consumes a run of the bytes in set, and returns its length.
func (p *powerShell) skipAny(set string) int {
	n := len(p.rest()) - len(strings.TrimLeft(p.rest(), set))
	p.next += n
	return n
}

// takeUntil consumes the bytes up to closer, and closer too.
func (p *powerShell) takeUntil(closer string) string {
	inside, _, _ := strings.Cut(p.rest(), closer)
	p.next += len(inside) + len(closer)
	return inside
}

func (p *powerShell) skipSpace() {
	for {
		switch rest := p.rest(); {
		case p.peek() == ' ' || p.peek() == '\t':
			p.next++
		case len(rest) > 1 && rest[1] == '\n' && strings.ContainsAny(rest[:1], "`^\\"):
			p.next += 2
		case strings.HasPrefix(rest, "<#"):
			p.takeUntil("#>")
		case p.peek() == '#':
			p.take("\n")
		default:
			return
		}
	}
}

// statements reads up to a closing bracket, and returns each statement's value.
func (p *powerShell) statements(stdin data) []data {
	var values []data
	for p.skipSpace(); p.rest() != "" && p.peek() != ')' && p.peek() != '}' && p.fuel >= 0; p.skipSpace() {
		start := p.next
		p.fuel--
		if value := p.statement(stdin); value.text != "" {
			values = append(values, value)
		}
		if p.next == start || p.peek() == ',' {
			p.next++
		}
	}
	return values
}

var (
	assignment    = text.Lazy(`^(?:\[[\w.\[\]]+\])?\$\{?([\w:]+)\}?\s*(\+?)=\s*`)
	namedVariable = text.Lazy(`\$([\w:]+)`)
	variableUse   = text.Lazy(`^\$(?:\{([^}\n]+)\}|((?i:env:|script:|global:|local:)?\w+))`)
)

// ahead returns as much of the text as a keyword or a name can take: a few marks' worth of one line.
func (p *powerShell) ahead() string {
	rest, marks := p.rest(), 16
	for i := range len(rest) {
		if c := rest[i]; !text.IsWordByte(c) && c != ' ' {
			if marks--; marks == 0 || c == '\n' {
				return rest[:i+1]
			}
		}
	}
	return rest
}

// skipKeyword consumes word and the space after it, if they come next.
func (p *powerShell) skipKeyword(word string) {
	if len(p.rest()) > len(word) && strings.EqualFold(p.rest()[:len(word)], word) && !text.IsWordByte(p.rest()[len(word)]) {
		p.next += len(word)
		p.skipSpace()
	}
}

func (p *powerShell) statement(stdin data) data {
	start := p.next
	if p.peek() == 'f' || p.peek() == 'F' {
		if m := declaration().FindStringSubmatch(p.ahead()); m != nil {
			p.next += len(m[0])
			p.declare(m[1])
			return data{}
		}
	}
	p.skipKeyword("return")
	var name string
	var earlier data
	if p.peek() == '$' || p.peek() == '[' {
		if m := assignment().FindStringSubmatch(p.ahead()); m != nil {
			name = m[1]
			p.next += len(m[0])
			if m[2] != "" {
				earlier = p.reuse(p.variables[variableName(name)])
			}
		}
	}
	value := p.element(stdin)
	for p.skipPipe() {
		p.variables["_"] = value
		value = p.element(p.reuse(value))
	}
	if name == "" {
		return value
	}
	if value = earlier.plus(value); strings.HasPrefix(strings.ToLower(name), "env:") {
		p.export(variableName(name), value, p.spanFrom(start))
	} else {
		p.assign(variableName(name), value)
	}
	return data{}
}

// skipPipe consumes the bar that joins two stages, which may open the next line.
func (p *powerShell) skipPipe() bool {
	after, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(p.rest(), "\n"), " \t"), "|")
	if !ok || strings.HasPrefix(after, "|") {
		return false
	}
	p.next = len(p.source.Text) - len(after)
	for p.skipSpace(); p.skipAny("\n") > 0; {
		p.skipSpace()
	}
	return true
}

// store reads the value after the "=" of "$a.b = c", "$a[0] = c" or "foreach ($a in c)", and
// adds it to the variable with which that opens.
func (p *powerShell) store(start int, stdin data) data {
	if !p.enter() {
		return data{}
	}
	defer p.leave()
	target := p.source.Text[start:min(p.next, len(p.source.Text))]
	value := p.statement(stdin)
	for _, found := range namedVariable().FindAllStringSubmatch(target, -1) {
		name := variableName(found[1])
		if earlier := p.variables[name]; strings.ContainsAny(target, ".[") && earlier.text != "" {
			value = joined([]data{p.reuse(earlier), value})
		}
		p.assign(name, value)
	}
	return data{}
}

// variableName folds case, and keeps capitals for the environment's variables.
func variableName(written string) string {
	if name, ok := strings.CutPrefix(strings.ToUpper(written), "ENV:"); ok {
		return name
	}
	return strings.ToLower(written[strings.IndexByte(written, ':')+1:])
}

// element reads one stage of a pipeline: a command or an expression.
func (p *powerShell) element(stdin data) data {
	p.skipSpace()
	p.skipKeyword("-join")
	start := p.next
	invoked := len(p.rest()) > 1 && (p.peek() == '&' && strings.ContainsAny(p.rest()[1:2], ` ($"'`) || strings.HasPrefix(p.rest(), ".("))
	if invoked {
		p.next++
	}
	isCommand := invoked || !strings.ContainsAny(p.rest()[:min(1, len(p.rest()))], `$([{"'@0123456789`)
	var words []data
	var outputs []data
	for p.skipSpace(); p.rest() != "" && strings.IndexByte("\n;|&)}", p.peek()) < 0 && (isCommand || p.peek() != ',') && p.within(len(words), wordLimit); p.skipSpace() {
		if p.peek() == '>' {
			p.skipAny(">& ")
			p.skipSpace() // a comment is no file
			outputs = append(outputs, p.term())
		} else if !isCommand && (p.peek() == '=' || len(words) == 1 && strings.EqualFold(p.rest()[:min(3, len(p.rest()))], "in ")) {
			if p.skipAny("=") == 0 {
				p.next += len("in")
			}
			p.skipAny(" \t\n")
			return p.store(start, stdin)
		} else if p.peek() == ',' || p.peek() == '+' && !isCommand {
			p.next++
		} else if word := p.term(); word.text != "" {
			words = append(words, word)
		}
	}
	value := p.evaluate(words, isCommand, stdin, p.spanFrom(start))
	for i := 1; i < len(words); i++ {
		if strings.EqualFold(words[i-1].text, "-outvariable") || strings.EqualFold(words[i-1].text, "-ov") {
			p.assign(variableName(words[i].text), value)
		}
	}
	for _, output := range outputs {
		p.writeFile(output, value, p.spanFrom(start))
	}
	return value
}

// evaluate runs the words of a command, or adds up those of an expression.
func (p *powerShell) evaluate(words []data, isCommand bool, stdin data, at fact.Span) data {
	switch {
	case len(words) == 0:
		return data{}
	case !isCommand:
		var sum stream
		for _, word := range words {
			sum.add(word)
		}
		return sum.data()
	case p.functions[strings.ToLower(words[0].text)].Text != "":
		if !p.enter() {
			return data{}
		}
		defer p.leave()
		p.variables["input"], p.variables["args"] = stdin, joined(words[1:])
		out := p.call(strings.ToLower(words[0].text), words[1:])
		if role := roleOf(words[0].text); role == "eval" || role == "download" { // it may never have been declared
			out = out.plus(p.execute(words, stdin, at))
		}
		return out
	case strings.HasSuffix(words[0].text, "=") || len(words) > 1 && words[1].text == "=": // an entry of a hash table
		if len(words) > 2 && roleOf(words[2].text) != "" {
			return p.execute(words[2:], stdin, at)
		}
		return joined(words)
	case words[0].text == "." && len(words) > 1 && roleOf(words[1].text) != "":
		return p.execute(words[1:], stdin, at)
	case len(words) > 2 && matches("set-variable|new-variable|sv|set", strings.ToLower(words[0].text)):
		if operands := parseArguments(words[1:], nil, false).operands; len(operands) > 0 {
			p.assign(variableName(operands[0].text), joined(operands[1:]))
		}
		return data{}
	case strings.EqualFold(words[0].text, "new-object") && len(words) > 1:
		operands := parseArguments(words[1:], nil, false).operands
		return p.method("new", joined(operands[:min(1, len(operands))]), operands[min(1, len(operands)):], at)
	}
	return p.execute(words, stdin, at)
}
