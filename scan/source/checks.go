package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// A check is a test of one of a tool's arguments, on the way to its use. It belongs to the
// argument and not to a variable, so it counts in whichever helper, file or language it is made.
//
// Most checks say what they are for: nobody looks for ".." but to refuse it. Those are settled
// at once. A test of membership or of a pattern may as well be a cache's or a deny list's, so it
// counts where the branch on it shows that only what passes goes on.
type check struct {
	argument string
	clears   flaws
	// passesIf is the outcome of the condition for which it holds.
	passesIf bool
	// isFirm is set if it has hardly another use, and so counts, but for a shell, though no branch is seen.
	isFirm, isSettled bool
	// variable is the one that holds its outcome, if one does.
	variable string
	// prefix is set for a test of a path that a neighbouring folder's name passes too.
	prefix fact.Span
}

// mostChecks bounds the list. Past it, only what a settled check clears is kept.
const mostChecks = 512

// tests records a check of each argument among origins.
func (in *interpreter) tests(origins []*fact.Origin, c check) {
	for _, o := range origins {
		one := c
		if one.argument = o.Detail; o.Guessed { // a part, such as an ending, vouches for nothing else
			one.clears &^= shellFlaw
		}
		switch _, isOurs := in.intake.arguments[o.Detail]; {
		case o.Kind != fact.ToolInput || !isOurs || one.clears == 0:
		case len(in.intake.checks) < mostChecks:
			in.intake.checks = append(in.intake.checks, one)
		case one.isSettled:
			in.intake.arguments[o.Detail] |= one.clears
		}
	}
}

// pass records a check that needs no branch.
func (in *interpreter) pass(origins []*fact.Origin, clears flaws) {
	in.tests(origins, check{clears: clears, isSettled: true})
}

// cleared returns the flaws that an argument can no longer cause.
func (in *interpreter) cleared(argument string) flaws {
	clears, isOurs := in.intake.arguments[argument]
	if !isOurs {
		return anyFlaw &^ shellFlaw &^ queryFlaw
	}
	for _, c := range in.intake.checks {
		if c.argument == argument && c.isSettled {
			clears |= c.clears
		} else if c.argument == argument && c.isFirm {
			clears |= c.clears &^ shellFlaw
		}
	}
	return clears
}

// unchecked returns an argument whose own text is among origins, and can still cause a flaw.
func (in *interpreter) unchecked(origins []*fact.Origin, flaw flaws) *fact.Origin {
	for _, o := range origins {
		if o.Kind == fact.ToolInput && !o.Guessed && in.serving && in.cleared(o.Detail)&flaw == 0 {
			return o
		}
	}
	return nil
}

// areCleared reports whether there are arguments among origins, and all are known to have passed a check.
func (in *interpreter) areCleared(origins []*fact.Origin, flaw flaws) bool {
	const mostKept = 8 // by fact.Union
	count := 0
	for _, o := range origins {
		if o.Kind == fact.ToolInput {
			if count++; in.cleared(o.Detail)&flaw == 0 {
				return false
			}
		}
	}
	return in.serving && count > 0 && count < mostKept
}

// checksFrom returns the checks since there were so many.
func (in *interpreter) checksFrom(mark int) []check {
	return in.intake.checks[min(mark, len(in.intake.checks)):]
}

// negate turns round the checks that a negated condition has made.
func (in *interpreter) negate(mark int) {
	made := in.checksFrom(mark)
	for i := range made {
		made[i].passesIf = !made[i].passesIf
	}
}

// bothBranches evaluates both branches of an If, each with the checks that hold in it. mark is where its condition's begin.
func (in *interpreter) bothBranches(n *program.Node, s *scope, mark int) *value {
	in.recallChecks(n.Kids[0], mark)
	var open []check
	if made := in.checksFrom(mark); len(made) > 0 {
		open = slices.DeleteFunc(slices.Clone(made), func(c check) bool { return c.isSettled })
		in.intake.checks = append(in.intake.checks[:mark], slices.DeleteFunc(made, func(c check) bool { return !c.isSettled })...)
	}
	taken := fork{node: n, module: s.module, begun: in.steps}
	for _, outcome := range []bool{true, false} {
		start := len(in.intake.checks)
		for _, c := range open {
			if c.isSettled = true; c.passesIf == outcome {
				in.intake.checks = append(in.intake.checks, c)
			}
		}
		end := len(in.intake.checks)
		if outcome {
			undo := in.followFork(n.Kids[0], s)
			taken.sides[0] = in.guarded(n.Kids[0], n.Kids[1], s)
			undo()
		} else {
			taken.sides[1] = in.branch(n.Kids[2], s)
		}
		if end > start && end <= len(in.intake.checks) {
			in.intake.checks = slices.Delete(in.intake.checks, start, end)
		}
	}
	for _, c := range open {
		passing, failing := n.Kids[1], n.Kids[2]
		if !c.passesIf {
			passing, failing = failing, passing
		}
		if c.isSettled = true; len(in.intake.checks) < mostChecks && (refuses(failing, s) || c.isFirm && approves(passing)) {
			in.intake.checks = append(in.intake.checks, c)
		}
	}
	taken.whole = either(taken.sides[0], taken.sides[1])
	in.intake.fork = taken
	return taken.whole
}

