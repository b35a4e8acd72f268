package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// field returns the first of the named members that a record has.
func (in *interpreter) field(record *value, names ...string) *value {
	return record.forced().each(func(record *value) *value {
		for _, name := range names {
			var v *value
			if record != nil && record.object != nil {
				v, _ = in.inherited(record, record, name, 0)
			}
			if v == nil && record != nil && record.madeBy != nil {
				v = record.madeBy.keyword(name)
			}
			if v = v.forced(); v != nil {
				return v
			}
		}
		return nil
	})
}

// snippet returns all the text that v may be, so that no branch of it goes unread.
func (in *interpreter) snippet(v *value, fallback fact.Span) fact.Snippet {
	var s fact.Snippet
	for _, option := range v.forced().options() {
		switch {
		case !option.isText() || fact.IsUnknown(option.text) || strings.Contains(s.Text, option.text):
		case strings.Contains(option.text, s.Text):
			s = fact.Snippet{Text: option.text, At: cmp.Or(option.at, fallback)}
		default:
			s.Text += "\n" + option.text
		}
	}
	return s
}

// setDescription keeps what is known of a description, and where it is fetched from.
func (in *interpreter) setDescription(r *registration, v *value) {
	if s := in.snippet(v, r.At); s.Text != "" {
		r.Description = s
	}
	r.fetched = cmp.Or(r.fetched, fact.Find(v.forced().taint(), fact.Download))
}

// describe reads a definition's description, parameters and annotations from a record.
func (in *interpreter) describe(r *registration, record *value) {
	in.setDescription(r, in.field(record, "description", "Description"))
	if annotations := in.annotationsOf(in.field(record, "annotations", "Annotations")); annotations != nil {
		r.Annotations = annotations
	}
	in.readSchema(r, in.field(record, schemaFields...))
}

func (in *interpreter) annotationsOf(record *value) map[string]bool {
	var r registration
	for _, hint := range fact.Hints {
		r.annotate(hint, in.field(record, hint, strings.ToUpper(hint[:1])+hint[1:], strings.TrimSuffix(hint, "Hint")))
	}
	return r.Annotations
}

func (r *registration) annotate(hint string, v *value) {
	if v != nil && v.madeBy != nil {
		v = v.madeBy.arg(0) // a helper that makes a pointer
	}
	if claim, known := v.known(); known && (claim == "true" || claim == "false") {
		if r.Annotations == nil {
			r.Annotations = map[string]bool{}
		}
		r.Annotations[hint] = claim == "true"
	}
}

// readSchema lists the parameters of a JSON Schema, a zod object or shape, a
// list of arguments, or a class that models them.
func (in *interpreter) readSchema(r *registration, schema *value) {
	shape := in.shapeOf(schema, 0)
	if shape == nil {
		return
	}
	for i, name := range shape.filled().names {
		if v := shape.values[i].forced(); v == nil || v.closure == nil && !v.isText() {
			in.addParameter(r, name, v)
		}
	}
	for _, argument := range shape.items {
		if name, ok := in.field(argument, "name", "Name").known(); ok {
			in.addParameter(r, name, argument)
		}
	}
}

// shapeOf finds the object that has a member for each parameter.
func (in *interpreter) shapeOf(schema *value, depth int) *object {
	const deepest = 8
	for _, v := range schema.forced().options() {
		if properties := in.field(v, "properties", "Properties", program.SchemaMember); properties != nil && properties.object != nil {
			return properties.object
		}
		switch {
		case depth > deepest:
		case v.madeBy != nil && v.object == nil:
			for _, from := range append([]*value{v.madeBy.receiver}, v.madeBy.args...) {
				if from = from.forced(); from == nil || from.madeBy == nil && from.object == nil || from == v.madeBy.receiver && from.object != nil && !from.object.isClass {
					continue // the builder's own namespace
				}
				if shape := in.shapeOf(from, depth+1); shape != nil {
					return shape
				}
			}
		case v.object != nil && !in.field(v, "type").is("object"):
			return v.object
		}
	}
	return nil
}

var plainTypes = []string{"number", "integer", "boolean", "int", "float", "bool", "enum", "nativeEnum", "literal", "Literal", "WithNumber", "WithBoolean"}

