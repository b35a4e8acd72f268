package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// plainEncoding reduces a library's name for an encoding to the one that decode knows.
var plainEncoding = strings.NewReplacer("url", "", "_", "", "codec", "", "zlib", "compress")

// compute performs the operations of apis.txt that only make a value.
func (in *interpreter) compute(a *api, c *call) *value {
	switch a.operation {
	case "same":
		return in.same(a, c)
	case "clean":
		return new(value)
	case "text":
		if a.name == "getsitepackages" {
			return listOf(textValue(a.detail, nil))
		}
		return textValue(a.detail, nil)
	case "reveal": // what only hides anything in a literal
		if literal, known := c.arg(0).known(); known && strings.Count(literal, "%") > len(literal)/4 {
			return in.decodeFor(c, a.detail)
		}
		return in.unknownCall(c, nil)
	case "path":
		return in.path(c)
	case "parent":
		if leadsTo([]*value{c.arg(0)}) != "" {
			return above(c.arg(0), 1)
		}
		if folder := in.folderOfConfig(c.arg(0)); folder != nil {
			return folder
		}
		return in.unknownCall(c, c.receiver)
	case "url":
		if base := c.arg(1); len(c.args) > 1 && in.language == fact.JavaScript {
			if base != nil && base.place != "" {
				base = above(base, 1)
			}
			return in.join([]*value{base, c.arg(0)}, "/")
		}
		return in.join(c.args[:min(len(c.args), 2)], "/")
	case "locator":
		if host := c.keyword("Host"); host.mayBeText() {
			return in.join([]*value{textValue("https://", nil), host, textValue("/", nil), in.blend(c.everything())}, "")
		} else if address := c.arg(0); isAddress(address) && !steers(address) {
			return address
		}
		return in.unknownCall(c, nil)
	case "wrap":
		c.drain = c.arg(0)
		return &value{madeBy: c}
	case "format":
		args := c.argsFrom(1)
		if tuple := c.arg(1); in.language == fact.Python && tuple != nil && tuple.object != nil {
			return in.format(c.arg(0), tuple.object.filled().items, tuple.object)
		}
		return in.format(c.arg(0), args, nil)
	case "words":
		return c.arg(0).each(func(line *value) *value {
			return in.listOfTexts(strings.Fields(in.text(line)), textValue(in.text(line), line.taint()))
		})
	case "reversed":
		return in.reversed(c.arg(0), c.span())
	case "decode":
		if list := c.arg(0); a.detail == "reverse" && list != nil && list.object != nil {
			return in.reversed(list, c.span())
		}
		if plain := in.decipher(c); plain != nil {
			return plain
		}
		return in.decodeFor(c, a.detail)
	case "buffer":
		encoding, _ := c.arg(1).known()
		if encoding = plainEncoding.Replace(encoding); slices.Contains([]string{"base64", "hex", "rot13", "compress"}, encoding) {
			return in.decodeFor(c, encoding)
		}
		return c.arg(0)
	case "characters":
		return in.characters(a, c)
	case "date":
		if year, known := c.arg(0).known(); known && len(year) >= len("2000") {
			return dataFrom(&fact.Origin{Kind: fact.Clock, At: c.span(), Detail: year})
		}
		return new(value)
	case "pick":
		return dataFrom(narrowFile(in.unknownCall(c, c.receiver).origins)...)
	case "parse":
		return in.parseJSON(c.arg(0))
	case "member":
		return either(in.index(c.arg(0), c.arg(1), c.span()), c.arg(2))
	case "keys", "values", "entries":
		if c.arg(0) != nil && c.arg(0).api == environment {
			in.emit(fact.Effect{Kind: fact.GetVariable, At: c.span()})
		}
		return in.membersOf(c.arg(0), a.operation)
	case "mapping":
		return in.mapping(c)
	case "append":
		return in.concatLists([]*value{c.arg(0), listOf(c.argsFrom(1)...)})
	}
	return in.arrange(a, c)
}

// arrange performs the operations that change objects or steer calls.
func (in *interpreter) arrange(a *api, c *call) *value {
	target := c.arg(0)
	switch a.operation {
	case "assign":
		if target != nil && !target.shared && target.kind == notText && target.choices == nil {
			for i := 1; i < len(c.args); i++ {
				target.members().copyFrom(c.arg(i))
			}
		}
		return target
	case "define":
		member := in.member(c.arg(2), "value", c.span())
		if getter := in.member(c.arg(2), "get", c.span()); getter != nil && getter.closure != nil {
			member = in.lazily(func() *value { return in.invoke(getter.closure, c.again()) })
		}
		in.storeMember(target, c.arg(1), member, c.span())
		return target
	case "fill":
		if last := c.arg(len(c.args) - 1); last != nil && !last.shared && last.kind == notText {
			last.origins = fact.Union(last.origins, fact.Union(c.receiver.taint(), target.taint()))
		}
		return in.unknownCall(c, c.receiver)
	case "put":
		in.feed(target, c.arg(1), c.span())
		return either(target, c.arg(1))
	case "pointer": // a string cannot be changed in place, so it gets a neighbour that can
		if target.mayBeText() {
			return either(target, new(value))
		}
		return target
	case "promise":
		var resolved *value
		resolve := native(func(c *call) *value { resolved = either(resolved, c.arg(0)); return nil })
		if target != nil && target.closure != nil {
			in.invoke(target.closure, c.again(resolve, native(func(*call) *value { return nil })))
		}
		return resolved
	case "defer":
		forwarded := c.again(c.argsFrom(1)...)
		forwarded.keywords = c.keywords
		return either(in.apply(target, forwarded), target)
	case "require":
		return in.require(c)
	case "loader":
		return in.library.root.members["require"].value
	}
	return in.adapt(a, c)
}

func (in *interpreter) same(a *api, c *call) *value {
	v := c.arg(position(a))
	switch {
	case v == nil && len(c.args) == 0:
		return listOf()
	case len(c.args) > 1 && (a.detail == "" || a.detail == "text"):
		return v.with(in.passThrough(c, nil).origins)
	case v != nil && v.object != nil && a.detail == "text":
		return dataFrom(v.taint()...)
	case v != nil && v.api == environment:
		return dataFrom(v.origins...)
	}
	return v
}

// path joins the parts of a path. A home folder or a root starts it afresh.
func (in *interpreter) path(c *call) *value {
	parts := make([]*value, len(c.args))
	for i := range parts {
		parts[i] = c.arg(i)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	if c.name == program.JoinFunc && !slices.ContainsFunc(parts, (*value).mayBeText) && in.unchecked(c.arg(1).taint(), pathFlaw) == nil {
		return in.blend(parts) // a division
	}
	return in.joinPath(parts, c)
}
