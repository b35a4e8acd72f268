package source

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	// holeCount leaves the higher holes to package shell.
	holeCount = 1<<16 - 1
	maxText   = 1 << 20
)

// text returns v as it would stand in a string. Of several choices it takes the first.
func (in *interpreter) text(v *value) string {
	switch {
	case v == nil:
		return string(fact.Hole(0))
	case v.choices != nil:
		return in.texts(v)[0].text
	case v.kind != notText:
		return v.text
	case v.handle != nil && v.handle.kind == fileHandle:
		return in.text(v.handle.target) // which is older than v, so this ends
	case v.shared:
		return string(fact.Hole(0))
	case v.hole == 0:
		slot := in.holesMade%holeCount + 1
		in.holesMade++
		v.hole = fact.Hole(slot)
		in.holes[v.hole] = v
	}
	return string(v.hole)
}

// texts returns each string that v may be, with its origins. There is at least one.
func (in *interpreter) texts(v *value) []*value {
	var all []*value
	for _, option := range v.options() {
		if option = option.forced(); option.isText() {
			all = append(all, option)
		}
	}
	for _, option := range v.options() {
		// Next to a known string, such as a default, an unknown one adds only its data.
		if option = option.forced(); !option.isText() && (len(all) == 0 || len(option.taint()) > 0) {
			all = append(all, textValue(in.text(option), option.taint()))
		}
	}
	if len(all) == 0 {
		return []*value{textValue(in.text(nil), nil)}
	}
	return all
}

// holesOf gives the data behind each hole of a string. Once holes are being used
// again, any of the string's own data may be behind any of them.
func (in *interpreter) holesOf(s *value) func(rune) []*fact.Origin {
	return func(hole rune) []*fact.Origin {
		if in.holesMade > holeCount {
			return fact.Union(in.holes[hole].taint(), fact.AsGuesses(s.origins))
		}
		return in.holes[hole].taint()
	}
}

// noteAssembled hands on a command that is put together from pieces, so that it
// is judged at least as the same literal in one piece would be.
func (in *interpreter) noteAssembled(v *value, n *program.Node, s *scope) *value {
	if whole, known := v.known(); known && strings.Contains(whole, "://") && strings.Contains(whole, "|") && !s.module.isBundle() {
		if command, ok := shell.CommandIn(whole, strings.Index(whole, "://")); ok {
			in.facts.Code = append(in.facts.Code, fact.Code{
				Snippet: fact.Snippet{Text: command.Of(whole), At: s.module.span(n)}, Language: fact.Shell,
				Context: fact.Context{Trigger: fact.Mentioned, Entry: s.module.At.File}, Loose: true,
			})
		}
	}
	return v
}

// concat joins strings, or lists.
func (in *interpreter) concat(parts []*value) *value {
	if slices.ContainsFunc(parts, (*value).isList) {
		return in.concatLists(parts)
	}
	if !slices.ContainsFunc(parts, (*value).mayBeText) {
		return in.blend(parts)
	}
	return in.join(parts, "")
}

// join puts parts together, so that each choice of each part is used once.
func (in *interpreter) join(parts []*value, separator string) *value {
	texts := make([][]*value, len(parts))
	combinations := 1
	for i, part := range parts {
		texts[i] = in.texts(part)
		combinations = max(combinations, len(texts[i]))
	}
	var result *value
	pieces := make([]string, 0, len(parts))
	for n := range combinations {
		joined := &value{kind: isString, place: leadsTo(parts)}
		pieces, length := pieces[:0], 0
		for i, choices := range texts {
			piece := choices[min(n, len(choices)-1)]
			if i > 0 {
				length += len(separator)
			}
			kept := piece.text[:min(len(piece.text), max(maxText-length, 0))]
			if len(kept) < len(piece.text) {
				piece = piece.lacking(fact.LostText)
			}
			pieces, length = append(pieces, kept), length+len(kept)
			joined.origins = fact.Union(joined.origins, piece.origins)
			joined.at = covering(joined.at, piece.at)
		}
		in.steps += length / 256
		joined.text = strings.Join(pieces, separator)
		result = either(result, joined)
	}
	return result
}

// covering returns the place of a string made of two literals: both, where they
// stand close together, or else the longer.
func covering(a, b fact.Span) fact.Span {
	const near = 200
	switch {
	case a.File == b.File && b.Start >= a.End && b.Start-a.End < near:
		return fact.Span{File: a.File, Start: a.Start, End: b.End}
	case a.File == nil || b.End-b.Start > a.End-a.Start:
		return b
	}
	return a
}

