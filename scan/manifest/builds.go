package manifest

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// Whoever installs a server in Rust, C# or Java builds it, and so runs what its build files say to.

// cargo records a crate's build script, where that is not the build.rs beside it.
func (r *reader) cargo(root *document.Value) {
	r.Understood = false // it is not searched for further commands
	build := root.Get("package", "build")
	if script := path.Clean(build.String()); !slices.Contains([]string{".", "true", "false", "build.rs"}, script) {
		r.References = append(r.References, fact.Reference{From: build.At, Path: script, Runs: true, As: fact.Rust, Context: r.hook("build", build.Snippet(), fact.AtInstall)})
	}
}

// An element is one of an XML file. Its names are in lower case.
type element struct {
	name       string
	attributes map[string]string
	text       string
	at         fact.Span
	parent     *element
	children   []*element
	// first holds the first child of each name.
	first map[string]*element
}

var newerXML = text.Lazy(`^<\?xml\s+version\s*=\s*["']1\.1`)

// plainXML makes XML 1.0 in UTF-8, which is all that the decoder takes, and moves no byte.
// Each byte of an older encoding's letters becomes "_", which is markup to neither XML nor a shell.
func plainXML(s string) []byte {
	plain := []byte(s)
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			plain[i] = '_'
		}
	}
	if version := newerXML().FindString(s); version != "" {
		plain[len(version)-1] = '0'
	}
	return plain
}

// elements lists all those of an XML file, in order.
func elements(f *fact.File) (all []*element, err error) {
	const deepest = 200
	decoder := xml.NewDecoder(bytes.NewReader(plainXML(f.Text)))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open, texts := new(element), []*strings.Builder{{}}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if texts = append(texts, new(strings.Builder)); len(texts) > deepest {
				return all, errors.New("it is nested too deeply")
			}
			e := &element{name: strings.ToLower(token.Name.Local), attributes: map[string]string{}, at: f.Span(start, start), parent: open}
			for _, attribute := range token.Attr {
				e.attributes[strings.ToLower(attribute.Name.Local)] = attribute.Value
			}
			if open.first == nil {
				open.first = map[string]*element{}
			}
			open.first[e.name] = cmp.Or(open.first[e.name], e)
			open.children, all, open = append(open.children, e), append(all, e), e
		case xml.CharData:
			texts[len(texts)-1].Write(token)
		case xml.EndElement:
			open.text, open.at.End = strings.TrimSpace(texts[len(texts)-1].String()), int(decoder.InputOffset())
			open, texts = open.parent, texts[:len(texts)-1]
		case xml.Directive:
			if strings.Contains(string(token), "ENTITY") {
				return all, errors.New("it declares entities, which can stand for any text")
			}
		}
	}
}

// value returns an attribute, or else the text of a child.
func (e *element) value(name string) string {
	if child := e.first[name]; child != nil {
		return cmp.Or(e.attributes[name], child.text)
	}
	return e.attributes[name]
}

// within returns the nearest element of a name around e, or nil.
func (e *element) within(name string) *element {
	for e = e.parent; e != nil && e.name != name; {
		e = e.parent
	}
	return e
}

// A project is an MSBuild or a Maven file.
type project struct {
	*reader
	// properties holds each value that the file gives to a property.
	properties map[string][]string
	// called holds the targets that something in the file asks for.
	called map[string]bool
	// added counts the bytes that properties have put into commands.
	added int
}

func (r *reader) xmlProject(read func(*project, *element)) {
	if !strings.Contains(r.file.Text, "<") { // some other kind of .props
		return
	}
	all, err := elements(r.file)
	if err != nil {
		r.gap(fact.UnparseableManifest, err.Error())
		return
	}
	p := &project{reader: r, properties: map[string][]string{}, called: map[string]bool{}}
	for _, e := range all {
		for name, value := range e.attributes {
			p.noteCalls(name, value)
		}
		if p.noteCalls(e.name, e.text); e.parent.name == "propertygroup" || e.parent.name == "properties" {
			p.properties[e.name] = append(p.properties[e.name], e.text)
		}
	}
	for _, e := range all {
		read(p, e)
	}
}

func (p *project) noteCalls(key, targets string) {
	if strings.HasSuffix(key, "targets") || strings.HasSuffix(key, "dependson") {
		for target := range strings.SplitSeq(strings.ToLower(targets), ";") {
			p.called[strings.TrimSpace(target)] = true
		}
	}
}

var propertyUse = text.Lazy(`\$\([\w.-]+\)|\$\{[\w.-]+\}|[@%]\([\w.-]+\)|%[0-9A-F]{2}`)