// keepChecks notes that a variable holds the outcome of the checks since mark.
func (in *interpreter) keepChecks(variable string, mark int) {
	made := in.checksFrom(mark)
	for i := range made {
		made[i].variable = variable
	}
}

// recallChecks makes again the checks, of those before mark, whose outcome a condition reads from a variable.
func (in *interpreter) recallChecks(condition *program.Node, mark int) {
	isNegated := false
	for n := condition; n != nil && mark > 0; n = n.Kids[0] {
		switch {
		case n.Kind == program.Not:
			isNegated = !isNegated
			continue
		case n.Kind == program.Equal && n.Kids[1] != nil && (n.Kids[1].Text == "null" || n.Kids[1].Text == "false"):
			isNegated = isNegated != (n.Text == "==")
			continue
		case n.Kind == program.Name:
			for _, c := range in.intake.checks[:min(mark, len(in.intake.checks))] {
				// Go gives whether a key was found to a second variable.
				if !c.isSettled && (c.variable == n.Text || in.language == fact.Go && c.variable == "_") && len(in.intake.checks) < mostChecks {
					c.passesIf = c.passesIf != isNegated
					in.intake.checks = append(in.intake.checks, c)
				}
			}
		}
		return
	}
}

func lastStatement(n *program.Node) *program.Node {
	for n != nil && (n.Kind == program.Block || n.Kind == program.Sequence) && len(n.Kids) > 0 {
		n = n.Kids[len(n.Kids)-1]
	}
	return n
}

// refuses reports whether a branch leaves, or puts a fixed text in the argument's place.
func refuses(branch *program.Node, s *scope) bool {
	last := lastStatement(branch)
	if last != nil && (last.Kind == program.Assign || last.Kind == program.Declare) {
		last = last.Kids[1]
	}
	if last != nil && last.Kind == program.Call {
		return text.ContainsAny(strings.ToLower(s.module.source(last.Kids[0])), "exit", "fatal", "panic", "bail", "abort", "fail")
	}
	return last != nil && (last.Kind == program.Return || last.Kind == program.String)
}

// approves reports whether a branch is a validator's way of saying yes.
func approves(branch *program.Node) bool {
	last := lastStatement(branch)
	return last != nil && last.Kind == program.Return && (last.Kids[0] == nil || last.Kids[0].Kind == program.Name || last.Kids[0].Text == "true")
}

// noteComparison looks at an Equal or a Test. mark is where its operands' checks begin.
func (in *interpreter) noteComparison(n *program.Node, s *scope, mark int, operands ...*value) {
	if !in.serving || len(operands) != 2 {
		return
	}
	left, right := operands[0], operands[1]
	switch other := s.module.source(n.Kids[1]); n.Text {
	case "in", "not in":
		if strings.HasSuffix(other, ".parents") {
			in.pass(right.taint(), pathFlaw)
			in.noteInside(right.taint(), left, check{passesIf: n.Text == "in"})
		} else if in.noteSearch(right, left); n.Text != "in" {
			in.negate(mark)
		}
	case "<": // indexOf(x) < 0
		in.negate(mark)
	case "==", "!=", "is not":
		if !steers(left) {
			left, right = right, left
		}
		if literal, isKnown := right.known(); isKnown && right.isText() && literal != "" {
			in.pass(left.taint(), flawTable().signs[literal])
			in.tests(left.taint(), check{clears: clearedByListing(left), passesIf: true})
		} else if !isKnown && !steers(right) && n.Kids[0] != nil && n.Kids[1] != nil && other != "-1" {
			in.tests(left.taint(), check{clears: clearedByListing(left), passesIf: true}) // as in a search of a list
		}
		if isNo := other == "-1" || right.is("false") || right.is("null"); isNo == (n.Text == "==") {
			in.negate(mark)
		}
	}
}