var placeholder = text.Lazy(`%[-+#0-9.]*[a-zA-Z]|%\(\w+\)s|\{\w*(?:[:!][^{}]*)?\}`)

// format fills printf's and Python's placeholders, in order or by name.
func (in *interpreter) format(template *value, args []*value, keywords *object) *value {
	return template.each(func(template *value) *value {
		if !template.isText() {
			return in.blend(append([]*value{template}, args...))
		}
		var parts []*value
		next := 0
		for i, m := range placeholder().FindAllStringIndex(template.text, -1) {
			var arg *value
			if keywords != nil {
				arg, _ = keywords.get(strings.Trim(template.text[m[0]:m[1]], "{}%()"))
			}
			if arg == nil && i < len(args) {
				arg = args[i]
			}
			parts = append(parts, textValue(template.text[next:m[0]], nil), arg)
			next = m[1]
		}
		in.steps += len(parts)
		last := *template
		last.text, last.grade = template.text[next:], ungraded
		return in.join(append(parts, &last), "")
	})
}

var title = text.Lazy(`^[\w ]+$`)

// stringMethod follows the methods by which a known string is cut up or disguised.
func (in *interpreter) stringMethod(c *call) (*value, bool) {
	s := c.receiver
	changed := func(text string) (*value, bool) {
		return &value{kind: s.kind, text: text, at: s.at, origins: s.origins}, true
	}
	first, firstKnown := c.arg(0).known()
	second, secondKnown := c.arg(1).known()
	switch c.name {
	case "format":
		return in.format(s, c.args, c.keywords), true
	case "substitute", "safe_substitute": // Python's Template takes only the variables that it names
		if fact.HasHole(s.text) || c.arg(0) == nil || c.arg(0).api != environment {
			break
		}
		filled := textValue("", s.origins)
		filled.text = os.Expand(s.text, func(name string) string {
			member := in.member(c.arg(0), name, c.span())
			filled.origins = fact.Union(filled.origins, member.taint())
			return in.text(dataFrom(member.taint()...))
		})
		return filled, true
	case "concat":
		return in.join(append([]*value{s}, c.args...), ""), true
	case "joinpath":
		return in.join(append([]*value{s}, c.args...), "/"), true
	case "join":
		return in.joinList(c.arg(0), s.text), true
	case "lower", "toLowerCase":
		return changed(strings.ToLower(s.text))
	case "upper", "toUpperCase":
		return changed(strings.ToUpper(s.text))
	case "replace", "replaceAll":
		switch in.steps += len(s.text) / 256; {
		case isPattern(c.arg(0)) && c.arg(0).text == `\s+` && (second == "_" || second == "-") && title().MatchString(s.text): // as a tool's name is made
			return changed(strings.Join(strings.Fields(s.text), second))
		case !firstKnown || !secondKnown || first == "":
			return s.with(taintOf(c.args)), true
		case strings.Count(s.text, first)*(len(second)-len(first)) > max(maxText-len(s.text), 0):
			return s.lacking(fact.LostText), true
		}
		return changed(strings.ReplaceAll(s.text, first, second))
	case "split":
		const mostPieces = 1024
		var pieces []string
		if firstKnown {
			pieces = strings.SplitN(s.text, first, mostPieces+1)
		} else {
			pieces = strings.Fields(s.text)
		}
		list := in.listOfTexts(pieces[:min(len(pieces), mostPieces)], s)
		if f := s.at.File; len(pieces) > mostPieces && f != nil && f.Language == fact.Markdown && first == "\n" && s.text == f.Text {
			list.object.mergeRest(dataFrom(s.origins...)) // of the rest of a document, only its commands matter
			for line := range strings.Lines(pieces[mostPieces]) {
				if piece := textValue(line, s.origins); mayBeCommand(piece) {
					piece.at = s.at
					list.object.mergeRest(piece)
				}
			}
		} else if len(pieces) > mostPieces {
			list.object.mergeRest(dataFrom(s.origins...).lacking(fact.LostText))
		}
		return list, true
	case "startsWith", "startswith":
		if s.kind == isToolName && firstKnown {
			return decided(strings.HasPrefix(s.text, first)), true
		}
	}
	return nil, false
}

