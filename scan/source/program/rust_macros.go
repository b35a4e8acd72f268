package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/source/syntax"
	"github.com/vetgate/vetgate/scan/text"
)

// The grammar leaves a macro's inside as tokens. It is parsed again here, since it is code like any other.

// formatters are the macros that take a format string, by its position.
var formatters = map[string]int{
	"format": 0, "format_args": 0, "formatdoc": 0, "print": 0, "println": 0, "eprint": 0, "eprintln": 0, "write": 1, "writeln": 1,
}

// macro lowers an invocation to a call of its name, with the "!".
func (l rust) macro(n syntax.Node) *Node {
	name := n.Field("macro").Text()
	return l.expand(n, name[strings.LastIndex(name, ":")+1:], lastChild(n))
}

func (l rust) expand(n syntax.Node, name string, tree syntax.Node) *Node {
	args := l.tokens(tree)
	if i, formats := formatters[name]; formats && i < len(args) {
		args = append(args[:i:i], formatted(n, args[i], args[i+1:]))
	}
	switch name {
	case "concat":
		return build(Concat, n, "", args...)
	case "vec":
		return build(Array, n, "", args...)
	}
	return callOf(n, name+"!", args...)
}

var formatSlot = text.Lazy(`\{\{|\}\}|\{\s*(\w*)\s*(?::[^{}]*)?\}`)

// formatted puts each argument, or each variable that the template names, in its place.
func formatted(at syntax.Node, template *Node, args []*Node) *Node {
	if template == nil || template.Kind != String {
		return build(Concat, at, "", append([]*Node{template}, args...)...)
	}
	literal := func(from, to int) *Node {
		return &Node{Kind: String, Start: min(template.Start+int32(from), template.End), End: min(template.Start+int32(to), template.End), Text: template.Text[from:to]}
	}
	unused := slices.Clone(args)
	var pieces []*Node
	next, position := 0, 0
	for _, m := range formatSlot().FindAllStringSubmatchIndex(template.Text, -1) {
		if m[2] < 0 { // a doubled brace
			pieces, next = append(pieces, literal(next, m[0]+1)), m[1]
			continue
		}
		name := template.Text[m[2]:m[3]]
		i, err := strconv.Atoi(name)
		if name == "" {
			i, position = position, position+1
		} else if err != nil {
			i = slices.IndexFunc(args, func(arg *Node) bool {
				return arg != nil && arg.Kind == Assign && arg.Kids[0] != nil && arg.Kids[0].Text == name
			})
		}
		value := build(Name, at, name)
		if i >= 0 && i < len(args) {
			if value, unused[i] = unused[i], nil; value != nil && value.Kind == Assign {
				value = value.Kids[1]
			}
		}
		pieces, next = append(pieces, literal(next, m[0]), value), m[1]
	}
	return after(at, unused, build(Concat, at, "", append(pieces, literal(next, len(template.Text)))...))
}

// inside returns what stands between the brackets of a tree of tokens.
func inside(tree syntax.Node) text.Range {
	start, end := tree.Range()
	if tree.Type() == "token_repetition" { // $( ... ),*
		return text.Range{Start: start + strings.Index(tree.Text(), "(") + 1, End: max(start+strings.LastIndex(tree.Text(), ")"), start+strings.Index(tree.Text(), "(")+1)}
	}
	return text.Range{Start: min(start+1, end), End: max(end-1, min(start+1, end))}
}

// itemsInMacro returns the declarations that a macro among a module's items holds, as lazy_static! does.
func (l rust) itemsInMacro(list, n syntax.Node) syntax.Node {
	if n.Type() == "expression_statement" {
		n = n.First()
	}
	if n.Type() != "macro_invocation" || list.Type() == "block" || !strings.HasSuffix(n.Text(), "}") {
		return syntax.Node{}
	}
	return n.TryReading(inside(lastChild(n)), syntax.AsStatements)
}

// tokens reads a tree as arguments or as statements or, failing that, piece by piece.
func (l rust) tokens(tree syntax.Node) []*Node {
	if !tree.First().Exists() {
		return nil
	}
	if !strings.HasPrefix(tree.Text(), "{") {
		if args := tree.TryReading(inside(tree), syntax.AsArguments); args.Exists() {
			return lowerAll(args, l.lower)
		}
	}
	if statements := tree.TryReading(inside(tree), syntax.AsStatements); statements.Exists() {
		return []*Node{l.block(Block, statements)}
	}
	var pieces []*Node
	var key *Node
	eachPiece(tree, func(stretch text.Range, tokens []syntax.Node, isKey bool) {
		switch piece := l.piece(stretch, tokens); {
		case isKey && piece != nil && piece.Kind == String:
			key = piece
		case key != nil:
			pieces, key = append(pieces, keyed(Pair, tokens[0], key, piece)), nil
		case piece != nil:
			pieces = append(pieces, piece)
		}
	})
	return pieces
}

