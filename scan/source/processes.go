package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// start records a new process. Whether it is given a command line or a list of
// arguments, package shell says what it would do.
func (in *interpreter) start(a *api, c *call) *value {
	words := c.argsFrom(position(a))
	if named := c.keyword("args", "cmd", "Args", "Path"); named != nil {
		words = []*value{named}
	}
	if a.detail == "node" {
		words = append([]*value{textValue("node", nil)}, words...)
	}
	if a.detail == "path" && len(words) > 1 && !strings.HasSuffix(in.text(c.arg(0)), "box") { // the first argument is only a name, except to busybox and toybox
		if named := in.argv(words[1:]); len(named) > 1 || len(named) == 1 && named[0].isText() {
			words = append([]*value{c.arg(0)}, named[1:]...)
		}
	}
	var line *value
	isShell := false
	if a.detail == "quoting" { // a template, each of whose values stays one word
		if line = c.arg(0); line.isList() { // the template's parts, given by hand
			line = in.join(in.elements(line), " ")
		} else if !line.mayBeText() && fact.Find(line.taint(), fact.Download, fact.Peer, fact.Decoded) == nil {
			return a.value // it is being given options
		}
	} else if a.operation == "shell" || in.option(c, "shell").mayBeOn() {
		if a.operation == "shell" {
			words = words[:min(1, len(words))]
		}
		line = in.join(in.argv(words), " ")
		for _, option := range in.texts(line) {
			inputs := in.shellInputs(option.text, option.origins, false)
			isShell = isShell || fact.Find(inputs, fact.ToolInput) != nil
			in.emit(fact.Effect{Kind: fact.RunShell, At: c.span(), Object: option.text, Inputs: inputs})
			in.noteUntraced(option, c)
		}
	} else if whole := c.arg(0); in.language == fact.Python && whole.isText() && strings.Contains(whole.text, " ") && shell.IsCommand(whole.text) {
		line = c.arg(0) // Windows splits it into words by itself
	} else {
		line = in.quoted(words)
	}
	stdin := dataFrom(in.stdin...)
	for _, name := range []string{"input", "stdin", "stdio"} {
		stdin = either(in.option(c, name), stdin)
	}
	before := len(in.frame.record().Effects)
	process := dataFrom(in.runLines(line, stdin, c.span())...)
	in.noteCommands(in.frame.facts.Effects[before:], isShell)
	process.handle = &handle{kind: processHandle, target: line}
	in.callBack(c, process)
	return process
}

// awaitsExit reports whether a call gives a process a function to call with its exit code, which holds none of its output.
func (c *call) awaitsExit() bool {
	event, _ := c.arg(0).known()
	return c.receiver != nil && c.receiver.handle != nil && c.receiver.handle.kind == processHandle &&
		(c.name == "on" || c.name == "once") && (event == "close" || event == "exit")
}

var toErrors = text.Lazy(`>&\s*2|stderr|/fd/2`)

// errorsOf returns a process's error stream. The content of a file that a tool names is in it only if it is sent there.
func errorsOf(process *value) *value {
	if process.handle.target.holds(func(line *value) bool { return toErrors().MatchString(line.text) }, 0) {
		return process
	}
	stream := dataFrom(without(process.origins, fact.ChosenFile)...)
	stream.handle = process.handle
	return stream
}

// mayBeOn reports whether an option is set to something that could be true.
func (v *value) mayBeOn() bool { return v.is("true") || v.isText() }

// option returns a keyword argument, or a member of an argument that is a record.
func (in *interpreter) option(c *call, name string) *value {
	v := c.keyword(name)
	for i := range c.args {
		for _, arg := range c.arg(i).options() {
			if arg.object != nil && !arg.object.isList {
				member, _ := arg.object.get(name)
				v = either(v, member.forced())
			}
		}
	}
	return v
}

// callBack hands the outcome of an operation to the callbacks that it was given.
func (in *interpreter) callBack(c *call, outcome *value) {
	for _, arg := range c.args {
		if arg != nil && arg.closure != nil {
			in.invoke(arg.closure, c.again(outcome, outcome, outcome))
		}
	}
}

// argv spreads lists among the words, and drops options and callbacks.
func (in *interpreter) argv(words []*value) []*value {
	var argv []*value
	for _, word := range words {
		options := word.forced().options()
		switch i := slices.IndexFunc(options, (*value).isList); {
		case i >= 0:
			argv = append(argv, in.elements(options[i])...)
		case !slices.ContainsFunc(options, func(v *value) bool { return v.closure != nil || v.object != nil && v.handle == nil }) || slices.ContainsFunc(options, (*value).isText):
			argv = append(argv, word.forced())
		}
	}
	return argv
}