// clearedByListing is all, once a subject is found to be a fixed text. Something that was made from an argument may be its host.
func clearedByListing(subject *value) flaws {
	if o := fact.Find(subject.taint(), fact.ToolInput); o != nil && o.Guessed {
		return hostFlaw
	}
	return anyFlaw
}

// noteSearch looks at a search: of an argument for a sign of trouble, or of a list for an argument.
func (in *interpreter) noteSearch(haystack, needle *value) {
	switch {
	case !steers(haystack):
		isFixed := haystack != nil && haystack.object != nil && len(haystack.object.names)+len(haystack.object.items) > 0
		in.tests(needle.taint(), check{clears: clearedByListing(needle), passesIf: true, isFirm: isFixed})
	case needle.mayBeText() && !steers(needle):
		for _, option := range needle.options() {
			in.tests(haystack.taint(), check{clears: flawTable().signs[option.text] &^ optionFlaw})
			if option.isText() && strings.Contains(option.text, "..") {
				in.pass(haystack.taint(), pathFlaw)
			}
		}
	}
}

// noteLookup looks at table[key], by which Go says that a key is listed.
func (in *interpreter) noteLookup(table, key *value) {
	if in.serving && table != nil && table.object != nil && len(table.object.names) > 0 && steers(key) && !steers(table) {
		in.noteSearch(table, key)
	}
}

// noteSwitch looks at a switch whose default refuses all that its cases do not name.
func (in *interpreter) noteSwitch(n *program.Node, s *scope, subject *value) {
	if in.serving && slices.ContainsFunc(n.Kids[1:], func(clause *program.Node) bool { return len(clause.Kids) == 1 && refuses(clause.Kids[0], s) }) {
		in.pass(subject.taint(), clearedByListing(subject))
	}
}

// noteCheck looks at a call that may test an argument, or take the harm out of it. callee is nil for a method of a string.
func (in *interpreter) noteCheck(c *call, callee *value) {
	if !in.serving || callee.function() != nil || callee != nil && callee.closure != nil {
		return
	}
	in.notePathMethod(c)
	role, clears := flawTable().roles[c.name], flawTable().checks[c.name]
	if role == "" && clears == 0 && hasStem(strings.ToLower(c.name), flawTable().validators) {
		clears = anyFlaw &^ shellFlaw
	}
	if role == "" && clears == 0 {
		return
	}
	var operands []*value
	if c.isMethod && (len(c.args) < 2 || steers(c.receiver) || patternOf(c.receiver) != "") {
		operands = append(operands, c.receiver)
	}
	for i := range c.args {
		operands = append(operands, c.arg(i))
	}
	at := slices.IndexFunc(operands, steers)
	if at < 0 {
		return
	}
	in.pass(taintOf(operands), clears)
	operands = append(operands, nil)
	input, other := operands[at].taint(), operands[1-min(at, 1)]
	switch role {
	case "search":
		in.noteSearch(operands[0], operands[1])
	case "parse":
		if at == 1 && c.isMethod {
			in.noteParsed(c.receiver, operands[1])
		}
	case "resolve":
		in.intake.resolves = true
	case "clean": // of a path from the root, which no dots can climb above
		in.intake.resolves = true
		if rest, isRooted := strings.CutPrefix(in.text(operands[at]), "/"); isRooted && fact.StartsUnknown(rest) {
			in.pass(input, pathFlaw)
		}
	case "inside", "confine": // the second kind throws
		// pathlib compares the names as they are written, and its relative_to is also used for a shorter one.
		if !strings.HasSuffix(c.name, "relative_to") || in.intake.resolves && (role == "inside" || discarded(c.statement, c.scope) == c.node) {
			in.noteInside(input, other, check{passesIf: true, isSettled: role == "confine"})
		}
	case "prefix":
		if at == 0 {
			in.notePrefix(c, input, other)
		}
	case "match":
		pattern := patternOf(other)
		if flawTable().wholeMatchers[c.name] && pattern != "" {
			pattern = "^(?:" + pattern + ")$"
		} else if in.language == fact.Python && c.name == "match" {
			pattern = "^" + pattern
		}
		in.tests(input, check{clears: in.clearedBy(pattern).admits, passesIf: true, isFirm: true})
		in.tests(input, check{clears: in.clearedBy(pattern).catches, isFirm: true})
	case "replace":
		literal, _ := other.known()
		isEach := in.language != fact.JavaScript || strings.Contains(c.scope.module.source(c.node), "/g") || c.name == "replaceAll"
		if clears := flawTable().signs[literal] & (pathFlaw | queryFlaw); isEach {
			in.pass(input, clears|in.clearedBy(patternOf(other)).catches|when(escapesQuotes().MatchString(c.scope.module.source(c.node)), quoteFlaw))
		}
	}
}

