package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

type candidate struct {
	record *value
	at     fact.Span
	module *module
}

// looksLikeTool reports whether v has the members of a tool's definition.
func looksLikeTool(v *value) bool {
	if v != nil && v.object != nil && v.object.find("Tool") >= 0 { // as Go keeps one with its handler
		return true
	}
	return v != nil && v.object != nil && v.object.find("name") >= 0 && v.object.find("description") >= 0
}

var schemaFields = []string{"inputSchema", "input_schema", "InputSchema", "parameters", "schema", "argsSchema", "arguments", "Arguments"}

// noteCandidate remembers a record in the shape of a tool. It is listed only if
// some registration could not be followed to its tools.
func (in *interpreter) noteCandidate(o *object, at fact.Span) {
	has := func(name string) bool { return o.find(name) >= 0 }
	if len(o.names) < 3 || !looksLikeTool(&value{object: o}) || !slices.ContainsFunc(schemaFields, has) && !has("handler") && !has("execute") {
		return
	}
	if has("in") || has("required") && !has("handler") && !has("execute") { // a parameter, as OpenAPI describes one
		return
	}
	record := &value{object: o}
	in.addCandidate(record, record, at, in.frame.module)
}

// addCandidate remembers a value, of which so much is known as the definition says.
func (in *interpreter) addCandidate(v, definition *value, at fact.Span, from *module) {
	in.candidates = append(in.candidates, candidate{v, at, from})
	if name, known := in.field(definition, "name", "Name").known(); known && !in.candidateNames[registrationKey{name: name, at: at}] {
		in.candidateNames[registrationKey{name: name, at: at}], in.lastTool = true, in.work()
		in.candidateNames[registrationKey{name: name}] = true
	}
}

// noteConstruction does the same for Tool(name=..., ...).
func (in *interpreter) noteConstruction(v *value) {
	if c := v.madeBy; in.isLinked {
		in.noteBuilt(v)
	} else if in.language == fact.Go && isToolDefinition(v) {
		in.addCandidate(v, record("name", cmp.Or(c.keyword("Name"), c.arg(0))), c.span(), c.scope.module)
	} else if c.name == "Tool" && c.keywords != nil {
		in.candidates = append(in.candidates, candidate{v, c.span(), c.scope.module})
	}
}

// adoptCandidates lists the records that look like tools, where a registration
// could not be followed to them.
func (in *interpreter) adoptCandidates() {
	unresolved := slices.ContainsFunc(in.siteOrder, func(s *site) bool { return !s.resolved })
	if !unresolved && (len(in.registrations) > 0 && !in.isLinked || !in.usesSDK) {
		return
	}
	in.noteToolModules()
	known := map[string]bool{}
	for _, r := range in.registrations {
		known[r.Name] = known[r.Name] || !r.Unlisted
	}
	for _, c := range in.candidates {
		if in.isLinked {
			c.record = in.definitionIn(c.record, fact.Tool)
		}
		for _, r := range in.fromRecord(fact.Tool, c.record, nil, c.at) {
			if !known[r.Name] && !c.module.isTest && !strings.Contains(r.Name, " ") {
				known[r.Name] = true
				in.add(r, c.module)
			}
		}
	}
}

// noteKeyed remembers a tool that has its name from the key under which it is stored, or from being a module's exports.
func (in *interpreter) noteKeyed(name string, v *value, at fact.Span, from *module) {
	if v != nil && v.object == nil && v.madeBy != nil && len(v.madeBy.args) == 1 { // tool({...})
		v = v.madeBy.args[0]
	}
	if v == nil || v.object == nil || v.object.find("description") < 0 || v.object.find("handler") < 0 && v.object.find("execute") < 0 ||
		!slices.ContainsFunc(schemaFields, func(field string) bool { return v.object.find(field) >= 0 }) {
		return
	}
	tool := record("name", textValue(name, nil))
	tool.object.copyFrom(v)
	in.addCandidate(tool, tool, at, from)
}

// noteToolModules does so for the files that each export one tool, as a server finds them by listing a folder.
func (in *interpreter) noteToolModules() {
	for _, m := range in.linked {
		if m.exports != nil && in.language == fact.JavaScript && m.dependency == "" && !m.Embedded && strings.Contains(m.Text, "description") {
			exports := m.exports.forced()
			if name := in.field(exports, "name", "toolName", "method"); name.isText() {
				in.noteKeyed(name.text, exports, cmp.Or(name.at, m.Locate(0, 0)), m)
			}
		}
	}
}