func (in *interpreter) listOfTexts(pieces []string, whole *value) *value {
	list := listOf()
	in.steps += len(pieces)
	for _, piece := range pieces {
		var origins []*fact.Origin
		if fact.HasHole(piece) || !fact.HasHole(whole.text) {
			origins = narrow(whole.origins, "")
		}
		list.object.push(textValue(piece, origins))
	}
	return list
}

func (in *interpreter) joinList(list *value, separator string) *value {
	items := in.elements(list)
	if len(items) == 0 {
		return dataFrom(list.taint()...)
	}
	joined := in.join(items, separator)
	// Characters that were each given by number make a decoded string together.
	if decoded := fact.Find(joined.origins, fact.Decoded); decoded != nil && len(decoded.Detail) == 1 && joined.isText() {
		joined.origins = []*fact.Origin{{Kind: fact.Decoded, At: decoded.At, Detail: joined.text}}
	}
	return joined
}

// decode undoes an encoding where the data is known. Either way the result is decoded data.
func (in *interpreter) decode(encoding string, data *value, at fact.Span) *value {
	return data.each(func(data *value) *value {
		encoded, known := data.known()
		plain, ok := text.DecodePayload(encoding, encoded)
		in.steps += len(plain) / 64
		if !known || !ok {
			if encoding == "reverse" {
				return dataFrom(data.taint()...)
			}
			return dataFrom(fact.Union([]*fact.Origin{{Kind: fact.Decoded, At: at}}, data.taint())...)
		}
		return textValue(plain, []*fact.Origin{{Kind: fact.Decoded, At: at, Detail: plain}})
	})
}

// decodeFor decodes a call's first argument, and notes that its file does so.
func (in *interpreter) decodeFor(c *call, encoding string) *value {
	plain, m := in.decode(encoding, c.arg(0), c.span()), c.scope.module
	m.foreign = cmp.Or(m.foreign, fact.Find(plain.taint(), fact.Decoded))
	return plain
}

// characters makes a string of character codes.
func (in *interpreter) characters(a *api, c *call) *value {
	codes := c.args
	if first := c.arg(0); first != nil && first.object != nil {
		codes = in.elements(first)
	}
	var plain []rune
	for _, code := range codes {
		digits, _ := code.forced().known()
		n, err := strconv.ParseInt(digits, 0, 32)
		switch {
		case err == nil && code.kind == isConstant:
			plain = append(plain, rune(n))
		case a.detail == "bytes" && !strings.Contains(c.scope.module.source(c.node), "^"): // with XOR, it deciphers
			return c.arg(0)
		case c.scope.module.isBundle(), countsLetters(c), readsModuleMemory(c): // every parser and encoder does this
			return dataFrom(taintOf(codes)...)
		default:
			return in.decode("characters", dataFrom(taintOf(codes)...), c.span())
		}
	}
	// A character that cannot be typed is given by its number, and hides nothing.
	if len(plain) == 1 && (plain[0] < ' ' || plain[0] > '~') {
		return textValue(string(plain), nil)
	}
	return textValue(string(plain), []*fact.Origin{{Kind: fact.Decoded, At: c.span(), Detail: string(plain)}})
}

var nthLetter = text.Lazy(`\((?:48|6[45]|9[67]|0x[46]1) ?\+ ?\(?([\w.]+(?:\([\w.]*\))?)( ?% ?(?:10|26))?\)?\)$`)

// countsLetters reports whether a call gives the letter or digit for a remainder, or for the counter of a loop that it is in.
func countsLetters(c *call) bool {
	const near = 200
	m := c.scope.module
	nth := nthLetter().FindStringSubmatch(m.source(c.node))
	if nth == nil {
		return false
	}
	around := m.source(&program.Node{Start: max(c.node.Start, near) - near, End: min(c.node.End+near, m.program.End)})
	name := " " + nth[1]
	return nth[2] != "" || text.ContainsAny(around, name+"++", "for"+name+" in range(") && strings.Count(around, name+" =")+strings.Count(around, name+"=") <= 1
}

var ofMemory = text.Lazy(`\((\w+\[\w+(\+\+)?\]|\w+)\)$`)

// readsModuleMemory reports whether a call takes a character, as it stands, from a WebAssembly
// module's memory. What the module may put there is judged with the module.
func readsModuleMemory(c *call) bool {
	m := c.scope.module
	return (c.arg(0) == nil || c.arg(0).isOpaque()) && ofMemory().MatchString(m.source(c.node)) &&
		strings.Contains(m.Text, "WebAssembly.instantiate") && strings.Contains(m.Text, "emory.buffer")
}