var separator = text.Lazy(`\.sep\b|\+ ?sep\b|[.a-z]Separator|File\.separator|MAIN_SEPARATOR`)

// notePrefix looks at a test of how an argument starts.
func (in *interpreter) notePrefix(c *call, input []*fact.Origin, prefixes *value) {
	if prefixes.isList() {
		prefixes = prefixes.object.any()
	}
	source := c.scope.module.source(c.node)
	// A function that speaks of separators is taken to have put one on, wherever that is done.
	f := c.scope.activation.closure
	hasSeparator := f != nil && f.node != nil && separator().MatchString(c.scope.module.source(f.node))
	bySegment := (in.language == fact.Java || in.language == fact.Rust) && !text.ContainsAny(source, "CanonicalPath", "AbsolutePath", "toString", "to_str")
	for _, option := range in.texts(prefixes) {
		switch prefix := option.text; {
		case strings.HasPrefix(prefix, "-"):
			in.pass(input, optionFlaw)
		case strings.HasPrefix(prefix, ".."):
			if in.pass(input, pathFlaw); c.receiver != nil && c.receiver.madeBy != nil && c.receiver.madeBy.name == "relative" {
				in.noteInside(input, c.receiver.madeBy.arg(0), check{})
			}
		case !fact.HasHole(prefix) && (len(prefix) < len("/abc") || prefix[0] != '/' && !strings.HasPrefix(prefix, "~/")):
			in.tests(input, check{clears: optionFlaw | when(text.Host(prefix) != "", hostFlaw), passesIf: true})
		case bySegment || strings.HasSuffix(prefix, "/") || strings.HasSuffix(prefix, `\`) || hasSeparator:
			in.pass(input, pathFlaw|hostFlaw|optionFlaw)
			in.noteInside(input, option, check{passesIf: true})
		default:
			in.tests(input, check{clears: hostFlaw | optionFlaw, prefix: c.span(), isSettled: true})
		}
	}
}

// noteInside looks at a test that a path lies in a folder. One that the caller names, or that holds the user's secrets, confines nothing.
func (in *interpreter) noteInside(input []*fact.Origin, folder *value, c check) {
	isWide := func(p *value) bool {
		return steers(p) || fingerprints.IsVital(p.text) || strings.Contains(p.text, "://")
	}
	if c.clears = rootFlaw; !slices.ContainsFunc(in.texts(folder), isWide) {
		in.tests(input, c)
	}
}

func when(applies bool, f flaws) flaws {
	if applies {
		return f
	}
	return 0
}

// barePrefix returns the test of an argument, if there was one, that a neighbouring folder passes.
func (in *interpreter) barePrefix(argument string) (at fact.Span) {
	for _, c := range in.intake.checks {
		if c.argument == argument {
			at = cmp.Or(at, c.prefix)
		}
	}
	return at
}

// endChecks tidies those of a function that returns: its variables are gone, and one of each will do.
func (in *interpreter) endChecks(mark int) {
	made := in.checksFrom(mark)
	if len(made) == 0 {
		return
	}
	in.keepChecks("", mark)
	in.copied += len(made)
	seen := map[check]bool{}
	in.intake.checks = append(in.intake.checks[:mark], slices.DeleteFunc(made, func(c check) bool {
		isRepeat := seen[c]
		seen[c] = true
		return isRepeat
	})...)
}

// kindsOfChecks returns the checks since mark, once each, whatever they were of.
func (in *interpreter) kindsOfChecks(mark int) (kinds []check) {
	for _, c := range in.checksFrom(mark) {
		if c.argument = ""; !slices.Contains(kinds, c) {
			kinds = append(kinds, c)
		}
	}
	return kinds
}

// repeatChecks credits a call that reuses an evaluation with the checks that it made.
// Of several arguments it is not known which were checked, which will not do for a shell.
func (in *interpreter) repeatChecks(made []check, carried []*fact.Origin) {
	for _, c := range made {
		c.clears &^= when(len(carried) > len(withOneInput(carried, in.toolInput)), shellFlaw)
		in.tests(carried, c)
	}
}

// openFlaws returns those that the arguments in a call can still cause, which tells it from other calls.
func (in *interpreter) openFlaws(carried []*fact.Origin) (open flaws) {
	for _, o := range carried {
		if o.Kind == fact.ToolInput && in.serving {
			open |= when(!o.Guessed, anyFlaw) &^ in.cleared(o.Detail)
			open |= (shellFlaw | queryFlaw | rootFlaw) &^ in.cleared(o.Detail)
		}
	}
	return open
}