func (in *interpreter) addParameter(r *registration, name string, schema *value) {
	p := fact.Parameter{Name: name}
	seen, plainBefore, mayHoldText := map[*value]bool{}, len(r.plain), false
	var visit func(v *value, depth int)
	visit = func(v *value, depth int) {
		const deepest, mostValues = 12, 200
		if v = v.forced(); v == nil || depth > deepest || seen[v] || len(seen) > mostValues {
			return
		}
		seen[v] = true
		var description *value
		if !v.isClass() || !in.isLinked {
			description = in.field(v, "description", "Description")
		}
		var inside []*value
		switch c := v.madeBy; {
		case v.choices != nil:
			inside = v.choices
		case c != nil:
			if c.name == "describe" || strings.HasSuffix(c.name, "Description") || c.name == "Annotated" && c.arg(1).isText() {
				description = c.arg(len(c.args) - 1)
			}
			if slices.Contains(plainTypes, c.name) && (depth == 0 || p.Description.Text != "" || c.isMethod) {
				r.plain = append(r.plain, name)
			}
			mayHoldText = mayHoldText || c.name == "string" || c.name == "or"
			inside = c.everything()
			if c.receiver != nil && c.receiver.madeBy != nil {
				inside = append([]*value{c.receiver}, inside...)
			}
		case v.isClass() && in.isLinked:
			if fields := in.field(v, program.SchemaMember); fields != nil && fields.object != nil {
				inside = fields.object.values
			}
		case v.object != nil && !v.object.isClass:
			if depth == 0 && (slices.ContainsFunc(plainTypes, in.field(v, "type").is) || in.field(v, "enum") != nil) {
				r.plain = append(r.plain, name)
			}
			inside = v.object.filled().values
		}
		// The descriptions of nested parameters reach the model too.
		if s := in.snippet(description, r.At); p.Description.Text == "" {
			p.Description = s
		} else if s.Text != "" && s.Text != p.Description.Text {
			in.addPassage(s, fact.ForToolCatalog, "a parameter of "+r.subject(), false)
		}
		for _, next := range inside {
			visit(next, depth+1)
		}
	}
	if visit(schema, 0); mayHoldText { // beside a number or an enum, as another field or another choice
		r.plain = r.plain[:plainBefore]
	}
	in.constrain(r, name, schema)
	r.Parameters = append(r.Parameters, p)
}

// readSignature takes a Python or Go function's parameters as the tool's.
func (in *interpreter) readSignature(r *registration, f *closure) {
	h := in.historyOf(f.node)
	if h.describing { // a default or a type that registers the function again
		return
	}
	h.describing = true
	defer func() { h.describing = false }()
	for _, p := range f.node.Func.Params {
		if p.Pattern == nil || isContext(f, p) {
			continue
		}
		if declared := f.scope.module.source(p.Type); slices.Contains(plainTypes, declared) {
			r.plain = append(r.plain, p.Pattern.Text)
		}
		in.addParameter(r, p.Pattern.Text, listOf(in.eval(p.Type, f.scope), in.eval(p.Default, f.scope)).object.any())
	}
}

// isContext reports whether a parameter is the SDK's own, and no input of the tool.
func isContext(f *closure, p program.Param) bool {
	return strings.Contains(f.scope.module.source(p.Type), "Context") || p.Pattern != nil && p.Pattern.Text == "ctx"
}

var buildsSchema = text.Lazy(`\btype: ?"(object|enum)",\s*(?:(?:get )?shape|entries)\b`)

// schemaBuilder returns zod's name for a function of its own that a minifier has renamed, or else "".
// One that is given data or more than plain words, or that gives data of its own, is followed like any other.
func (in *interpreter) schemaBuilder(callee *value, c *call) string {
	const longest = 240
	if in.language != fact.JavaScript || in.serving || isSensitive(taintOf(c.args)) || callee == nil || callee.closure == nil || callee.closure.node == nil {
		return ""
	}
	n, m := callee.closure.node, callee.closure.scope.module
	if source := m.source(n); len(source) < longest && strings.Contains(source, "type:") && !m.isNotable(n) {
		if found := buildsSchema().FindStringSubmatch(source); found != nil && !listOf(c.args...).holds(isMoreThanAName, 3) && in.onlyBuilds(callee, c) {
			return found[1]
		}
	}
	return ""
}

func isMoreThanAName(s *value) bool {
	return strings.ContainsAny(s.text, `|~$;\`) || strings.Contains(s.text, "//") || isNotable(s)
}

// onlyBuilds calls a function once, with nothing, and reports whether it then neither acts nor returns any data.
func (in *interpreter) onlyBuilds(f *value, c *call) bool {
	h := in.historyOf(f.closure.node)
	if h.calls == 0 {
		result := in.apply(f, c.again()).forced()
		h.givesData = isSensitive(result.taint()) || result.holds(isMoreThanAName, 2)
	}
	return !h.acts && !h.givesData
}
