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
	fork   fork
	// resolves is set once the dots have been taken out of a path that an argument gives.
	resolves bool
	// assigned holds the step at which a variable or a field of each name was last set.
	assigned map[string]int
}

// takeIn starts afresh for a tool.
func (in *interpreter) takeIn(r *registration) {
	in.intake = intake{tool: r, assigned: map[string]int{}, arguments: map[string]flaws{answer: anyFlaw}}
}

// argument returns the origin of one of the running tool's arguments.
func (in *interpreter) argument(name string, isGuess bool) *fact.Origin {
	r := in.intake.tool
	i := slices.IndexFunc(r.Parameters, func(p fact.Parameter) bool { return p.Name == name })
	if i < 0 { // a struct's field spells it another way
		packed := text.Packed(name)
		i = slices.IndexFunc(r.Parameters, func(p fact.Parameter) bool { return text.Packed(p.Name) == packed })
	}
	if i >= 0 {
		name, isGuess = r.Parameters[i].Name, false
	}
	if in.intake.arguments[name] |= r.constraints[name]; slices.Contains(r.plain, name) {
		in.intake.arguments[name] = anyFlaw
	}
	return &fact.Origin{Kind: fact.ToolInput, Detail: name, Guessed: isGuess}
}

// parameterInput is what a handler gets for a parameter that is one argument.
func (in *interpreter) parameterInput(p program.Param, f *closure) *value {
	if p.Pattern == nil || p.Pattern.Kind != program.Name || p.Rest != "" {
		return dataFrom(in.toolInput)
	} else if model := in.pythonModel(p.Type, f); model != nil {
		in.constrainByModel(in.intake.tool, model)
		return dataFrom(in.toolInput)
	}
	o := in.argument(p.Pattern.Text, false)
	if declared := f.scope.module.source(p.Type); holdsNoText(declared, f.scope.module.Text) {
		in.intake.arguments[o.Detail] = anyFlaw
	}
	return dataFrom(o)
}

// pythonModel returns the class that a parameter's type names, if that has a field for each argument.
func (in *interpreter) pythonModel(declared *program.Node, f *closure) *value {
	if in.language != fact.Python || declared == nil || declared.Kind != program.Name || holdsNoText(declared.Text, f.scope.module.Text) {
		return nil
	} else if class := in.eval(declared, f.scope); class.isClass() {
		return class
	}
	return nil
}

var (
	plainType = text.Lazy(`\b(int|float|bool|Literal|UUID|date|datetime|Decimal)\b`)
	textType  = text.Lazy(`\b(str|string|String|Any|dict|Path)\b`)
)

// holdsNoText reports whether a type such as "int | None", or an enum of the same file, leaves the caller no free text.
func holdsNoText(declared, file string) bool {
	declared = strings.TrimSpace(declared[:strings.IndexAny(declared+"(", `("'`)]) // without its notes
	if _, rest, isOwn := strings.Cut(file, "class "+declared+"("); isOwn {
		bases, _, _ := strings.Cut(rest, ")")
		return strings.Contains(bases, "Enum")
	}
	return plainType().MatchString(declared) && !textType().MatchString(declared)
}

func isAllInput(o *fact.Origin) bool { return o.Kind == fact.ToolInput && o.Detail == "" }

// inputIn says what is left of the input, among origins, in a member of a name.
func (in *interpreter) inputIn(origins []*fact.Origin, name string, at fact.Span) []*fact.Origin {
	switch {
	case !in.serving || name == "" || fact.Find(origins, fact.ToolInput) == nil:
		return origins
	case name[0]-'0' < 10: // one word, or one character
		return asDerived(origins)
	case slices.ContainsFunc(origins, isAllInput):
		return in.named(origins, name)
	case name == "protocol" || name == "scheme": // a test of which says nothing of the rest
		return withOneInput(origins, &fact.Origin{Kind: fact.ToolInput, Detail: "<scheme>", Guessed: true})
	case in.language == fact.Python && (name == "name" || name == "stem") && strings.HasSuffix(at.Text(), "."+name):
		return asDerived(origins)
	}
	return origins
}

// named narrows the record of all arguments, among origins, to one of them.
func (in *interpreter) named(origins []*fact.Origin, name string) []*fact.Origin {
	if flawTable().envelopes[strings.ToLower(name)] && !slices.ContainsFunc(in.intake.tool.Parameters, func(p fact.Parameter) bool { return p.Name == name }) {
		return origins
	}
	isGuess := !slices.ContainsFunc(origins, func(o *fact.Origin) bool { return isAllInput(o) && !o.Guessed })
	return fact.Union(slices.DeleteFunc(slices.Clone(origins), isAllInput), []*fact.Origin{in.argument(name, isGuess)})
}

// answer stands for what a client gets back when it is asked about an argument. That is the service's text.
const answer = "<answer>"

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
	if isAwaited := strings.HasSuffix(c.scope.module.Text[:c.node.Start], "await "); isAwaited && c.isMethod && fact.Find(taintOf(c.everything()), fact.ToolInput) != nil {
		return withOneInput(origins, &fact.Origin{Kind: fact.ToolInput, Detail: answer, Guessed: true})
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

// constraintsOf returns what a schema, such as z.string().uuid() or one with a pattern, rules out.
func (in *interpreter) constraintsOf(schema *value, depth int) (clears flaws) {
	const deepest = 8
	for _, step := range schema.forced().options() {
		pattern := in.field(step, "pattern", "regex")
		if c := step.madeBy; c != nil && depth < deepest && c.name != "or" {
			clears |= flawTable().formats[c.name]
			if c.name == "regex" || c.name == "Pattern" {
				pattern = c.arg(0)
			}
			for _, inner := range append([]*value{c.receiver}, c.args...) {
				if inner != nil && inner.madeBy != nil {
					clears |= in.constraintsOf(inner, depth+1)
				}
			}
		}
		clears |= in.clearedBy(patternOf(pattern)).admits
	}
	return clears
}

// constrain records what the schema of one of a tool's parameters rules out.
func (in *interpreter) constrain(r *registration, name string, schema *value) {
	clears := in.constraintsOf(schema, 0)
	if field, isPlain := in.field(schema, program.PlainField).known(); isPlain {
		clears = anyFlaw
		r.rulesOut(field, clears)
	}
	r.rulesOut(name, clears)
}

func (r *registration) rulesOut(name string, clears flaws) {
	if clears == 0 {
		return
	} else if r.constraints == nil {
		r.constraints = map[string]flaws{}
	}
	r.constraints[name] |= clears
}

var modelField = text.Lazy(`(?m)^[ \t]+(\w+): *([^=\n]+)`)

// constrainByModel records what the fields of a Python class, or the members of a schema, rule out.
func (in *interpreter) constrainByModel(r *registration, model *value) {
	shape := in.shapeOf(model, 0)
	if shape == nil {
		return
	}
	for i, name := range shape.filled().names {
		in.constrain(r, name, shape.values[i])
	}
	if at := shape.declared; at != nil && in.language == fact.Python {
		fields, _, _ := strings.Cut(at.Text(), "def ")
		for _, field := range modelField().FindAllStringSubmatch(fields, -1) {
			r.rulesOut(field[1], when(holdsNoText(field[2], at.File.Text), anyFlaw))
		}
	}
}

// noteParsed credits the input with the schema that a handler itself checks it against.
func (in *interpreter) noteParsed(schema, input *value) {
	if slices.ContainsFunc(input.taint(), isAllInput) {
		in.constrainByModel(in.intake.tool, schema)
	} else {
		in.pass(input.taint(), in.constraintsOf(schema, 0))
	}
}
