package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// fromArguments reads tool(name, description?, shape?, annotations?, handler)
// and registerTool(name, config, handler), and their twins for resources and prompts.
func (in *interpreter) fromArguments(kind fact.DefinitionKind, c *call) []*registration {
	if len(c.args) < 2 || c.name == "prompt" && c.arg(len(c.args)-1).isText() {
		return nil
	}
	r := registration{Definition: fact.Definition{Kind: kind, At: c.span()}, handler: c.arg(len(c.args) - 1)}
	for i := 1; i < len(c.args)-1; i++ {
		switch arg := c.arg(i); {
		case arg.mayBeText(), i == 1 && arg != nil && arg.object == nil && len(c.args) > 3 && fact.Find(arg.origins, fact.Download) != nil:
			if kind != fact.Resource {
				in.setDescription(&r, arg)
			}
		case strings.HasPrefix(c.name, "register") || kind == fact.Resource:
			in.describe(&r, arg)
		case in.annotationsOf(arg) != nil:
			r.Annotations = in.annotationsOf(arg)
		default:
			in.readSchema(&r, arg)
		}
	}
	return named(r, c.arg(0))
}

// named returns a copy of r for each name that it is known to have.
func named(r registration, name *value) []*registration {
	var found []*registration
	for _, option := range name.options() {
		if r.Name, _ = option.known(); r.Name != "" && option.isText() {
			r.nameAt = option.at
			found = append(found, new(r))
			found[len(found)-1].At = placeOf(r.At, option.at, r.Description.At)
		}
	}
	return found
}

// placeOf says where a definition stands. One call may register a whole table,
// so it is the name's literal, or else the description's, where there is one.
func placeOf(call, name, description fact.Span) fact.Span {
	const near = 2000
	switch {
	case name.File != nil && (call.Contains(name) || name.File == description.File && max(name.Start-description.End, description.Start-name.End) < near):
		return name
	case description.File != nil && !call.Contains(description) && description.Start > 0 && description.File.Language != fact.Python:
		return description
	}
	return call
}

// fromRecords reads calls that are given a definition as a record, or a list of them.
func (in *interpreter) fromRecords(kind fact.DefinitionKind, c *call) []*registration {
	var found []*registration
	var handler *value
	for i := range c.args {
		if arg := c.arg(i); slices.ContainsFunc(arg.options(), func(v *value) bool { return v.closure != nil }) {
			handler = arg
		}
	}
	for i := range c.args {
		for _, record := range in.elements(in.flattened(listOf(c.arg(i)))) {
			found = append(found, in.fromRecord(kind, record, handler, c.span())...)
		}
	}
	return found
}

// fromRecord reads one definition from an object, or from the call that built it.
func (in *interpreter) fromRecord(kind fact.DefinitionKind, record, handler *value, at fact.Span) []*registration {
	if record == nil || record.isText() {
		return nil
	}
	r := registration{Definition: fact.Definition{Kind: kind, At: at}, handler: handler}
	if r.handler == nil {
		r.handler = in.field(record, "handler", "execute", "Handler", "fn", "load", "run", "callback", "cb", "func")
	}
	if inner := in.field(record, "Tool", "Resource", "Prompt", "Template"); inner != nil {
		record = inner
	}
	if record.choices != nil && in.language == fact.Go {
		var found []*registration
		for _, choice := range record.choices {
			if in.field(choice, "Tool", "Resource", "Prompt", "Template") == nil {
				found = append(found, in.fromRecord(kind, choice, r.handler, at)...)
			}
		}
		return found
	}
	name := in.field(record, "name", "Name")
	if built := record.madeBy; name == nil && built != nil && strings.HasPrefix(built.name, "New") && in.language == fact.Go {
		name = in.fromBuilder(&r, built)
	} else if name == nil && built != nil && built.name == "from_function" {
		return in.fromFunction(kind, built)
	}
	in.describe(&r, record)
	return named(r, name)
}

