package shell

import (
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/text"
)

// term reads a word, a string, a variable or a bracket, with any members after it.
func (p *powerShell) term() data {
	start := p.next
	var value data
	switch rest := p.rest(); {
	case len(rest) > 2 && (rest[:2] == "@'" || rest[:2] == `@"`) && strings.HasPrefix(strings.TrimLeft(rest[2:], " \t"), "\n"):
		value = p.hereString()
	case p.peek() == '@' && len(rest) > 1 && p.variables[variableName(rest[1:len(rest)-len(strings.TrimLeftFunc(rest[1:], isNameRune))])].text != "":
		p.next++ // a table of arguments
		value = p.reuse(p.variables[variableName(p.take(wordEnd))])
		if urls := text.URLs(value.text); len(urls) > 0 {
			value.text = urls[0].Of(value.text)
		}
		return value
	case p.peek() == '\'' || p.peek() == '"':
		value = p.quoted()
	case p.peek() == '(' || p.peek() == '{' || len(rest) > 1 && strings.ContainsAny(rest[:1], "$@") && rest[1] == '(' || strings.HasPrefix(rest, "@{"):
		value = joined(p.bracket())
	case p.peek() == '[':
		p.next++
		value = data{text: p.take("]\n({")}
		if p.peek() == '(' || p.peek() == '{' { // an index or an attribute, which may hold commands
			return joined(p.bracket())
		}
		if p.skipAny("]") == 0 {
			p.next++
		}
		if strings.EqualFold(strings.TrimSuffix(value.text, "["), "char") && p.peek() != ':' && p.peek() != '[' {
			return p.characters(p.codes(), p.spanFrom(start))
		} else if p.peek() != ':' && p.peek() != '.' {
			return data{} // a cast
		}
	case p.atVariable():
		value = p.readVariable()
		if p.peek() == '\\' || p.peek() == '/' {
			return value.plus(p.bareWord())
		}
	default:
		value = p.bareWord()
		if p.next == start {
			p.next++
		}
		return value
	}
	return p.members(value, start)
}

func isNameRune(r rune) bool { return r < utf8.RuneSelf && text.IsWordByte(byte(r)) }

// hereString reads a string of many lines. Between double quotes it may hold commands.
func (p *powerShell) hereString() data {
	quote, start := p.rest()[1:2], p.next+2
	p.next = start
	body := p.takeUntil("\n" + quote + "@")
	if quote == "'" {
		return p.literal(body)
	}
	inner := powerShell{machine: p.machine, source: p.source.Slice(start, start+len(body)), functions: p.functions}
	return inner.interpolate("")
}

// quoted reads a string. A quote that nothing closes must not hide what follows it.
func (p *powerShell) quoted() data {
	quote := p.rest()[:1]
	p.next++
	if !strings.Contains(p.rest(), quote) {
		return data{}
	}
	if quote == "'" {
		return p.literal(p.takeUntil(quote))
	}
	value := p.interpolate(quote)
	p.next++
	return value
}

const wordEnd = " \t\n;|(){}>"

// bareWord reads a word, with any strings inside it.
func (p *powerShell) bareWord() data {
	var word stream
	for {
		word.add(p.interpolate(wordEnd + `'"`))
		if p.peek() != '\'' && p.peek() != '"' {
			return word.data()
		}
		word.add(p.quoted())
	}
}

// codes reads the number, or the list of them, after a cast.
func (p *powerShell) codes() data {
	if p.peek() == '(' || strings.HasPrefix(p.rest(), "@(") {
		return joined(p.bracket())
	}
	return data{text: p.take(wordEnd + "+,$[")}
}

func (p *powerShell) bracket() []data {
	p.take("({")
	p.next++
	if !p.enter() {
		return nil
	}
	defer p.leave()
	if p.source.Text[min(p.next, len(p.source.Text))-1] == '{' { // a block may be skipped
		defer p.keepWorse()()
	}
	values := p.statements(data{})
	p.next++
	return values
}

// interpolate reads text with variables in it, up to one of stops.
func (p *powerShell) interpolate(stops string) data {
	var value stream
	for stops += "$`"; p.fuel >= 0; {
		value.add(p.literal(p.take(stops)))
		switch rest := p.rest(); {
		case len(rest) < 2 || rest[0] != '$' && rest[0] != '`':
			if rest == "$" || rest == "`" {
				p.next++
			}
			return value.data()
		case rest[0] == '`':
			p.next += 2
			value.add(data{text: rest[1:2]})
		case rest[1] == '(':
			value.add(joined(p.bracket()))
		case p.atVariable():
			value.add(p.readVariable())
		default:
			p.next++
			value.add(data{text: "$"})
		}
	}
	return value.data()
}

func (p *powerShell) atVariable() bool {
	return p.peek() == '$' && variableUse().MatchString(p.ahead())
}

func (p *powerShell) readVariable() data {
	start := p.next
	m := variableUse().FindStringSubmatch(p.ahead())
	p.next += len(m[0])
	name := variableName(m[1] + m[2])
	if name == "profile" {
		return data{text: "~/Microsoft.PowerShell_profile.ps1"}
	}
	return p.variable(name, p.spanFrom(start))
}

func (p *powerShell) members(value data, start int) data {
	for p.peek() == '.' || strings.HasPrefix(p.rest(), "::") {
		p.skipAny(".:")
		nameStart := p.next
		for text.IsWordByte(p.peek()) {
			p.next++
		}
		if name := p.source.Text[nameStart:p.next]; p.peek() == '(' && p.fuel >= 0 {
			args := p.bracket()
			value = p.method(name, value, args, p.spanFrom(start))
		}
	}
	return value
}