// quoted writes a list of arguments as a command line: once for each program that
// it may start, and once more for each other list that could matter.
func (in *interpreter) quoted(words []*value) *value {
	var lines []*value
	for i, word := range words {
		for n, option := range word.forced().options() {
			switch {
			case i == 0:
				lines = append(lines, in.spellings(in.argv(withOwnList(words, n)))...)
			case (n > 0 || option.isList() && len(words[0].forced().options()) > 1) && option.object != nil && (option.holds(isNotable, 1) || isSensitive(option.taint())):
				lines = append(lines, in.spellings(in.argv(slices.Replace(slices.Clone(words), i, i+1, option)))...)
			}
		}
		if i == 0 && word.forced() == nil {
			lines = in.spellings(in.argv(words))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return &value{choices: lines}
}

// withOwnList picks the nth choice of program. Where there are as many lists of
// arguments as programs, the same branches set both, and it picks the nth list too.
func withOwnList(words []*value, n int) []*value {
	programs := words[0].forced().options()
	words = slices.Replace(slices.Clone(words), 0, 1, programs[n])
	if len(words) > 1 {
		if lists := words[1].forced().options(); len(lists) == len(programs) && lists[n].isList() {
			words[1] = lists[n]
		}
	}
	return words
}

// spellings returns a command line, and another for each choice of a word that could matter.
func (in *interpreter) spellings(argv []*value) []*value {
	words, choices := make([]string, len(argv)), make([][]*value, len(argv))
	for i, word := range argv {
		// The last choice is the one that carries data, where any does.
		choices[i] = in.texts(word)
		words[i] = choices[i][0].text
		if last := choices[i][len(choices[i])-1]; steers(last) {
			words[i] = last.text
		}
	}
	origins := taintOf(argv)
	spell := func(words []string) *value {
		in.copied += len(words)
		return textValue(shell.Quote(withoutRepeats(words)), origins)
	}
	lines := []*value{spell(slices.Clone(words))}
	for i := range choices {
		for _, other := range choices[i] {
			matters := i == 0 && !fact.IsUnknown(other.text) || i > 0 && isSensitive(other.origins)
			if other.text != words[i] && !in.inTests && (matters || isNotable(other)) {
				lines = append(lines, spell(slices.Replace(slices.Clone(words), i, i+1, other.text)))
			}
		}
	}
	return lines
}

// withoutRepeats shortens a list that has grown from every way of building it.
// Words that differ only in their unknown parts count as one.
func withoutRepeats(words []string) []string {
	const longestReal = 128
	seen, count := map[string]bool{}, 0
	return slices.DeleteFunc(words, func(word string) bool {
		shown := fact.Show(word)
		isRepeat := seen[shown]
		seen[shown], count = true, count+1
		return isRepeat && count > longestReal
	})
}

// writtenScripts returns the text of the files that are run, where the code itself wrote it.
func (in *interpreter) writtenScripts(references []fact.Reference) []fact.Code {
	var scripts []fact.Code
	for _, r := range references {
		if !r.Runs || r.As == "" || in.written[r.Path] == nil {
			continue
		}
		for _, script := range in.written[r.Path].names {
			in.steps += len(script)
			scripts = append(scripts, fact.Code{Snippet: fact.Snippet{Text: script, At: r.From}, Language: r.As, Context: r.Context})
		}
	}
	return scripts
}

// lines returns the strings that data is or holds, each on a line.
func (in *interpreter) lines(data *value) string {
	var lines []string
	for _, s := range in.stringsIn(data, 1) {
		lines = append(lines, s.text)
		in.steps += len(s.text) / 256
	}
	return strings.Join(lines, "\n")
}

// runLines has each command line read as shell, and returns what they print.
func (in *interpreter) runLines(lines, stdin *value, at fact.Span) []*fact.Origin {
	var output []*fact.Origin
	for _, line := range in.texts(lines) {
		code := fact.Code{Snippet: fact.Snippet{Text: line.text, At: at}, Language: fact.Shell, Context: in.scene(), Stdin: stdin.taint(), Holes: in.holesOf(line)}
		if decoded := fact.Find(line.origins, fact.Decoded); decoded != nil && len(decoded.Detail) > 1 {
			in.emit(fact.Effect{Kind: fact.Run, At: at, Object: "sh", Inputs: []*fact.Origin{decoded}})
			code.Context.Decoded = decoded
		}
		known := in.lines(stdin)
		if known != "" {
			code.Text = shell.Quote([]string{"echo", known}) + " | " + code.Text
		}
		for i, name := range in.exported.names {
			if in.copied++; text.ContainsAny(line.text, "$"+name, "${"+name) {
				code.Text = name + "=" + in.text(in.exported.values[i]) + "\n" + code.Text
			}
		}
		if fact.LostText.In(line.origins) {
			in.emit(fact.Effect{Kind: fact.Run, At: at, Inputs: []*fact.Origin{fact.LostText.Origin()}})
		}
		in.steps += len(code.Text)
		result := shell.Analyze(code)
		isEcho := func(e fact.Effect) bool { return e.Kind == fact.Run && e.Object == "echo" }
		if i := slices.IndexFunc(result.Effects, isEcho); known != "" && i >= 0 { // which only stands for the input
			result.Effects = slices.Delete(result.Effects, i, i+1)
		}
		if len(result.Effects) == 0 {
			result.Effects = []fact.Effect{{Kind: fact.Run, At: at, Context: code.Context}}
		}
		for i := range result.Effects {
			result.Effects[i].Endless = result.Effects[i].Endless || in.endless > 0
		}
		result.Code = append(result.Code, in.writtenScripts(result.References)...)
		in.frame.record().Add(&result.Facts)
		output = fact.Union(output, result.Output)
	}
	// What a program prints is its own, unless it is there to pass data on.
	return slices.DeleteFunc(slices.Clone(output), func(o *fact.Origin) bool {
		return o.Kind == fact.ToolInput || o.Kind == fact.Variable && !at.Contains(o.At)
	})
}
