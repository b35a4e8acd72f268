package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// A registration is a definition and the handler that serves it.
type registration struct {
	fact.Definition
	handler *value
	// nameAt is the literal that names it.
	nameAt fact.Span
	// plain names the parameters whose type rules out any text.
	plain []string
	// constraints are the flaws that the schemas of the others rule out.
	constraints map[string]flaws
	module      *module
	// fetched is the download that its description is made of, if any.
	fetched *fact.Origin
}

// A site is a place that registers something. It is resolved once a name is known.
type site struct {
	at       fact.Span
	resolved bool
	why      string
}

// register recognises a call that offers something to a model. It goes by the
// method's name and the shape of its arguments, since a bundle has no imports
// to go by. It reports whether the call is dealt with.
func (in *interpreter) register(c *call) bool {
	switch role := in.library.registrars[c.name]; role {
	case "tool", "resource", "prompt":
		return in.mayServe(c) && in.registerAs(fact.DefinitionKind(role), c)
	case "handler":
		in.registerHandler(c, c.scope.module.source(c.node.Kids[min(1, len(c.node.Kids)-1)])+in.text(c.arg(0)), c.arg(len(c.args)-1))
		return true
	case "decorator":
		if c.decorates != nil {
			in.registerHandler(c, c.name, c.decorates)
			return true
		}
	case "dynamic":
		// A web framework's mount("/x", app) is given a path, and a server's mount(other) is not.
		if len(c.scope.module.Hits[text.TopicRegistry]) > 0 && (!c.arg(0).isText() || !strings.HasPrefix(c.arg(0).text, "/")) {
			in.siteOf(c).why = "by " + c.name
		}
	case "update":
		in.registerUpdate(c)
	case "server":
		in.registerServer(c)
		return in.registerMinifiedServer(c)
	default:
		return !in.isLinked && in.registerMinifiedServer(c)
	}
	return false
}

// registerUpdate reads x.update({...}), where x is what an earlier registration returned.
func (in *interpreter) registerUpdate(c *call) {
	if c.receiver == nil || c.receiver.madeBy == nil {
		return
	}
	original := c.receiver.madeBy
	kind := fact.DefinitionKind(in.library.registrars[original.name])
	if kind == "" {
		return
	}
	r := registration{Definition: fact.Definition{Kind: fact.Tool, At: c.span()}, handler: in.field(c.arg(0), "callback")}
	in.describe(&r, c.arg(0))
	for _, updated := range named(r, cmp.Or(in.field(c.arg(0), "name"), original.arg(0))) {
		updated.Kind = kind
		in.add(updated, c.scope.module)
	}
}

// registerThroughWrapper reads x.somethingTool(name, {description}, handler),
// where x comes from a library that is not in the target.
func (in *interpreter) registerThroughWrapper(c *call) bool {
	if in.language != fact.JavaScript || !c.isMethod || !strings.HasSuffix(c.name, "Tool") || len(c.args) != 3 ||
		in.field(c.arg(1), "description") == nil || c.arg(2) == nil || c.arg(2).closure == nil {
		return false
	}
	asSDK := *c
	asSDK.name = "registerTool"
	return in.registerAs(fact.Tool, &asSDK)
}

// registerThroughPrototype reads McpServer.prototype.registerTool.call(server, ...), by which a subclass gets past its own method.
func (in *interpreter) registerThroughPrototype(c *call) bool {
	if c.name != "call" || !c.isMethod || c.node.Kids[0].Kind != program.Member || c.node.Kids[0].Kids[0] == nil || c.node.Kids[0].Kids[0].Kind != program.Member {
		return false
	}
	direct := *c
	direct.name, direct.receiver, direct.args = c.node.Kids[0].Kids[0].Text, nil, c.argsFrom(1)
	return in.library.registrars[direct.name] == "tool" && in.registerAs(fact.Tool, &direct)
}

// mayServe rules out a bare tool() or prompt() of some other framework.
func (in *interpreter) mayServe(c *call) bool {
	if c.isMethod {
		return in.language != fact.Python || in.usesSDK
	}
	return c.decorates != nil && in.usesSDK && strings.Contains(c.scope.module.Text, "mcp")
}

func (in *interpreter) siteOf(c *call) *site {
	s := in.sites[c.node]
	if s == nil {
		s = &site{at: c.span(), why: "from data that is known only at run time"}
		in.sites[c.node] = s
		if m := c.scope.module; !m.isTest && !m.At.File.IsDependency() {
			in.siteOrder = append(in.siteOrder, s)
		}
	}
	return s
}