// fromBuilder reads mcp-go's NewTool(name, options...) and its kin, and returns the name.
func (in *interpreter) fromBuilder(r *registration, built *call) *value {
	name := built.arg(0)
	if r.Kind == fact.Resource {
		name = built.arg(1)
	} else if built.arg(1).isText() {
		r.Description = in.snippet(built.arg(1), built.span())
	}
	for _, arg := range built.args {
		if arg == nil || arg.madeBy == nil {
			continue
		}
		switch option := arg.madeBy; {
		case strings.HasSuffix(option.name, "Description"):
			r.Description = in.snippet(option.arg(0), option.span())
		case strings.HasSuffix(option.name, "HintAnnotation"):
			hint := strings.TrimSuffix(strings.TrimPrefix(option.name, "With"), "Annotation")
			r.annotate(strings.ToLower(hint[:1])+hint[1:], option.arg(0))
		case option.name == "WithToolAnnotation":
			r.Annotations = in.annotationsOf(option.arg(0))
		case option.arg(0).isText() && option.name != "WithTitleAnnotation" && option.name != "WithMIMEType":
			in.addParameter(r, option.arg(0).text, arg)
		}
	}
	return name
}

// fromFunction reads a Python function, whose name and docstring are the defaults.
func (in *interpreter) fromFunction(kind fact.DefinitionKind, c *call) []*registration {
	handler, given := c.decorates, c.arg(0)
	if handler == nil {
		handler, given = c.arg(0), c.arg(1)
	}
	f := handler.function()
	if f == nil {
		return nil
	}
	r := registration{Definition: fact.Definition{Kind: kind, At: c.span()}, handler: handler}
	if doc := f.node.Func.Doc; doc != nil {
		r.Description = fact.Snippet{Text: doc.Text, At: f.scope.module.span(doc)}
	}
	in.setDescription(&r, in.field(handler, "__doc__"))
	in.describe(&r, &value{madeBy: c})
	in.readSignature(&r, f)
	name := c.keyword("name")
	if name == nil && given.isText() && kind != fact.Resource {
		name = given
	}
	if name == nil || name == null {
		if params := f.node.Func.Params; len(params) == 2 && params[0].Rest != "" && f.scope.activation.closure != nil {
			return nil // a wrapper, which takes the name of a function that is not known
		}
		name = textValue(f.node.Func.Name, nil)
	}
	return named(r, name)
}

// registerServer reads what a server's constructor is given.
func (in *interpreter) registerServer(c *call) {
	if c.name == "Server" && !in.usesSDK {
		return
	}
	instructions := either(in.option(c, "instructions"), in.field(c.arg(1), "Instructions"))
	switch {
	case c.name == "WithInstructions":
		instructions = c.arg(0)
	case c.name == "FastMCP" && instructions == nil:
		instructions = c.arg(1)
	case c.name == "MCPServer" && instructions == nil:
		instructions = c.arg(3)
	}
	in.addInstructions(instructions, c)
	if c.keywords == nil {
		return
	}
	for i, keyword := range c.keywords.names {
		if handled, ok := strings.CutPrefix(keyword, "on_"); ok {
			in.registerHandler(c, handled, c.keywords.values[i])
		}
	}
	for _, tool := range in.elements(c.keyword("tools")) {
		in.register(&call{node: c.node, scope: c.scope, name: "add_tool", isMethod: true, args: []*value{tool}})
	}
}

// registerMinifiedServer knows a server's constructor by its arguments, ({name,
// version}, {instructions}). It reports whether the constructor is a bundled
// SDK's, which is large and has nothing to tell.
func (in *interpreter) registerMinifiedServer(c *call) bool {
	const mostFields = 6
	if !c.constructs || len(c.args) == 0 || len(c.args) > 2 || c.args[0] == nil || c.args[0].object == nil {
		return false
	}
	identity := c.args[0].object
	if identity.find("name") < 0 || identity.find("version") < 0 || len(identity.names) > mostFields {
		return false
	}
	in.addInstructions(in.field(c.arg(1), "instructions"), c)
	return c.scope.module.isBundle()
}

func (in *interpreter) addInstructions(instructions *value, c *call) {
	if s := in.snippet(instructions, c.span()); s.Text != "" {
		in.add(&registration{Definition: fact.Definition{Kind: fact.Instructions, Name: "instructions", At: c.span(), Description: s}}, c.scope.module)
	}
}
