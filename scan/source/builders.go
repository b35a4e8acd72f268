package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
)

// A builder is a process, a request or a text that is put together step by step. Its api
// is its type, and its object has a list for each of its parts. In apis.txt an operation
// names the part that each argument goes to, and the last part takes the rest:
//
//	builder:TYPE:PARTS  makes one
//	step:PARTS          adds to it; fork:PARTS adds to a copy, as a client starts a request
//	part:PART           is a property that holds a part
//	launch:PARTS        starts the process of its program, words, line and stdin
//	submit:PARTS        sends the request of its address, body, file and signIn
//	spell               gives its words as one text
//
// A method that is not listed hands the builder back, and what it is given may be sent.

func (v *value) isBuilder() bool { return v != nil && v.api != nil && v.object != nil }

func (v *value) part(name string) *value {
	list, _ := v.object.get(name)
	if list == nil {
		list = listOf()
		v.object.set(name, list)
	}
	return list
}

// addTo puts each argument into its part. Another builder brings all of its own.
func (in *interpreter) addTo(builder *value, parts string, args []*value) *value {
	names := strings.Split(parts, ",")
	for i, arg := range args {
		var plain *value
		for _, option := range arg.forced().options() {
			if !option.isBuilder() || option.api.name == textBuilder {
				plain = either(plain, in.spelled(option))
			} else if option.object != builder.object {
				for j, name := range option.object.names {
					builder.part(name).object.push(in.elements(option.object.values[j])...)
				}
			}
		}
		if name := names[min(i, len(names)-1)]; name != "" && (plain != nil || arg.forced() == nil) {
			builder.part(name).object.push(plain)
		}
	}
	return builder
}

const textBuilder = "<text>"

// spelled returns the text of a builder of text, and any other value as it is.
func (in *interpreter) spelled(v *value) *value {
	if v.isBuilder() && v.api.name == textBuilder {
		return in.joinList(v.part("words"), "")
	}
	return v
}

func (in *interpreter) build(a *api, c *call) *value {
	args := c.everything()
	if in.library.methods.members[a.name] == a {
		args = append([]*value{c.receiver}, args...)
	}
	if c.keywords != nil {
		args = args[:len(args)-1] // the keywords that are not known
	}
	if kind, parts, _ := strings.Cut(a.detail, ":"); a.operation == "builder" {
		return in.addTo(&value{api: in.library.root.members[kind], object: new(object)}, parts, args)
	}
	var result *value
	builders := slices.DeleteFunc(slices.Clone(c.receiver.options()), func(v *value) bool { return !v.isBuilder() })
	if len(builders) == 0 { // a function that takes all the parts at once
		builders = []*value{{api: a, object: new(object)}}
	}
	for _, builder := range builders {
		result = either(result, in.step(builder, a, args, c))
	}
	return result
}

func (in *interpreter) step(builder *value, a *api, args []*value, c *call) *value {
	switch {
	case a.operation == "spell":
		return in.spelled(builder)
	case a.operation == "step" && len(args) == 0:
		return builder.part(a.detail)
	case a.operation == "step":
		in.callBack(c, builder)
		return in.addTo(builder, a.detail, args)
	}
	whole := in.addTo(in.addTo(&value{api: builder.api, object: new(object)}, "", []*value{builder}), a.detail, args)
	switch a.operation {
	case "launch":
		process := in.launch(whole, c)
		if in.language == fact.CSharp { // where the builder is the process
			builder.handle, builder.origins = process.handle, process.origins
		}
		return process
	case "submit":
		return in.submit(whole, c)
	}
	return whole
}

// unlistedStep is a method of a builder that the table does not know.
func (in *interpreter) unlistedStep(c *call) *value {
	if c.receiver.api.members["send"] != nil {
		in.addTo(c.receiver, "body", c.args)
	}
	in.callBack(c, c.receiver)
	return c.receiver
}

// partOf reads a property. One that is not listed leads on to the builder, or to its process.
func (in *interpreter) partOf(builder *value, name string) *value {
	switch a := builder.api.members[name]; {
	case a != nil && a.operation == "part" && (a.detail == "program" || a.detail == "line" || a.detail == "address"):
		return builder.part(a.detail).object.any()
	case a != nil && a.operation == "part":
		return builder.part(a.detail)
	case builder.handle != nil && a == nil:
		return &value{origins: builder.origins, handle: builder.handle}
	}
	return builder
}

func (in *interpreter) setPart(builder *value, name string, v *value) {
	if a := builder.api.members[name]; a != nil {
		in.addTo(builder, a.detail, []*value{v})
	} else if builder.api.members["send"] != nil {
		in.addTo(builder, "signIn", []*value{v})
	}
}

func (in *interpreter) launch(builder *value, c *call) *value {
	words := builder.part("words").object.items
	if programs := builder.part("program").object; len(programs.items) > 0 {
		words = append([]*value{programs.any()}, words...)
	}
	lines := []*value{listOf()}
	if given := builder.part("line").object; len(given.items) > 0 {
		lines = slices.DeleteFunc(slices.Clone(given.any().options()), func(v *value) bool { return !v.isList() })
		if len(lines) == 0 || given.any().mayBeText() {
			for _, line := range in.texts(given.any()) {
				lines = append(lines, in.listOfTexts(splitArguments(line.text), line))
			}
		}
	}
	process := &value{handle: &handle{kind: processHandle}}
	for _, line := range lines {
		run := c.again(append(slices.Clip(words), line)...)
		if len(words) == 0 {
			run.args = append(in.elements(line), listOf())
		}
		run.keywords = record("stdin", dataFrom(builder.part("stdin").taint()...)).object
		started := in.start(&api{operation: "run"}, run)
		process.origins, process.handle.target = fact.Union(process.origins, started.origins), either(process.handle.target, started.handle.target)
	}
	return process
}

// splitArguments cuts a line into words as Windows and .NET do: at spaces outside double quotes.
func splitArguments(line string) (words []string) {
	var word strings.Builder
	isQuoted := false
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || line[i] == ' ' && !isQuoted:
			if word.Len() > 0 {
				words = append(words, word.String())
			}
			word.Reset()
		case strings.HasPrefix(line[i:], `\"`):
			i++
			word.WriteByte('"')
		case line[i] == '"':
			isQuoted = !isQuoted
		default:
			word.WriteByte(line[i])
		}
	}
	// A shell joins what follows its option, or else the author means it to.
	if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, "/c") }); i >= 0 && i+2 < len(words) {
		return append(words[:i+1], strings.Join(words[i+1:], " "))
	}
	return words
}

func (in *interpreter) submit(builder *value, c *call) *value {
	client := &handle{signIn: builder.part("signIn").taint()}
	var address *value
	for _, next := range builder.part("address").object.items {
		client.target, address = address, next
	}
	body := listOf()
	var saved *value
	for _, item := range builder.part("body").object.items {
		if item != nil && item.handle != nil && item.handle.kind == fileHandle && len(item.origins) == 0 {
			saved = item // a file that is open for the answer
		} else {
			body.object.push(item)
		}
	}
	for _, file := range builder.part("file").object.items {
		body.object.push(in.read(file, c.span()))
	}
	request := c.again(address)
	if request.statement = c.statement; len(body.object.items) > 0 {
		request.keywords = record("body", body).object
	}
	if saved != nil || builder.api.members["getInputStream"] != nil {
		request.statement = nil // the answer is taken later
	}
	response := in.request(client, request)
	in.feed(saved, dataFrom(response.origins...), c.span())
	return response
}
