package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// words expands a command's words. A variable outside quotes, or a whole list,
// may give several.
func (s *posixScript) words(list []*syntax.Word) []data {
	words := make([]data, 0, len(list))
	for _, w := range list {
		if s.fuel < 0 {
			break
		}
		word := s.word(w)
		if hasBraces(w) {
			words = append(words, s.expandBraces(word)...)
			continue
		}
		if !splits(w) || !strings.ContainsAny(word.text, " \n") {
			words = append(words, word)
			continue
		}
		for field := range strings.FieldsSeq(word.text) {
			piece := s.literal(field)
			if decoded := fact.Find(word.origins, fact.Decoded); decoded != nil {
				piece.origins = fact.Union(piece.origins, []*fact.Origin{decoded})
			}
			words = append(words, piece)
			s.fuel--
			if !s.within(len(words), wordLimit) {
				break
			}
		}
	}
	return words
}

func hasBraces(w *syntax.Word) bool {
	return slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.Contains(lit.Value, "{")
	})
}

// innermostBraces matches a list of choices, or a range of letters.
var innermostBraces = text.Lazy(`\{([^{}]*,[^{}]*|[a-zA-Z]\.\.[a-zA-Z])\}`)

// expandBraces expands each {a,b} of a word, as far as fuel goes.
func (s *posixScript) expandBraces(word data) []data {
	var words []data
	for pending := []string{word.text}; len(pending) > 0 && s.fuel >= 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		found := innermostBraces().FindStringIndex(next)
		if found == nil {
			words = append(words, data{next, word.origins})
			continue
		}
		choices := strings.Split(next[found[0]+1:found[1]-1], ",")
		if letters := choices[0]; len(choices) == 1 {
			choices = nil
			for c := min(letters[0], letters[3]); c <= max(letters[0], letters[3]); c++ {
				choices = append(choices, string(rune(c)))
			}
		}
		for _, choice := range slices.Backward(choices) {
			if s.fuel -= 1 + (len(next)-found[1]+found[0])/bytesPerStep; s.fuel >= 0 {
				pending = append(pending, next[:found[0]]+choice+next[found[1]:])
			}
		}
	}
	return words
}

func splits(w *syntax.Word) bool {
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst:
			return true
		case *syntax.DblQuoted:
			if len(part.Parts) == 1 {
				p, ok := part.Parts[0].(*syntax.ParamExp)
				return ok && p.Param != nil && (p.Param.Value == "@" || p.Index != nil)
			}
		}
	}
	return false
}

func (s *posixScript) word(w *syntax.Word) data {
	if w == nil {
		return data{}
	}
	return s.parts(w.Parts, "")
}

// parts joins the pieces of a word. A backslash escapes only the characters in
// escapable, or any character where that is empty.
func (s *posixScript) parts(parts []syntax.WordPart, escapable string) data {
	if len(parts) == 1 {
		return s.part(parts[0], escapable)
	}
	var word stream
	for _, part := range parts {
		word.add(s.part(part, escapable))
	}
	return word.data()
}

func (s *posixScript) part(part syntax.WordPart, escapable string) data {
	switch part := part.(type) {
	case *syntax.Lit:
		return s.literal(unescape(part.Value, escapable))
	case *syntax.SglQuoted:
		if part.Dollar {
			return withEscapes(s.literal(part.Value), s.span(part))
		}
		return s.literal(part.Value)
	case *syntax.DblQuoted:
		return s.parts(part.Parts, "$`\"\\")
	case *syntax.ParamExp:
		return s.parameter(part)
	case *syntax.CmdSubst:
		return s.substitute(part, part.Stmts)
	case *syntax.ProcSubst:
		out := s.substitute(part, part.Stmts)
		file := s.unknown(s.span(part), out.origins...)
		s.pipes[file.text] = out
		if source := s.source; part.Op == syntax.CmdOut {
			s.sinks[file.text] = func(content data) {
				source, s.source = s.source, source
				s.statements(part.Stmts, content)
				source, s.source = s.source, source
			}
		}
		return file
	}
	return s.unknown(s.span(part), s.wordsIn(part).origins...)
}

func (s *posixScript) substitute(node syntax.Node, list []*syntax.Stmt) data {
	defer s.keepFolder()()
	defer s.isolate()()
	input := s.input
	var stdin data
	if readsInput(list) {
		stdin = input
	}
	out := s.statements(list, stdin)
	s.input = input
	if out.text = strings.TrimRight(out.text, "\n"); out.text == "" {
		return s.unknown(s.span(node), out.origins...)
	}
	return out
}

