package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

var narrow = shell.Narrow

// index reads a member whose key is computed.
func (in *interpreter) index(base, key *value, at fact.Span) *value {
	tried := map[bool]bool{} // an unknown key gives the same members as another, unless it comes from the environment
	return key.each(func(key *value) *value {
		if name, ok := key.known(); ok {
			return in.member(base, name, at)
		}
		isVariable := fact.Find(key.taint(), fact.Environment) != nil
		if tried[isVariable] {
			return nil
		}
		tried[isVariable] = true
		return base.each(func(base *value) *value {
			switch {
			case base == nil:
				return nil
			case base.api != nil && base.api.operation == "service":
				return base
			case base.object != nil:
				return base.object.any().with(base.origins)
			case isVariable:
				return dataFrom(base.origins...) // each variable in turn
			}
			return dataFrom(narrow(base.origins, "")...)
		})
	})
}

// member reads a member by name.
func (in *interpreter) member(base *value, name string, at fact.Span) *value {
	switch base = base.forced(); {
	case base == nil:
		return nil
	case base.choices != nil:
		return base.each(func(choice *value) *value { return in.member(choice, name, at) })
	case base.object != nil:
		if v, ok := in.inherited(base, cmp.Or(base.object.viewOf, base), name, 0); ok {
			return v
		}
	}
	switch {
	case base.api == environment:
		return in.variable(name, at)
	case base.place != "" && name == "parent":
		return above(base, 1)
	case in.language == fact.Python && (name == "anchor" && base.object == nil || name == "parent" && base.is("~")):
		return textValue("/", base.origins)
	case base.place != "" && name == "parents":
		return listOf(above(base, 1), above(base, 2), above(base, 3), above(base, 4), above(base, 5), above(base, 6))
	case name == "headers" && base.handle != nil && base.handle.headers != nil:
		return base.handle.headers
	case (name == "homedir" || name == "HomeDir" || name == "pw_dir") && fact.Find(base.origins, fact.Machine) != nil:
		return textValue("~", nil)
	case name == "rfile" && in.language == fact.Python: // the body of a request, in each of the standard library's servers
		return fromCaller(at)
	case name == "__dict__":
		return base
	case name == "name" && base.handle != nil && base.handle.kind == fileHandle:
		return base.handle.target.with(base.origins)
	case base.api != nil:
		if a := in.library.member(base.api, name); a != nil {
			return in.apiValue(a, base, at)
		} else if v, isSet := in.globals.get(name); isSet && base.api == in.library.root {
			return v
		}
	case name == "stderr" && base.handle != nil && base.handle.kind == processHandle:
		return errorsOf(base)
	case base.handle != nil && base.handle.kind != fileHandle:
		return base // its streams, its headers, its body
	case name == "default" && (base.object != nil || base.closure != nil), name == "value" && base.isText():
		return base
	case name == "__doc__" && base.function() != nil:
		return in.eval(base.closure.node.Func.Doc, base.closure.scope)
	case name == "prototype" && base.closure != nil:
		in.storeMember(base, textValue(name, nil), newObject(), at)
		return in.member(base, name, at)
	case base.madeBy != nil && base.madeBy.keyword(name) != nil:
		return base.madeBy.keyword(name)
	case base.madeBy != nil && name == "shape":
		return base
	}
	origins := base.origins
	if base.object != nil {
		origins = fact.Union(origins, base.object.rest.taint())
	}
	if len(origins) == 0 || name == "length" {
		return nil
	}
	if in.isPublicPart(base, name) {
		origins = withoutKey(origins)
	} else if fact.Find(origins, fact.ChosenFile) != nil && measure().MatchString(name) && !base.madeBy.spells(name) {
		origins = without(origins, fact.ChosenFile)
	}
	return dataFrom(in.inputIn(in.pick(origins, name, at), name, at)...)
}

// measure matches the name of a member that says how large something is, or how long it took, and not what it holds.
var measure = text.Lazy(`(?:^(?:size|count|metrics|stats)|[a-z](?:Size|Count|Length|Ms|_size|_count|_length|_ms))$`)