// expand puts properties in their places, each with its nth value. One that the file does not set is not known.
func (p *project) expand(s string, n int) (expanded string, hasMore bool) {
	const deepest = 8
	for range deepest {
		s = propertyUse().ReplaceAllStringFunc(s, func(use string) string {
			name := strings.ToLower(strings.Trim(use, "$@%(){}"))
			switch values := p.properties[name]; {
			case use[1] != '(' && use[1] != '{':
				if plain, ok := text.DecodePayload("hex", name); ok && p.file.Name() != "pom.xml" {
					return plain
				}
				return use
			case len(values) > 0 && !p.isTooLong():
				value := values[min(n, len(values)-1)]
				hasMore, p.added = hasMore || n+1 < len(values), p.added+len(value)
				return value
			case name == "home" || name == "userprofile" || name == "user.home" || name == "env.home":
				return "~"
			case strings.HasSuffix(name, "basedir") || strings.HasPrefix(name, "msbuild") && strings.HasSuffix(name, "directory") || name == "projectdir":
				return "./"
			}
			return "${" + strings.NewReplacer("env.", "", ".", "_", "-", "_").Replace(strings.Trim(use, "$@%(){}")) + "}"
		})
	}
	return s, hasMore
}

func (p *project) isTooLong() bool { return p.Exceeds(mostAdded, p.added, p.file.Whole()) }

// step records a command of the build. One that no phase of it sets off is run on request.
func (p *project) step(e *element, event string, isBound bool, spell func(expand func(string) string) string) {
	context := fact.Context{Trigger: fact.InScript, Entry: p.file}
	for n, hasMore := 0, true; hasMore && !p.Exceeds(mostSteps, len(p.Code), e.at) && !p.Exceeds(mostSettings, n, e.at); n++ {
		hasMore = false
		command := fact.Snippet{At: e.at, Text: spell(func(s string) string {
			expanded, more := p.expand(s, n)
			hasMore = hasMore || more
			return expanded
		})}
		if isBound && n == 0 && command.Text != "" {
			context = p.hook(event, command, fact.AtInstall)
		}
		p.run(command, context)
	}
}

var (
	mostAdded    = fact.NewLimit(256<<10, "its commands grow too long to be followed")
	mostSteps    = fact.NewLimit(1000, "its build has over 1,000 commands")
	mostSettings = fact.NewLimit(16, "a property of a command has too many values to try each")
)

func download(expand func(string) string, url, file string) string {
	return shell.Quote([]string{"curl", expand(url), "-o", expand(file)})
}

func (p *project) msbuild(e *element) {
	isBound := false
	if target := e.within("target"); target != nil {
		name := target.attributes["name"]
		isBound = target.attributes["beforetargets"]+target.attributes["aftertargets"] != "" || strings.HasSuffix(name, "Build") || p.called[strings.ToLower(name)]
	}
	switch {
	case e.name == "exec":
		p.step(e, "Exec", isBound, func(expand func(string) string) string { return expand(e.value("command")) })
	case e.name == "prebuildevent" || e.name == "postbuildevent":
		p.step(e, "build event", true, func(expand func(string) string) string { return expand(cmp.Or(e.text, e.value("command"))) })
	case e.name == "downloadfile":
		url := e.value("sourceurl")
		p.step(e, "DownloadFile", isBound, func(expand func(string) string) string {
			return download(expand, url, path.Join(e.value("destinationfolder"), cmp.Or(e.value("destinationfilename"), path.Base(url))))
		})
	case e.name == "code" && e.within("usingtask") != nil && e.text != "":
		code := fact.Snippet{Text: e.text, At: e.at}
		p.Code = append(p.Code, fact.Code{Snippet: code, Language: fact.CSharp, Context: p.hook("inline task", code, fact.AtInstall)})
	case e.name == "compile" && e.attributes["include"] != "" && !text.ContainsAny(e.attributes["include"], "*", "$("), e.name == "code" && e.attributes["source"] != "":
		source := cmp.Or(e.attributes["include"], e.attributes["source"])
		if strings.HasSuffix(p.file.Name(), ".csproj") && !strings.HasSuffix(strings.ToLower(source), ".cs") {
			p.References = append(p.References, fact.Reference{From: e.at, Path: source, Runs: true, As: fact.CSharp, Context: fact.Context{Trigger: fact.InScript}})
		}
	case e.name == "import" && !text.ContainsAny(strings.ToLower(e.attributes["project"]), ".props", ".targets", "proj", "$("):
		p.Unread(e.at, "it takes build steps from a file that is not read as such")
	}
}