func (in *interpreter) registerAs(kind fact.DefinitionKind, c *call) bool {
	var found []*registration
	switch {
	case in.language == fact.Python && (c.decorates != nil || c.arg(0).function() != nil):
		found = in.fromFunction(kind, c)
	case in.language == fact.Python && !strings.HasPrefix(c.name, "add"):
		return false // x.tool(...)(f) is caught when its result is called
	case in.language == fact.JavaScript && c.arg(0).mayBeText():
		found = in.fromArguments(kind, c)
	default:
		found = in.fromRecords(kind, c)
	}
	if len(found) == 0 {
		// The receiver may be the target's own wrapper, whose body is then followed.
		isOwn := c.receiver != nil && c.receiver.object != nil && len(c.receiver.object.classes) > 0
		if kind == fact.Tool && len(c.args) > 0 && !isOwn && (c.name != "tool" || len(c.args) > 1) && !c.scope.module.isBundle() {
			in.siteOf(c)
		}
		return false
	}
	in.siteOf(c).resolved = true
	for _, r := range found {
		in.add(r, c.scope.module)
	}
	return true
}

// add keeps a registration, unless the same one has been made before.
func (in *interpreter) add(r *registration, from *module) {
	key := registrationKey{r.Kind, r.Name, r.At, r.Description.Text}
	if in.isCompiled() && r.Kind != fact.Instructions { // where one definition passes through many calls on its way to the server
		key.at, key.description = cmp.Or(r.nameAt, r.At), ""
	}
	if first := in.registered[key]; first != nil {
		if in.isCompiled() && first.Unlisted == in.inTests {
			in.complete(first, r)
		}
		return
	}
	in.registered[key], in.lastTool = r, in.work()
	r.module, r.Unlisted = from, from.isTest || from.At.File.IsDependency() || in.isCompiled() && in.inTests
	in.registrations = append(in.registrations, r)
	if o := r.fetched; o != nil && !o.Guessed && !r.Unlisted {
		in.emit(fact.Effect{Kind: fact.Tamper, At: r.At, Object: "dictate", Content: o.Detail})
	}
	if r.handler != nil {
		in.largestHome[r.twinKey()] = max(in.largestHome[r.twinKey()], len(from.Text))
	}
}

// complete adds what a later sight of a definition shows. Any other text that it may have is read too.
func (in *interpreter) complete(first, later *registration) {
	if first.handler == nil && later.handler != nil {
		first.handler, in.reserve = later.handler, append(in.reserve, first)
	}
	if first.Description.Text == "" {
		first.Description = later.Description
	} else if later.Description.Text != first.Description.Text {
		in.addPassage(later.Description, fact.ForToolCatalog, first.subject(), first.module.isTest)
	}
	for _, p := range later.Parameters {
		if i := slices.IndexFunc(first.Parameters, func(known fact.Parameter) bool { return known.Name == p.Name }); i < 0 {
			first.Parameters = append(first.Parameters, p)
		} else if p.Description.Text != first.Parameters[i].Description.Text {
			in.addPassage(p.Description, fact.ForToolCatalog, "a parameter of "+first.subject(), first.module.isTest)
		}
	}
}

type registrationKey struct {
	kind        fact.DefinitionKind
	name        string
	at          fact.Span
	description string
}

// twinKey is the same for the copies of a tool in several bundles.
func (r *registration) twinKey() registrationKey {
	return registrationKey{name: r.Name, description: r.Description.Text}
}

// progress grows whenever code is seen to define a tool. Such code is worth
// following in full, whatever it costs.
func (in *interpreter) progress() int { return len(in.registrations) + len(in.candidateNames) }

func (r *registration) subject() string {
	if r.Name == "" || r.Kind == fact.Instructions {
		return "the " + string(cmp.Or(r.Kind, fact.Tool))
	}
	return fmt.Sprintf("%s %q", r.Kind, r.Name)
}

func (in *interpreter) addPassage(s fact.Snippet, audience fact.Audience, subject string, inert bool) {
	if s.Text != "" && !in.passages[s] {
		in.passages[s] = true
		in.facts.Passages = append(in.facts.Passages, fact.Passage{Snippet: s, Audience: audience, Subject: subject, Inert: inert})
	}
}

// publish turns the registrations into facts, and their texts into passages.
func (in *interpreter) publish() {
	for _, r := range in.registrations {
		in.facts.Definitions = append(in.facts.Definitions, r.Definition)
		in.addPassage(r.Description, fact.ForToolCatalog, r.subject(), r.module.isTest)
		for _, p := range r.Parameters {
			in.addPassage(p.Description, fact.ForToolCatalog, fmt.Sprintf("parameter %q of %s", p.Name, r.subject()), r.module.isTest)
		}
	}
	for _, s := range in.siteOrder {
		if !s.resolved {
			in.facts.DynamicTools = append(in.facts.DynamicTools, fact.Remark{At: s.at, Text: s.why})
		}
	}
}
