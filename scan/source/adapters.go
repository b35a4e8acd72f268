package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// adapt performs the operations by which apis.txt says what the strings, lists,
// options and streams of a typed language's library do, in the terms of a script's.
func (in *interpreter) adapt(a *api, c *call) *value {
	receiver, first := c.receiver, c.arg(0)
	switch a.operation {
	case "builder", "step", "fork", "launch", "submit", "spell":
		return in.build(a, c)
	case "receiver": // what only converts, borrows or unwraps
		in.callBack(c, dataFrom(receiver.taint()...))
		return receiver
	case "like":
		renamed := *c
		renamed.name = a.detail
		if v, ok := in.builtinMethod(&renamed); ok {
			return v
		}
	case "mapped": // over a list's items, or else over what an option, a future or a stream holds
		if receiver.isList() {
			return in.mapList(c)
		} else if first != nil && first.kind == notText {
			return in.apply(first, c.again(receiver))
		}
	case "otherwise":
		if first.function() != nil {
			first = in.apply(first, c.again())
		}
		return either(receiver, first)
	case "joined": // a list by a separator, or a path with a further part
		if receiver.isList() {
			return in.joinList(receiver, in.text(first))
		}
		return in.joinPath([]*value{receiver, first}, c)
	case "separated":
		return in.joinList(in.flattened(listOf(c.argsFrom(1)...)), in.text(first))
	case "push":
		return in.pushed(first, c)
	case "items":
		if len(c.args) == 1 && first != nil && first.kind != isConstant {
			return in.flattened(listOf(first))
		}
		if c.constructs || c.name == "with_capacity" {
			return listOf()
		}
		return listOf(c.args...)
	case "results":
		return results(c.args)
	case "result":
		i, _ := strconv.Atoi(c.arg(1).text)
		return resultAt(first, i)
	case "utf8": // text of bytes, which hide it if they are written out one by one
		const fewestToHide = 8
		if first.isList() && len(first.object.items) >= fewestToHide && len(first.taint()) == 0 {
			return in.characters(a, c)
		}
		return in.same(&api{detail: "text"}, c.again(first))
	case "rounds":
		rounds := listOf()
		if length, _ := strconv.Atoi(c.arg(1).text); first.isList() && length > 0 {
			for round := range slices.Chunk(first.object.items, length) {
				rounds.object.push(listOf(round...))
			}
		}
		return rounds
	case "classes": // a loader of all the code at some addresses
		for _, place := range in.elements(first) {
			if isAddress(place) {
				in.evaluateCode(c.again(in.response(place, c).with(place.origins)))
			} else {
				in.loadFile(&api{detail: "native"}, c.again(place))
			}
		}
	case "compiled": // runs machine code or bytecode, wherever among the arguments that is
		in.emit(fact.Effect{Kind: fact.Evaluate, At: c.span(), Object: c.name, Inputs: taintOf(c.args)})
	case "pairs":
		pairs := newObject()
		for i := 0; i+1 < len(c.args); i += 2 {
			in.storeMember(pairs, c.arg(i), c.arg(i+1), c.span())
		}
		return pairs
	case "into": // reads the receiver into a buffer
		in.feed(first, dataFrom(receiver.taint()...), c.span())
		return dataFrom(receiver.taint()...)
	case "stream":
		return in.stream(a, c)
	case "opened": // for reading or writing, as its options say
		options := c.scope.module.source(c.node)
		if c.receiver.isBuilder() && c.receiver.object.find("mode") >= 0 || text.ContainsAny(options, "Create", "Append", "Write", "Truncate") {
			return in.open(a, first, textValue("w", nil), c)
		}
		return in.open(a, first, nil, c)
	case "transfer":
		return in.transfer(c)
	case "property":
		name, _ := first.known()
		if meaning := in.library.root.members[a.detail].members[strings.ReplaceAll(name, ".", "_")]; meaning != nil {
			return in.perform(meaning.value, c)
		}
		return c.arg(1)
	case "variables": // one, or with no name all
		if len(c.args) == 0 {
			return in.perform(&value{api: &api{operation: "environment"}}, c)
		}
		return in.getenv(c.again(first))
	case "inherit":
		in.inherit(first, c.arg(1), c.scope.module)
		return nil
	case "offer":
		return in.offer(fact.DefinitionKind(a.detail), c)
	}
	return in.unknownCall(c, receiver)
}

func (v *value) isList() bool { return v != nil && v.object != nil && v.object.isList }

// pushed returns what a variable holds after Rust's push: a longer path, or the same container.
func (in *interpreter) pushed(onto *value, c *call) *value {
	if onto.mayBeText() {
		return in.join([]*value{onto, c.arg(1)}, "/")
	}
	push := c.again(c.arg(1))
	push.name, push.isMethod, push.receiver = "push", true, onto
	in.apply(in.linkedMethod(onto, push.name, c.span()), push)
	return onto
}

// stream is a reader or a writer that is made of another, or of a path.
func (in *interpreter) stream(a *api, c *call) *value {
	return c.arg(0).each(func(from *value) *value {
		if from == nil || from.handle != nil || !from.isText() && !steers(from) {
			return from
		}
		return in.open(a, from, nil, c)
	})
}

// transfer copies from a path or a stream to a path or a stream.
func (in *interpreter) transfer(c *call) *value {
	data, into := c.arg(0), c.arg(1)
	if data == nil || data.handle == nil && (data.isText() || fact.Find(data.taint(), fact.Download, fact.Peer, fact.Decoded) == nil) {
		data = in.read(data, c.span())
	}
	if into != nil && into.handle != nil {
		in.feed(into, data, c.span())
	} else {
		in.write(into, data, c.span())
	}
	return nil
}