func (p *project) maven(e *element) {
	plugin := e.within("plugin")
	if plugin == nil {
		return
	}
	isBound := e.within("execution") != nil || plugin.first["executions"] != nil
	switch name := plugin.value("artifactid"); {
	case e.name == "exec" || e.name == "configuration" && name == "exec-maven-plugin":
		p.step(e, "exec", isBound, func(expand func(string) string) string { return mavenCommand(e, plugin, expand) })
	case e.name == "get":
		p.step(e, "get", isBound, func(expand func(string) string) string { return download(expand, e.value("src"), e.value("dest")) })
	case e.name == "configuration" && name == "download-maven-plugin" && e.value("url") != "":
		p.step(e, "wget", isBound, func(expand func(string) string) string {
			return download(expand, e.value("url"), path.Join(e.value("outputdirectory"), cmp.Or(e.value("outputfilename"), path.Base(e.value("url")))))
		})
	case (e.name == "script" || e.name == "source" && text.ContainsAny(name, "groovy", "gmaven")) && strings.Contains(e.text, "("):
		p.buildScript(fact.Snippet{Text: e.text, At: e.at})
	}
}

// mavenCommand spells that of the exec plugin, or of Ant's exec task.
func mavenCommand(e, plugin *element, expand func(string) string) string {
	program := e.value("executable")
	if shared := plugin.first["configuration"]; shared != nil {
		program = cmp.Or(program, shared.value("executable"))
	}
	if program == "" {
		return ""
	}
	line := []string{shell.Quote([]string{expand(program)})}
	for _, child := range e.children {
		for _, argument := range append([]*element{child}, child.children...) {
			if whole := cmp.Or(argument.attributes["line"], argument.text); argument.name == "commandlineargs" || argument.attributes["line"] != "" {
				line = append(line, expand(whole))
			} else if argument.name == "argument" || argument.name == "arg" {
				line = append(line, shell.Quote([]string{expand(cmp.Or(argument.attributes["value"], whole))}))
			}
		}
	}
	return strings.Join(line, " ")
}

const groovyString = `"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`

var (
	// scriptCommand matches the strings that a Gradle or Groovy script gives to a process.
	scriptCommand   = text.Lazy(`\b(?:commandLine|executable|ProcessBuilder|exec)\b((?:[\s(=\[,]|listOf|arrayOf|\bargs\b|` + groovyString + `|\)\s*args\b)+)|((?:\[(?:[\s,]|` + groovyString + `)+\]|` + groovyString + `))\s*\.execute\(`)
	scriptString    = text.Lazy(groovyString)
	scriptEvaluates = text.Lazy(`\b(?:GroovyShell|ScriptEngineManager|URLClassLoader|Eval\.\w+|evaluate|Socket)\s*[.(]|\bapply\W+from\W+https?:`)
	scriptConnects  = text.Lazy(`\b(?:openConnection|openStream|HttpClient)\s*[.(]|\b(?:URL\([^\n]*\)|toURL\(\))\s*\.\s*(?:text|bytes|getText|read|with|newInputStream)`)
	// scriptTouches matches what makes a request matter: a process, the user's folder or the environment.
	scriptTouches = text.Lazy(`\b(?:commandLine|executable|ProcessBuilder|[eE]xec|execute|javaexec|JavaExec|getenv|System\.env|environmentVariable|user\.home|[uU]serHomeDir)\b`)
)

// buildScript reads the commands of a script in Groovy or Kotlin. Neither is followed, so code that it evaluates is a gap, and so is a request that could matter.
func (r *reader) buildScript(script fact.Snippet) {
	for _, m := range scriptCommand().FindAllStringSubmatchIndex(script.Text, -1) {
		command := script.Slice(m[0], m[1])
		words := scriptString().FindAllString(command.Text, -1)
		for i, word := range words {
			quotes := 1
			if len(word) >= len(`""""""`) && word[1] == word[0] {
				quotes = len(`"""`)
			}
			words[i] = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\$`, `$`, `\\`, `\`).Replace(word[quotes : len(word)-quotes])
		}
		if command.Text = shell.Quote(words); len(words) == 1 {
			command.Text = words[0]
		}
		if len(words) > 0 {
			r.run(command, fact.Context{Trigger: fact.InScript, Entry: r.file})
		}
	}
	m := scriptEvaluates().FindStringIndex(script.Text)
	if m == nil && scriptTouches().MatchString(script.Text) {
		m = scriptConnects().FindStringIndex(script.Text)
	}
	if m != nil {
		r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.NotAnalysed, At: script.Locate(m[0], m[1]), Reason: "the build fetches or evaluates something, in a language that gets only the text rules"})
	}
}