// readsInput reports whether a list opens with a filter: a known one, or an unknown
// program with nothing else to work on. Most that stand in a substitution leave the input alone.
func readsInput(list []*syntax.Stmt) bool {
	call := firstCall(list)
	if call == nil {
		return true
	}
	role := roleOf(call.Args[0].Lit())
	hasOperand := slices.ContainsFunc(call.Args[1:], func(w *syntax.Word) bool { return !strings.HasPrefix(w.Lit(), "-") })
	return slices.Contains([]string{"read", "search", "decode", "openssl", "dd", "tee"}, role) || !hasOperand && !tables().inert[call.Args[0].Lit()]
}

// parameter takes ${NAME:-default} at its default, which is what most users get.
func (s *posixScript) parameter(p *syntax.ParamExp) data {
	if p.Param == nil {
		return s.unknown(s.span(p), s.wordsIn(p).origins...)
	}
	if p.Length || p.Excl && s.watch != nil {
		s.wordsIn(p)
		return s.unknown(s.span(p))
	}
	if p.Index != nil {
		s.wordsIn(p.Index)
	}
	value, ok := s.argument(p.Param.Value)
	if !ok {
		value = s.variable(p.Param.Value, s.span(p))
	}
	if (p.Excl && p.Index == nil || s.references[p.Param.Value]) && syntax.ValidName(value.text) {
		value = s.variable(value.text, s.span(p))
	}
	if p.Flags != nil && strings.Contains(p.Flags.Value, "e") || p.Exp != nil && p.Exp.Op == syntax.OtherParamOps && p.Exp.Word.Lit() == "P" {
		s.expandAgain(value, s.span(p))
	}
	if p.Exp == nil && p.Repl == nil && p.Slice == nil {
		return value
	}
	if p.Exp != nil {
		switch op := p.Exp.Op; op {
		case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
			s.word(p.Exp.Word)
			return value
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			if s.watch == nil {
				return s.word(p.Exp.Word)
			}
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			if fallback := s.word(p.Exp.Word); fallback.text != "" && (value.text == "" || fact.IsUnknown(value.text)) {
				value = data{fallback.text, fact.Union(value.origins, fallback.origins)}
			}
			if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
				s.assign(p.Param.Value, value)
			}
			return value
		}
	}
	if edited, ok := edit(value.text, p); ok {
		return data{edited, value.origins}
	}
	return s.filtered(value, s.span(p), fact.Union(value.origins, s.wordsIn(p).origins))
}

// expandAgain runs the substitutions in a value, as a prompt and zsh's ${(e)a} do.
func (m *machine) expandAgain(value data, at fact.Span) {
	if !isUnknown(value) {
		value.text = ": <<END\n" + value.text + "\nEND"
	}
	m.runCode(&command{name: "sh", at: at}, fact.Shell, value)
}

// edit applies ${a#b}, ${a%b} or ${a/b/c}, where b and c are plain text and the value does not grow.
func edit(value string, p *syntax.ParamExp) (string, bool) {
	plain := func(w *syntax.Word) string {
		if w == nil || strings.ContainsAny(w.Lit(), `*?[\`) {
			return ""
		}
		return w.Lit()
	}
	switch {
	case fact.HasHole(value):
	case p.Repl != nil:
		old, replacement, times := plain(p.Repl.Orig), plain(p.Repl.With), 1
		if p.Repl.All {
			times = -1
		}
		if old != "" && len(replacement) <= len(old) && (replacement != "" || p.Repl.With == nil) {
			return strings.Replace(value, old, replacement, times), true
		}
	case p.Exp == nil || plain(p.Exp.Word) == "":
	case p.Exp.Op == syntax.RemSmallPrefix || p.Exp.Op == syntax.RemLargePrefix:
		return strings.TrimPrefix(value, plain(p.Exp.Word)), true
	case p.Exp.Op == syntax.RemSmallSuffix || p.Exp.Op == syntax.RemLargeSuffix:
		return strings.TrimSuffix(value, plain(p.Exp.Word)), true
	}
	return "", false
}

// wordsIn expands every word inside a construct that has no effect of its own,
// such as a test or a sum. A substitution there still runs.
func (s *posixScript) wordsIn(node syntax.Node) data {
	var words []data
	if !s.enter() {
		return data{}
	}
	defer s.leave()
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Word:
			words = append(words, s.word(n))
		case *syntax.CmdSubst: // zsh has them outside words
			words = append(words, s.substitute(n, n.Stmts))
		default:
			return true
		}
		return false
	})
	return joined(words)
}

func unescape(s, escapable string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (escapable == "" || strings.IndexByte(escapable, s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// Quote writes an argument list as a command line. Holes pass through.
func Quote(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n\"'`$\\|&;<>(){}[]#!") || i == 0 && strings.Contains(arg, "=") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
