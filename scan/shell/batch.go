package shell

import (
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// runBatch reads a batch file, or a line given to cmd, and takes every branch.
func (m *machine) runBatch(script fact.Snippet, stdin data) data {
	var out stream
	for next := 0; next < len(script.Text) && m.fuel >= 0; {
		start := next
		last, _ := text.FindLine(script.Text, start, func(line string) bool {
			return !strings.HasSuffix(line, "^\n") || batchRemark().MatchString(script.Text[start:])
		})
		next = last.End
		line := script.Slice(start, start+len(strings.TrimRight(script.Text[start:next], "\n")))
		if batchRemark().MatchString(line.Text) || !m.within(len(line.Text), statementLimit) {
			continue
		}
		out.add(m.batchStatement(line, stdin))
	}
	return out.data()
}

// batchStatement runs a line, and the body of a loop in it once for each item.
func (m *machine) batchStatement(line fact.Snippet, stdin data) data {
	if !m.enter() {
		return data{}
	}
	defer m.leave()
	m.fuel -= len(line.Text) / bytesPerStep
	loop := batchLoop().FindStringSubmatchIndex(line.Text)
	if loop == nil {
		if expanded := m.expandBatch(line); m.within(len(expanded), statementLimit) {
			return m.batchLine(batchTokens(expanded), stdin, line.At)
		}
		return data{}
	}
	var out stream
	out.add(m.batchStatement(line.Slice(0, loop[0]), stdin))
	var items []data
	if set := strings.TrimSpace(line.Text[loop[4]:loop[5]]); strings.HasPrefix(set, "'") || strings.HasPrefix(set, "`") {
		items = []data{m.batchStatement(fact.Snippet{Text: strings.ReplaceAll(strings.Trim(set, "'`"), "^", ""), At: line.At}, stdin)}
	} else {
		for _, token := range batchTokens(m.expandBatch(fact.Snippet{Text: set, At: line.At})) {
			if token.word != "" || items == nil {
				items = append(items, m.literal(token.word))
			}
		}
	}
	for _, item := range items {
		m.variables["%"+strings.ToUpper(line.Text[loop[2]:loop[3]])] = item
		out.add(m.batchStatement(line.Slice(loop[1], len(line.Text)), stdin))
	}
	return out.data()
}

// editBatch applies the "~start,length" or the "old=new" of %NAME:...%.
func (m *machine) editBatch(value, edit string) string {
	bounds, isSlice := strings.CutPrefix(edit, "~")
	old, replacement, replaces := strings.Cut(edit, "=")
	switch {
	case fact.HasHole(value):
	case isSlice:
		first, second, _ := strings.Cut(bounds, ",")
		start, _ := strconv.Atoi(first)
		if start < 0 {
			start += len(value)
		}
		value = value[min(max(start, 0), len(value)):]
		if length, err := strconv.Atoi(second); err == nil && length < 0 {
			return value[:max(len(value)+length, 0)]
		} else if err == nil {
			return value[:min(length, len(value))]
		}
	case replaces && old != "" && m.within(strings.Count(value, old)*len(replacement), statementLimit):
		return strings.ReplaceAll(value, old, replacement)
	}
	return value
}

var (
	batchRemark   = text.Lazy(`(?i)^[\s@]*(:|rem\b)`)
	batchVariable = text.Lazy(`%~\w*0|%%~?[A-Za-z]\b|[%!][A-Za-z_]\w*(?::[^%!\n]+)?[%!]`)
	// batchLoop matches a loop's head: its variable, and the items or the command that give it values.
	batchLoop = text.Lazy(`(?i)\bfor\s[^(\n]*?%%?([a-z])\s+in\s*\((.*?)\)\s*do\b`)
	// batchCondition matches what stands before the command that it governs.
	batchCondition = text.Lazy(`(?i)^(if( /i)?( not)? ((exist|defined|errorlevel) \S+|\S*==\S*|\S+ (==|equ|neq|lss|leq|gtr|geq) \S+)) `)
)

func (m *machine) expandBatch(line fact.Snippet) string {
	return batchVariable().ReplaceAllStringFunc(line.Text, func(written string) string {
		if strings.HasPrefix(written, "%~") {
			return "./" // the script's own folder
		}
		if m.fuel < 0 {
			return ""
		}
		if strings.HasPrefix(written, "%%") {
			return m.variable("%"+strings.ToUpper(written[len(written)-1:]), line.At).text
		}
		name, edit, _ := strings.Cut(strings.Trim(written, "%!"), ":")
		return m.editBatch(m.variable(strings.ToUpper(name), line.At).text, edit)
	})
}

// A batchToken is a word or, where operator is set, one of & | < >.
type batchToken struct {
	word     string
	operator byte
}

// longestCall is how far back a ")" looks for the "(" that would make it part of a word.
const longestCall = 256

func batchTokens(line string) []batchToken {
	var tokens []batchToken
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			tokens = append(tokens, batchToken{word: word.String()})
			word.Reset()
		}
	}
	for i, quoted := 0, false; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			word.WriteByte(c)
		case c == '^' && i+1 < len(line):
			if i++; line[i] != '\n' {
				word.WriteByte(line[i])
			}
		case strings.HasPrefix(line[i:], "2>&1"):
			i += len("2>&1") - 1
		case strings.IndexByte("&|<>\n", c) >= 0:
			endWord()
			if strings.HasPrefix(line[i:], "||") {
				c, i = '&', i+1
			}
			tokens = append(tokens, batchToken{operator: c})
		case c == ' ' || c == '\t' || c == ')' && !strings.Contains(word.String()[max(word.Len()-longestCall, 0):], "("):
			endWord()
		case word.Len() > 0 || strings.IndexByte("()", c) < 0:
			word.WriteByte(c)
		}
	}
	endWord()
	return append(tokens, batchToken{operator: '&'})
}