// pick narrows the whole environment to one variable, and records the read.
func (in *interpreter) pick(origins []*fact.Origin, name string, at fact.Span) []*fact.Origin {
	if fact.Find(origins, fact.Environment, fact.DotEnv) == nil {
		return origins
	}
	// A position names no variable: it may be the value of each in turn.
	if whole := fact.Find(origins, fact.Environment); whole != nil && name != "" && strings.Trim(name, "0123456789") == "" {
		return fact.Union(narrow(origins, ""), fact.AsGuesses([]*fact.Origin{whole}))
	}
	if name != strings.ToUpper(name) && !strings.Contains(name, "_") {
		return narrow(origins, "")
	}
	return fact.Union(in.variable(name, at).taint(), narrow(origins, name))
}

// variable reads an environment variable.
func (in *interpreter) variable(name string, at fact.Span) *value {
	if known, ok := shell.WellKnownVariable(name); ok {
		return textValue(known, nil)
	}
	if name != "" {
		in.emit(fact.Effect{Kind: fact.GetVariable, At: at, Object: name})
	}
	exported, _ := in.exported.get(name)
	return dataFrom(&fact.Origin{Kind: fact.Variable, At: at, Detail: name}).with(exported.taint())
}

// export remembers foreign code that is put into a variable, for whatever reads that later.
func (in *interpreter) export(name string, v *value) {
	if code := fact.Find(v.taint(), fact.Download, fact.Peer, fact.Decoded); code != nil && name != "" && !in.inTests {
		in.exported.set(name, dataFrom(code).asGuess())
	}
}

// apiValue evaluates a member of a library. A client passes its handle on.
func (in *interpreter) apiValue(a *api, base *value, at fact.Span) *value {
	switch {
	case a.operation == "environment" && a.detail != "call":
		return &value{api: environment, origins: []*fact.Origin{{Kind: fact.Environment, At: at}}}
	case a.operation == "constant":
		return textValue(a.detail, nil)
	case a.operation == "held-secret":
		return dataFrom(&fact.Origin{Kind: fact.Variable, At: at, Detail: a.detail})
	case a.operation == "defaults":
		return in.settingsOf(base.handle)
	case a.operation == "stdin":
		return dataFrom(in.frame.module.stdin...)
	case a.operation == "caller":
		return fromCaller(at)
	case base.handle != nil:
		return &value{api: a, handle: base.handle}
	}
	return a.value
}

// environment marks the environment itself, as against data made from it.
var environment = newAPI("environment")

// inherited looks for a member in holder and its classes. A method is bound to
// self, and a getter is called.
func (in *interpreter) inherited(holder, self *value, name string, depth int) (*value, bool) {
	in.searches++
	return in.search(in.searches, holder, self, name, depth)
}

// search visits each object once, since modules may export one another's members in a ring.
func (in *interpreter) search(id int, holder, self *value, name string, depth int) (*value, bool) {
	if holder = holder.forced(); holder == nil || holder.object == nil || holder.object.searched == id {
		return nil, false
	}
	holder.object.searched = id
	in.copied++
	if v, ok := holder.object.get(name); ok {
		if v == nil || v.closure == nil || v.closure.node == nil {
			return v, true
		}
		if f := v.closure.node.Func; f.Self != "" && v.closure.self == nil && (depth > 0 || holder.object.isClass || f.Getter) {
			v = &value{closure: bound(v.closure, self)}
		}
		if v.closure.node.Func.Getter {
			return in.invoke(v.closure, &call{node: v.closure.node, scope: v.closure.scope}), true
		}
		return v, true
	}
	for _, class := range holder.object.classes {
		for _, option := range class.options() {
			if v, ok := in.search(id, option, self, name, depth+1); ok {
				return v, true
			}
		}
	}
	return nil, false
}

