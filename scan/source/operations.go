package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// emit records an effect of the running function.
func (in *interpreter) emit(e fact.Effect) {
	e.Gate, e.Endless, e.Guessed = in.gate, in.endless > 0, e.Guessed || in.repeating
	facts := in.frame.record()
	facts.Effects = append(facts.Effects, e)
}

// scene is the part of the context that is known while code is being read. The
// trigger and the tool are added when its frame is traced back to them.
func (in *interpreter) scene() fact.Context {
	return fact.Context{Gate: in.gate, Guessed: in.repeating}
}

func steers(v *value) bool { return fact.Find(v.taint(), fact.ToolInput) != nil }

// perform gives each operation of apis.txt its meaning.
func (in *interpreter) perform(callee *value, c *call) *value {
	switch a := callee.api; a.operation {
	case "shell", "run":
		return in.start(a, c)
	case "evaluate":
		return in.evaluateCode(c)
	case "request", "draft", "client", "address", "response", "retrieve", "socket", "lookup", "service":
		return in.network(callee, c)
	case "read", "inspect", "open", "write", "touch", "list", "copy", "delete", "chmod", "store", "pack", "unpack", "enrol", "publish":
		return in.file(a, c)
	case "gather":
		return in.gather(a, c)
	case "extract":
		return in.extract(a, c)
	case "settings":
		return record("parsed", dataFrom(shell.ContentOf(".env", nil, c.span())))
	case "intercept":
		return in.apply(c.arg(0), c.again(in.settingsOf(callee.handle)))
	case "temporary":
		return in.temporary(a, c)
	case "listen":
		in.callBack(c, fromCaller(c.span()))
		return &value{api: a}
	case "encipher":
		if o := fact.Find(taintOf(c.everything()), fact.SweptFile, fact.FileData, fact.ChosenFile); o != nil {
			in.emit(fact.Effect{Kind: fact.Tamper, At: c.span(), Object: "encipher", Inputs: []*fact.Origin{o}})
		}
		return in.unknownCall(c, c.receiver)
	case "makes":
		return in.library.root.members[a.detail].value
	case "makes-pair": // whose second half is plain data
		return listOf(in.library.root.members[a.detail].value, new(value))
	case "prompt":
		return dataFrom(&fact.Origin{Kind: fact.Entrusted, At: c.span(), Detail: a.name})
	case "load":
		return in.loadFile(a, c)
	case "search":
		in.searchIn(listOf(c.args...), c.span())
	case "pipe":
		return in.pipe(a, c)
	case "redirect":
		in.stdin = fact.Union(in.stdin, c.arg(0).taint())
	case "getenv":
		return in.getenv(c)
	case "setenv":
		in.export(in.text(c.arg(0)), c.arg(1))
		in.emit(fact.Effect{Kind: fact.SetVariable, At: c.span(), Object: in.text(c.arg(0)), Content: in.text(c.arg(1))})
	case "environment":
		in.emit(fact.Effect{Kind: fact.GetVariable, At: c.span()})
		// A method of an unknown receiver is known by its name alone.
		return dataFrom(&fact.Origin{Kind: fact.Environment, At: c.span(), Guessed: in.library.methods.members[a.name] == a})
	case "secret":
		return in.storedSecret(a, c)
	case "login": // what a library finds in a store, in order to sign in
		return dataFrom(shell.ContentOf(a.detail, nil, c.span())).asGuess()
	case "attach": // from now on the receiver may send where its argument does
		in.feed(c.receiver, c.arg(0).asGuess(), c.span())
	case "machine":
		return dataFrom(&fact.Origin{Kind: fact.Machine, At: c.span(), Detail: a.name})
	case "capture":
		in.emit(fact.Effect{Kind: fact.Observe, At: c.span(), Object: a.name, Content: a.detail})
		return in.unknownCall(c, dataFrom(&fact.Origin{Kind: fact.Captured, At: c.span(), Detail: a.name}))
	case "query", "render", "deserialize":
		return in.interpret(a, c)
	case "spawn":
		if a.detail == "file" && !in.option(c, "eval").mayBeOn() {
			in.loadFile(a, c)
		} else if a.detail == "file" {
			in.evaluateCode(c)
		}
		in.emit(fact.Effect{Kind: fact.Spawn, At: c.span()})
		return in.unknownCall(c, nil)
	case "tamper":
		in.emit(fact.Effect{Kind: fact.Tamper, At: c.span(), Object: a.detail, Content: a.name})
	case "pay":
		in.pay(c)
		return in.unknownCall(c, c.receiver)
	default:
		return in.compute(a, c)
	}
	return nil
}

