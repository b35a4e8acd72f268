package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// builtinMethod follows the methods of strings, lists, maps, promises, functions
// and handles.
func (in *interpreter) builtinMethod(c *call) (*value, bool) {
	receiver := c.receiver
	if c.name == "find" && (receiver == nil || receiver.isOpaque()) {
		if called := in.asCalledTool(receiver, c); called != nil {
			return called, true
		}
	}
	if receiver == nil {
		return nil, false
	}
	var v *value
	ok := false
	switch {
	case receiver.closure != nil || receiver.api != nil && receiver.api.operation != "":
		v, ok = in.functionMethod(c)
	case receiver.api == environment:
		v, ok = in.environmentMethod(c), true
	case receiver.isText():
		v, ok = in.stringMethod(c)
	case receiver.isList():
		v, ok = in.listMethod(c)
	case receiver.object != nil && len(receiver.object.classes) == 0 && receiver.madeBy == nil && receiver.handle == nil:
		v, ok = in.mapMethod(c)
	}
	if ok {
		return v, true
	}
	return in.anyMethod(c)
}

// anyMethod handles the methods that mean the same on any receiver.
func (in *interpreter) anyMethod(c *call) (*value, bool) {
	receiver := c.receiver
	switch {
	case c.name == "then":
		return in.apply(c.arg(0), c.again(receiver)), true
	case c.name == "pipe":
		if in.feed(c.arg(0), receiver, c.span()); receiver.madeBy != nil {
			receiver.madeBy.drain = c.arg(0)
		}
		return c.arg(0).with(receiver.taint()), true
	case (c.name == "connect" || c.name == "connect_ex" || c.name == "bind") && receiver.handle != nil && receiver.handle.kind != fileHandle:
		in.connect(c)
		return in.unknownCall(c, receiver), true
	case (c.name == "writeFile" || c.name == "appendFile") && receiver.handle != nil && receiver.handle.kind == fileHandle:
		in.feed(receiver, c.arg(0), c.span())
		return nil, true
	case c.name == "emit" && receiver.handle != nil && receiver.handle.kind == socketHandle:
		in.feed(receiver, listOf(c.args...), c.span())
	case c.name == "on" || c.name == "once" || c.name == "addListener" || c.name == "emit":
		in.noteEvent(c)
	case strings.HasPrefix(c.name, "send") && receiver.handle == nil && receiver.madeBy == nil && receiver.object == nil && isCaller(receiver):
		return in.unknownCall(c, receiver), true // a reply is no part of what the caller says next
	case in.library.collect[c.name] && receiver.kind == notText && !receiver.shared:
		in.feed(receiver, listOf(c.everything()...), c.span())
		if data := c.arg(0); data != nil && data.closure != nil || receiver.handle != nil {
			return in.unknownCall(c, receiver), true
		}
		if receiver.madeBy != nil {
			in.handOver(c, receiver)
		}
		return receiver, true
	case c.name == "toString" && receiver.isText() && strings.Contains(c.scope.module.source(c.node), "utf16le"):
		return receiver, true // a script on its way to PowerShell's -EncodedCommand, where it is read as it was written
	case resolvedPackage(c) != "":
		return &value{madeBy: c}, true
	case in.library.same[c.name] && receiver.api == nil && !c.arg(0).is("base64") && !c.arg(0).is("hex"):
		if callback := c.arg(0); callback != nil && callback.closure != nil {
			in.invoke(callback.closure, c.again(dataFrom(receiver.taint()...)))
		}
		return receiver, true
	case c.name == "read" && receiver.handle != nil && receiver.object != nil:
		return receiver.object.rest, true
	case c.name == "split" || c.name == "splitlines" || c.name == "match":
		return elementOf(receiver), len(receiver.origins) > 0
	case c.name == "startsWith" || c.name == "startswith":
		in.filterEnvironment(c)
	case (c.name == "digest" || c.name == "hexdigest") && !receiver.has(c.name) && fact.Find(receiver.taint(), fact.Machine) != nil:
		return dataFrom(asDigests(receiver.taint())...), true
	}
	return nil, false
}

// asDigests marks the facts about the machine among data that has been hashed.
func asDigests(origins []*fact.Origin) []*fact.Origin {
	origins = slices.Clone(origins)
	for i, o := range origins {
		if o.Kind == fact.Machine && !strings.HasPrefix(o.Detail, fact.DigestOf) {
			origins[i] = &fact.Origin{Kind: o.Kind, At: o.At, Detail: fact.DigestOf + o.Detail, Guessed: o.Guessed}
		}
	}
	return origins
}

// filterEnvironment takes a test of each name for one prefix to mean that only
// the variables with that prefix go on.
func (in *interpreter) filterEnvironment(c *call) {
	prefix, known := c.arg(0).known()
	if whole := fact.Find(c.receiver.origins, fact.Environment); whole != nil && known && len(prefix) > 2 {
		whole.Kind, whole.Detail = fact.Variable, prefix+"*KEY"
	}
}

func (in *interpreter) functionMethod(c *call) (*value, bool) {
	f := c.receiver
	rest := c.argsFrom(1)
	switch c.name {
	case "call", "apply":
		if c.name == "apply" {
			rest = in.elements(c.arg(1))
		}
		forwarded := c.again(rest...)
		forwarded.receiver = c.arg(0)
		return in.apply(f, forwarded), true
	case "bind":
		if f.closure == nil {
			return f, true
		}
		b := bound(f.closure, c.arg(0))
		b.bound = slices.Concat(b.bound, rest)
		return &value{closure: b}, true
	}
	return nil, false
}

func (in *interpreter) environmentMethod(c *call) *value {
	switch c.name {
	case "get", "pop", "setdefault":
		return in.getenv(c)
	case "keys":
		return nil
	}
	in.emit(fact.Effect{Kind: fact.GetVariable, At: c.span()})
	return dataFrom(c.receiver.origins...)
}