// piece lowers a run of tokens: as code if it parses, and else as the calls that it spells.
func (l rust) piece(stretch text.Range, tokens []syntax.Node) *Node {
	if len(tokens) == 1 {
		return l.token(tokens[0])
	}
	if statements := tokens[0].TryReading(stretch, syntax.AsStatements); statements.Exists() {
		return l.block(Sequence, statements)
	}
	var chains []*Node
	next := stretch.Start
	for _, token := range tokens {
		start, end := token.Range()
		before, last := strings.TrimSpace(token.Between(next, start)), len(chains)-1
		switch next = end; {
		case last < 0 || chains[last] == nil:
			chains = append(chains, l.token(token))
		case token.Type() == "token_tree" && before == "!":
			chains[last] = l.expand(token, chains[last].Text, token)
		case token.Type() == "token_tree" && token.Text()[0] == '(' && (before == "" || strings.HasSuffix(before, ">")):
			chains[last] = build(Call, token, "", append([]*Node{chains[last]}, l.tokens(token)...)...)
		case l.path(token) != nil && (strings.HasSuffix(before, ".") || strings.HasSuffix(before, "::")):
			chains[last] = build(Member, token, rustName(token), chains[last])
		default:
			chains = append(chains, l.token(token))
		}
	}
	return build(Other, tokens[0], "", chains...)
}

// token lowers one by itself. A bracket is a record or a list, as in json!.
func (l rust) token(n syntax.Node) *Node {
	if n.Type() != "token_tree" && n.Type() != "token_repetition" {
		return l.lower(n)
	}
	switch kids := l.tokens(n); {
	case n.Type() == "token_repetition" && l.repeated != nil:
		rounds := callOf(n, RoundsFunc, build(Name, n, repeatedArguments), build(Constant, n, strconv.Itoa(len(l.repeated.Kids))))
		return build(Loop, n, Collecting, l.repeated, rounds, build(Sequence, n, "", kids...))
	case slices.ContainsFunc(kids, func(kid *Node) bool { return kid.Kind == Pair }):
		return build(Object, n, "", kids...)
	case strings.HasPrefix(n.Text(), "["):
		return build(Array, n, "", kids...)
	default:
		return build(Sequence, n, "", kids...)
	}
}

// repeatedArguments names those of a macro that its repetition takes.
const repeatedArguments = "<repeated>"

var separator = text.Lazy(`//.*|(?s:/\*.*?\*/)|::|=>|[,;:]`)

// eachPiece cuts a tree's tokens at the punctuation between them. isKey is set for a piece before a colon.
func eachPiece(tree syntax.Node, visit func(stretch text.Range, tokens []syntax.Node, isKey bool)) {
	whole := inside(tree)
	start, next := whole.Start, whole.Start
	var tokens []syntax.Node
	cut := func(upTo int) {
		between := tree.Between(next, upTo)
		for _, m := range separator().FindAllStringIndex(between, -1) {
			if mark := between[m[0]:m[1]]; mark != "::" && mark[0] != '/' {
				if len(tokens) > 0 {
					visit(text.Range{Start: start, End: next + m[0]}, tokens, mark == ":")
				}
				start, tokens = next+m[1], nil
			}
		}
	}
	for token := range tree.Children() {
		from, to := token.Range()
		cut(from)
		tokens, next = append(tokens, token), to
	}
	if cut(whole.End); len(tokens) > 0 {
		visit(text.Range{Start: start, End: max(start, whole.End)}, tokens, false)
	}
}

// macroRules makes a function of each rule, with the rule's variables as its parameters.
func (l rust) macroRules(n syntax.Node) {
	for _, rule := range n.Select(func(child syntax.Node) bool { return child.Type() == "macro_rule" }) {
		f, rest := new(Func), build(Name, rule, repeatedArguments)
		var body []*Node
		l.repeated = build(Array, rule, "")
		var variables func(pattern syntax.Node, repeats bool)
		variables = func(pattern syntax.Node, repeats bool) {
			switch name := l.path(pattern.Field("name")); {
			case name == nil:
				for child := range pattern.Children() {
					variables(child, repeats || pattern.Type() == "token_repetition_pattern")
				}
			case repeats || body != nil: // outside a repetition, it is any of the rest
				l.repeated.Kids, body = append(l.repeated.Kids, name), append(body, build(Declare, pattern, "", name, rest))
			default:
				f.Params = append(f.Params, Param{Pattern: name})
			}
		}
		if variables(rule.Field("left"), false); body != nil {
			f.Params = append(f.Params, Param{Pattern: rest, Rest: "*"})
		}
		f.Body = build(Return, rule, "", build(Sequence, rule, "", append(body, l.tokens(rule.Field("right"))...)...))
		l.add(TypesAndFunctions, overload(rule, n.Field("name").Text()+"!", functionOf(rule, f)))
	}
}

// naming makes a string of each bare name that a macro among a module's items is given, since it is there to declare them.
func naming(invocation *Node) {
	for i, arg := range invocation.Kids {
		if i > 0 && invocation.Kind == Call && arg != nil && arg.Kind == Name && arg.Text == strings.ToLower(arg.Text) && !strings.HasPrefix(arg.Text, "$") {
			invocation.Kids[i] = &Node{Kind: String, Start: arg.Start, End: arg.End, Text: arg.Text}
		}
	}
}