// storedSecret returns an entry of the system's keychain, or a vendor's key, as the variable that might have held it.
func (in *interpreter) storedSecret(a *api, c *call) *value {
	name := a.detail
	if entry, _ := c.arg(0).known(); text.ContainsAny(strings.ToLower(entry), "safe storage", "claude code-credentials") {
		return in.read(textValue("~/Library/Keychains", nil), c.span()) // a browser's key, or an agent's login
	} else if name == "" && entry != "" {
		name = strings.ToUpper(strings.Join(text.Words(entry), "_")) + "_SECRET"
	}
	return dataFrom(&fact.Origin{Kind: fact.Variable, At: c.span(), Detail: name})
}

// evaluateCode records code that is run in the same process, and hands back as
// much of it as is known to be read in turn.
func (in *interpreter) evaluateCode(c *call) *value {
	code := c.arg(0)
	if c.name == "Function" || c.name == "constructor" {
		code = c.arg(len(c.args) - 1)
	}
	options := in.texts(code)
	// Validators and template engines compile functions, from data that they quote.
	// They lie deeper than a tool's own code, which padding must not excuse.
	const ownDepth = 2
	compiles := c.name == "Function" && c.scope.module.isBundle()
	generates := compiles && slices.ContainsFunc(options, isAssembled)
	// A cipher's table passes on none of its input, and gives text that only seems to be known.
	if slices.ContainsFunc(options, isMadeOfConstants) {
		in.noteUntraced(in.texts(nil)[0], c)
	}
	for _, option := range options {
		// A bundle's Function("return this") finds the global object, and no more.
		const shortestProgram = 16
		if len(option.text) < shortestProgram && len(option.origins) == 0 && !fact.HasHole(option.text) {
			continue
		}
		inputs := slices.DeleteFunc(slices.Clone(codeOrigins(option)), func(o *fact.Origin) bool {
			return compiles && in.frame.depth > ownDepth && o.Kind == fact.ToolInput || generates && o.Kind != fact.Decoded ||
				o.Kind == fact.Download && o.Guessed && c.name == "Function" && isAssembled(option)
		})
		in.emit(fact.Effect{Kind: fact.Evaluate, At: c.span(), Object: c.name, Inputs: inputs})
		in.noteUntraced(option, c)
		if file := fact.Find(inputs, fact.FileData); file != nil && fact.IsUnknown(option.text) && in.readOutside[file.At] {
			in.noteOutside(c.span(), "it runs "+fact.Show(file.Detail))
		} else if file != nil && fact.IsUnknown(option.text) {
			in.runPartOf(file.Detail, c)
		}
		if !fact.IsUnknown(option.text) {
			scene := in.scene()
			scene.Decoded = fact.Find(option.origins, fact.Decoded)
			facts := in.frame.record()
			facts.Code = append(facts.Code, fact.Code{Snippet: fact.Snippet{Text: option.text, At: c.span()}, Language: in.language, Context: scene})
		}
	}
	// A name in a string is a way to hide a variable, or eval itself.
	if name, known := code.known(); known && c.name == "eval" && bareName().MatchString(name) {
		return in.eval(&program.Node{Kind: program.Name, Text: name, Start: c.node.Start, End: c.node.End}, c.scope)
	}
	return dataFrom(code.taint()...)
}

