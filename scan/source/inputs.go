package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// A tool's input is followed argument by argument, so that a check of one clears no other.
// Its origin has the argument's name as its Detail, or none for the record of them all. It is
// a guess once unknown code has made something else of it, such as a hash, an ID or a file's
// base name. Only the caller's own text makes a flaw.

// An intake is what is known of the arguments of the tool that is being traced.
type intake struct {
	tool *registration
	// arguments holds the checks that each has passed. A name that is missing is another tool's.
	arguments map[string]flaws
	// checks lists the tests so far. One that is not settled awaits the branch that acts on it.
	checks []check
}

// takeIn starts afresh for a tool.
func (in *interpreter) takeIn(r *registration) {
	in.intake = intake{tool: r, arguments: map[string]flaws{}}
}

// argument returns the origin of one of the running tool's arguments.
func (in *interpreter) argument(name string, isGuess bool) *fact.Origin {
	r := in.intake.tool
	isIt := func(declared string) bool { return declared == name || text.Packed(declared) == text.Packed(name) }
	if i := slices.IndexFunc(r.Parameters, func(p fact.Parameter) bool { return isIt(p.Name) }); i >= 0 {
		name, isGuess = r.Parameters[i].Name, false
	}
	if in.intake.arguments[name] |= r.constraints[name]; slices.Contains(r.plain, name) {
		in.intake.arguments[name] = anyFlaw
	}
	return &fact.Origin{Kind: fact.ToolInput, Detail: name, Guessed: isGuess}
}

// parameterInput is what a handler gets for a parameter that is one argument.
func (in *interpreter) parameterInput(p program.Param, f *closure) *value {
	if p.Pattern == nil || p.Pattern.Kind != program.Name || p.Rest != "" || in.language == fact.Python && in.isModel(p.Type, f) {
		return dataFrom(in.toolInput)
	}
	o := in.argument(p.Pattern.Text, false)
	if declared := f.scope.module.source(p.Type); holdsNoText(declared, f.scope.module.Text) {
		in.intake.arguments[o.Detail] = anyFlaw
	}
	return dataFrom(o)
}

func (in *interpreter) isModel(declared *program.Node, f *closure) bool {
	return declared != nil && declared.Kind == program.Name && !holdsNoText(declared.Text, f.scope.module.Text) && in.eval(declared, f.scope).isClass()
}

var (
	plainType = text.Lazy(`\b(int|float|bool|Literal|UUID|date|datetime|Decimal)\b`)
	textType  = text.Lazy(`\b(str|string|String|Any|dict|Path)\b`)
)

// holdsNoText reports whether a type such as "int | None", or an enum of the same file, leaves the caller no free text.
func holdsNoText(declared, file string) bool {
	declared, _, _ = strings.Cut(declared, ",")
	if _, rest, isOwn := strings.Cut(file, "class "+declared+"("); isOwn {
		bases, _, _ := strings.Cut(rest, ")")
		return strings.Contains(bases, "Enum")
	}
	return plainType().MatchString(declared) && !textType().MatchString(declared)
}

func isAllInput(o *fact.Origin) bool { return o.Kind == fact.ToolInput && o.Detail == "" }

// named narrows the record of all arguments, among origins, to its member of a name.
func (in *interpreter) named(origins []*fact.Origin, name string) []*fact.Origin {
	if in.serving && name != "" && name[0]-'0' < 10 && fact.Find(origins, fact.ToolInput) != nil {
		return asDerived(origins) // one word, or one character
	}
	if !in.serving || name == "" || !slices.ContainsFunc(origins, isAllInput) || flawTable().envelopes[strings.ToLower(name)] {
		return origins
	}
	isGuess := !slices.ContainsFunc(origins, func(o *fact.Origin) bool { return isAllInput(o) && !o.Guessed })
	return fact.Union(slices.DeleteFunc(slices.Clone(origins), isAllInput), []*fact.Origin{in.argument(name, isGuess)})
}

// inputThrough says what is left of the input in the result of a call of unknown code.
func (in *interpreter) inputThrough(c *call, origins []*fact.Origin) []*fact.Origin {
	if !in.serving || fact.Find(origins, fact.ToolInput) == nil {
		return origins
	}
	if name, isKnown := c.arg(0).known(); isKnown && c.arg(0).isText() && slices.ContainsFunc(c.receiver.taint(), isAllInput) {
		origins = in.named(origins, name) // a getter, such as request.GetString("path")
		if text.ContainsAny(c.name, "Int", "Float", "Bool") {
			in.pass(origins, anyFlaw)
		}
		return origins
	}
	if flawTable().keepers[c.name] {
		return origins
	}
	return asDerived(origins)
}

// asDerived marks the arguments among origins as no longer the caller's own text.
func asDerived(origins []*fact.Origin) []*fact.Origin {
	derived := make([]*fact.Origin, 0, len(origins))
	for _, o := range origins {
		if o.Kind == fact.ToolInput && !o.Guessed {
			o = &fact.Origin{Kind: fact.ToolInput, At: o.At, Detail: o.Detail, Guessed: true}
		}
		if o.Kind != fact.ToolInput || !slices.ContainsFunc(derived, func(kept *fact.Origin) bool { return *kept == *o }) {
			derived = append(derived, o)
		}
	}
	return slices.Clip(derived)
}

// withOneInput puts one origin, or none if it is nil, in place of all of a tool's arguments.
func withOneInput(origins []*fact.Origin, input *fact.Origin) []*fact.Origin {
	isInput := func(o *fact.Origin) bool { return o.Kind == fact.ToolInput }
	i := slices.IndexFunc(origins, isInput)
	if i < 0 {
		return origins
	}
	others := slices.DeleteFunc(slices.Clone(origins), isInput)
	if input == nil {
		return others
	}
	return slices.Insert(others, i, input)
}

// noteConstraint records what a step of a parameter's schema, such as .uuid() or a pattern, rules out.
func (in *interpreter) noteConstraint(r *registration, name string, step *value) {
	clears, pattern := flaws(0), in.field(step, "pattern", "regex")
	if c := step.madeBy; c != nil {
		if clears = flawTable().formats[c.name]; c.name == "regex" || c.name == "Pattern" {
			pattern = c.arg(0)
		}
	}
	if clears |= admits(patternOf(pattern)); clears != 0 {
		if r.constraints == nil {
			r.constraints = map[string]flaws{}
		}
		r.constraints[name] |= clears
	}
}