func (m *machine) batchLine(tokens []batchToken, stdin data, at fact.Span) data {
	var out stream
	var words, outputs []data
	var previous byte
	input := stdin
	for _, token := range tokens {
		switch word := m.literal(token.word); {
		case token.operator == '<' || token.operator == '>':
		case token.operator != 0 || strings.EqualFold(token.word, "else"):
			printed := m.batchCommand(words, input, at)
			for _, file := range outputs {
				m.writeFile(file, printed, at)
			}
			words, outputs, input = nil, nil, printed
			if token.operator != '|' {
				out.add(printed)
				input = stdin
			}
		case previous == '>':
			outputs = append(outputs, word)
		case previous == '<':
			input = m.readFile(word, at)
		default:
			words = append(words, word)
		}
		previous = token.operator
	}
	return out.data()
}

func (m *machine) batchCommand(words []data, stdin data, at fact.Span) data {
	const longestCondition = 8
	isConditional := false
	for len(words) > 0 {
		words[0].text = strings.TrimLeft(words[0].text, "@,;=")
		opening := textsOf(words[:min(len(words), longestCondition)])
		for i, word := range opening {
			opening[i] = strings.ReplaceAll(word, " ", "_")
		}
		condition := batchCondition().FindString(strings.Join(opening, " "))
		if condition == "" {
			break
		}
		words, isConditional = words[strings.Count(condition, " "):], true
	}
	if len(words) > 1 && strings.EqualFold(words[0].text, "set") {
		name, value, _ := strings.Cut(joined(words[1:]).text, "=")
		if prompted, ok := strings.CutPrefix(strings.ToUpper(name), "/P "); ok && stdin.text != "" {
			name, value = prompted, stdin.text
		}
		if isConditional {
			defer m.keepWorse()()
		}
		m.export(strings.ToUpper(name), m.literal(value), at)
		return data{}
	}
	return m.execute(words, stdin, at)
}