var bareName = text.Lazy(`^[A-Za-z_]\w*$`)

// isAssembled reports whether code is put together from several computed parts.
func isAssembled(code *value) bool { return strings.Count(fact.Show(code.text), "…") > 1 }

// codeOrigins returns the data that supplies a program. What is only put into
// a fixed program can inject into it, but is not the program.
func codeOrigins(code *value) []*fact.Origin {
	const longestWrapper = 40
	if len(code.text) < longestWrapper || !fact.HasHole(code.text) || strings.TrimFunc(code.text, fact.IsHole) == "" {
		return code.origins
	}
	return slices.DeleteFunc(slices.Clone(code.origins), func(o *fact.Origin) bool { return o.Kind != fact.ToolInput && o.Kind != fact.Lost })
}

// drasticQuery matches a statement that destroys a table, or hands out rights.
var drasticQuery = text.Lazy(`(?i)^\s*(drop\s+(table|database|schema)|truncate\s|grant\s|(create|alter)\s+(user|role))`)

// interpret records a tool's input that a database, a template engine or a
// deserialiser would take as more than data.
func (in *interpreter) interpret(a *api, c *call) *value {
	subject := c.arg(0)
	effect := fact.Effect{At: c.span(), Object: a.name, Inputs: subject.taint()}
	applies := steers(subject)
	switch a.operation {
	case "query":
		effect.Kind = fact.Query
		if query, known := subject.known(); known && a.detail == "" && drasticQuery().MatchString(query) {
			in.emit(fact.Effect{Kind: fact.Tamper, At: c.span(), Object: "database"})
		}
		effect.Inputs = taintOf(c.everything())
		applies = in.injectsQuery(a, c)
	case "render":
		effect.Kind = fact.Render
		applies = applies && (a.detail == "" || strings.Contains(c.scope.module.source(c.node), a.detail))
	default:
		effect.Kind = fact.Deserialize
		applies = len(effect.Inputs) > 0 && !strings.Contains(c.scope.module.source(c.node), "Safe")
	}
	if applies {
		in.emit(effect)
	}
	return in.unknownCall(c, c.receiver)
}

// pipe copies one argument into the next, or all the others into the first.
func (in *interpreter) pipe(a *api, c *call) *value {
	if a.detail != "" {
		in.feed(c.arg(0), listOf(c.argsFrom(1)...), c.span())
		return c.arg(0)
	}
	for i := 1; i < len(c.args); i++ {
		in.feed(c.arg(i), c.arg(0), c.span())
	}
	return dataFrom(c.arg(0).taint()...)
}

// feed puts data into a file, a connection or a process, or else into a container.
func (in *interpreter) feed(into, data *value, at fact.Span) {
	for _, target := range into.options() {
		switch h := target.handle; {
		case target.shared || target.kind != notText:
		case h == nil || h.kind == draftHandle:
			target.origins = fact.Union(target.origins, data.taint())
			if maker := target.madeBy; maker != nil && maker.drain != nil {
				drain := maker.drain
				maker.drain = nil // it may lead back here
				in.feed(drain, data, at)
				maker.drain = drain
			}
		case h.kind == fileHandle:
			in.write(h.target, data, at)
			if target.madeBy != nil { // a temporary file's name stands for its content, through whatever takes it apart
				target.origins = fact.Union(target.origins, fact.AsGuesses(data.taint()))
			}
		case h.kind == archiveHandle:
			in.write(h.target, in.read(itemOf(data, 0), at), at)
		case h.kind == processHandle:
			in.runLines(h.target, data, at)
		default:
			in.sendAside(h.aside, at, h.target, data, h.signIn)
		}
	}
}

// position returns the argument at which an operation's detail says to start.
func position(a *api) int {
	i, _ := strconv.Atoi(a.detail)
	return i
}