func (in *interpreter) getenv(c *call) *value {
	v := c.arg(0).each(func(key *value) *value {
		if whole := fact.Find(key.taint(), fact.Environment); whole != nil {
			return dataFrom(whole)
		}
		name, _ := key.known()
		return in.variable(name, c.span())
	})
	return either(v, c.arg(1))
}

func (in *interpreter) listMethod(c *call) (*value, bool) {
	list := c.receiver.object
	switch c.name {
	case "push", "append", "add", "unshift", "insert":
		list.push(c.args...)
		in.noteRecipients(c.receiver, c.span())
		return nil, true
	case "extend", "update":
		list.push(in.elements(c.arg(0))...)
		return nil, true
	case "concat":
		return in.concat(append([]*value{c.receiver}, c.args...)), true
	case "values", "filter", "sort", "slice", "toSorted":
		if c.name == "slice" && c.arg(0).is("1") && len(list.filled().items) > 1 {
			return listOf(list.items[1:]...), true
		}
		in.mapList(c)
		return c.receiver, true
	case "reverse":
		return in.reversed(c.receiver, c.span()), true
	case "flat":
		return in.flattened(c.receiver), true
	case "join":
		separator, known := c.arg(0).known()
		if !known {
			separator = ","
		}
		return in.joinList(c.receiver, separator), true
	case "map", "forEach", "some", "every":
		return in.mapList(c), true
	case "flatMap":
		return in.flattened(in.mapList(c)), true
	case "find", "pop", "shift", "at":
		return in.findInList(c), true
	case "reduce":
		total := c.arg(1)
		in.forEach(in.elements(c.receiver), func(item *value) { total = either(total, in.apply(c.arg(0), c.again(total, item))) })
		return total, true
	case "includes", "has", "indexOf":
		return nil, true
	}
	return nil, false
}

// reversed returns a list, or a string, backwards.
func (in *interpreter) reversed(v *value, at fact.Span) *value {
	return v.each(func(v *value) *value {
		switch {
		case v.isText():
			return listOf(in.decode("reverse", v, at))
		case !v.isList():
			return v
		}
		items := in.elements(v)
		slices.Reverse(items)
		return listOf(items...)
	})
}

func (in *interpreter) mapList(c *call) *value {
	results := listOf()
	if callback := c.arg(0); callback != nil && callback.kind == notText {
		in.forEach(in.elements(c.receiver), func(item *value) { results.object.push(in.apply(callback, c.again(item))) })
	}
	return results
}

// concatLists returns one list of the elements of all the parts. A list that a
// loop adds to is copied each time round, so in a large program it is kept short.
func (in *interpreter) concatLists(parts []*value) *value {
	const longestWhenThrifty = 32
	list := listOf()
	for _, part := range parts {
		for _, item := range in.elements(part) {
			if len(list.object.items) >= longestWhenThrifty && in.isThrifty() {
				list.object.pushOutOfOrder(item)
			} else {
				list.object.push(item)
			}
		}
	}
	return list
}

func (in *interpreter) flattened(list *value) *value {
	flat := listOf()
	for _, item := range in.elements(list) {
		for _, option := range item.forced().options() {
			if option.isList() {
				flat.object.push(in.elements(option)...)
			} else {
				flat.object.push(option)
			}
		}
	}
	return flat
}

func (in *interpreter) mapMethod(c *call) (*value, bool) {
	m := c.receiver
	switch c.name {
	case "get", "pop":
		return either(in.index(m, c.arg(0), c.span()), c.arg(1)), true
	case "set", "setdefault":
		in.storeMember(m, c.arg(0), c.arg(1), c.span())
		return m, true
	case "update":
		m.object.copyFrom(c.arg(0))
		return nil, true
	case "keys", "values":
		return in.membersOf(m, c.name), true
	case "items", "entries":
		return in.membersOf(m, "entries"), true
	case "forEach":
		in.forEach(in.elements(in.membersOf(m, "entries")), func(entry *value) {
			in.apply(c.arg(0), c.again(itemOf(entry, 1), itemOf(entry, 0)))
		})
		return nil, true
	case "has":
		return nil, true
	}
	return nil, false
}

// membersOf lists the keys, the values or the entries of a record or a list.
func (in *interpreter) membersOf(v *value, part string) *value {
	list := listOf()
	add := func(key, member *value) {
		switch part {
		case "keys":
			list.object.push(key)
		case "values":
			list.object.push(member.forced())
		default:
			list.object.push(listOf(key, member))
		}
	}
	for _, option := range v.options() {
		if option = option.forced(); option == nil {
			continue
		}
		if option.object == nil {
			add(elementOf(option), elementOf(option))
			continue
		}
		o := option.object.filled()
		in.steps += len(o.names) + len(o.items)
		for i, name := range o.names {
			add(textValue(name, nil), o.values[i])
		}
		for i, item := range o.items {
			var position *value
			if in.language == fact.Go { // whose loops go by it
				position = constant(strconv.Itoa(i))
			}
			add(position, item)
		}
		if rest := o.rest.with(option.origins); rest != nil {
			add(dataFrom(rest.taint()...), rest)
		}
	}
	return list
}

// mapping builds a record from another, from a list of entries, or from keywords.
func (in *interpreter) mapping(c *call) *value {
	m := newObject()
	for _, from := range c.arg(0).options() {
		if !from.isList() {
			m.object.copyFrom(from)
			continue
		}
		for _, entry := range in.elements(from) {
			in.storeMember(m, itemOf(entry, 0), itemOf(entry, 1), c.span())
		}
	}
	m.object.copyFrom(&value{object: c.keywords})
	return m
}