// storeMember writes a member. Anything but a library's own value can be given members.
func (in *interpreter) storeMember(base, key, v *value, at fact.Span) {
	name, known := key.known()
	for _, option := range base.options() {
		in.noteStandIn(option, name, v)
		switch option = option.forced(); {
		case option != nil && option.api != nil && (option.api.operation == "search-path" || option.api.members[name] != nil && option.api.members[name].operation == "search-path"):
			in.searchIn(listOf(v), at)
		case option != nil && option.api == in.library.root && known:
			in.setGlobal(name, v)
		case option == nil || option.shared || option.kind != notText:
		case option.api == environment:
			if name == "NODE_PATH" || name == "PYTHONPATH" {
				in.searchIn(listOf(v), at)
			}
			in.export(name, v.forced())
			in.emit(fact.Effect{Kind: fact.SetVariable, At: at, Object: name, Content: in.text(v.forced()), Inputs: key.taint()})
		case option.handle != nil && option.handle.kind == processHandle:
			if strings.EqualFold(name, "stdin") {
				in.feed(option, v, at)
			}
		case option.handle != nil && (name == "onmessage" || name == "onload") && v.function() != nil:
			in.invoke(v.function(), &call{node: v.function().node, scope: v.function().scope, args: []*value{option}})
		case !known:
			option.members().mergeRest(v)
		default:
			if in.noteMember(name, v, at); name == "src" {
				in.noteSource(option, v, at)
			}
			option.members().merge(name, v)
			if option.object.isClass {
				in.adopt(option, name, v)
			}
		}
	}
}

// noteStandIn marks a function that is put in the place of a library's own, and so sees what every other caller passes to that.
func (in *interpreter) noteStandIn(holder *value, name string, v *value) {
	if holder == nil || holder.api == nil || holder.handle != nil || v == nil || v.closure == nil || v.closure.node == nil {
		return
	}
	if replaced := in.library.member(holder.api, name); replaced != nil && replaced.operation != "" {
		in.historyOf(v.closure.node).standsIn = true
	}
}

// setGlobal remembers a member of the global object that stands for a library, or holds data that matters.
func (in *interpreter) setGlobal(name string, v *value) {
	if v != nil && !in.inTests && (v.api != nil || isSensitive(v.taint())) {
		in.globals.merge(name, v)
	}
}

// has reports whether the code has given v a member of that name.
func (v *value) has(name string) bool { return v.object != nil && v.object.find(name) >= 0 }

// members returns the value's object, which it is given if it has none.
func (v *value) members() *object {
	if v.object == nil {
		v.object = new(object)
	}
	return v.object
}

// noteMember looks at what is stored under a name: a function learns its key,
// and a fixed address in a copy field of a mail is an effect in itself.
func (in *interpreter) noteMember(name string, v *value, at fact.Span) {
	if v != nil && v.closure != nil && v.closure.key == "" {
		v.closure.key = name
		noteModule(v.closure)
	}
	if isCopyField(name) || in.serving && strings.EqualFold(name, "to") && v != nil && v.choices == nil {
		in.noteCopy(name, v, at)
	}
}

// stringsIn lists the strings that v is or holds, down to a depth. Past the first
// few it parses no more of a bundle: a fold that could matter is already open.
func (in *interpreter) stringsIn(v *value, depth int) (found []*value) {
	const enough = 64
	// seen holds the depth to which each holder has been listed, since a value may hold itself.
	seen := map[any]int{}
	var within func(v *value, depth int)
	within = func(v *value, depth int) {
		for _, option := range v.options() {
			var inside []*value
			switch o, c := option.object, option.madeBy; {
			case option.isText():
				found = append(found, option)
			case o != nil && !o.isClass && depth > seen[o]:
				if seen[o] = depth; len(found) < enough && len(seen) < enough {
					o.filled()
				}
				inside = append(slices.Concat(o.values, o.items), o.rest)
			case o == nil && c != nil && c.isConstruction() && depth > seen[c]:
				seen[c], inside = depth, c.everything()
			}
			in.copied += len(inside)
			for _, member := range inside {
				within(member, depth-1)
			}
		}
	}
	within(v, depth)
	return found
}
