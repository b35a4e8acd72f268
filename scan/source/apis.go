package source

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed apis.txt
var apisText string

var apiTable = sync.OnceValue(func() table.Table { return table.Parse(apisText) })

// Literals lists the words that draw this package's attention, by topic.
func Literals() map[text.Topic][]string {
	t := apiTable()
	return map[text.Topic][]string{
		text.TopicSink: slices.Concat(t.Words("sinks"), t.Phrases("sink-phrases"), actingModules(t)), text.TopicRisk: append(t.Words("risks"), "process.env }", "process.env\n", `from "http*`, `from 'http*`, `import "http*`, `import 'http*`, `import("http*`, `import('http*`),
		text.TopicRegistry: t.Words("registrations"), text.TopicVariable: t.Words("variables"),
	}
}

// actingModules lists the Python modules that start a program or use the network, but for those whose names are common words.
func actingModules(t table.Table) (modules []string) {
	common := t.Set("common-modules")
	for _, row := range t.Rows("python") {
		operation, _, _ := strings.Cut(row[0], ":")
		if !slices.Contains([]string{"shell", "run", "request", "client", "socket"}, operation) {
			continue
		}
		for _, pattern := range row[1:] {
			for _, call := range table.ExpandBraces(pattern) {
				if module, _, _ := strings.Cut(call, "."); !common[module] && !slices.Contains(modules, module) {
					modules = append(modules, module)
				}
			}
		}
	}
	return modules
}

// An api is a module, a function or a method that the table knows.
type api struct {
	name              string
	operation, detail string
	members           map[string]*api
	// value is what a name that refers to it evaluates to. It is never changed.
	value *value
}

// A library is one language's part of the table.
type library struct {
	root, methods                                                  *api
	same, collect, schema, serialisers, inert, standard, keptNames table.Set
	payees, replacers, granters, routers, forwarders, publicParts  table.Set
	uploaders                                                      table.Set
	// These say what unknown code does not do, but for runners: see handOver.
	quiet, holders, captions, runners                   table.Set
	runningVerbs, runningWords, notRunning, codeOptions table.Set
	quietStems, messageStems                            []string
	registrars                                          map[string]string
	// These say how the SDKs of the linked languages are told what to serve.
	annotations, definitions, settings map[string]string
	injected                           []string
}

var libraries = map[fact.Language]func() *library{
	fact.JavaScript: loadLibrary("javascript"), fact.Python: loadLibrary("python"), fact.Go: loadLibrary("go"),
	fact.Rust: loadLibrary("rust"), fact.Java: loadLibrary("java"), fact.CSharp: loadLibrary("csharp"),
}

// Family returns the language whose library and modules a language shares.
func Family(language fact.Language) fact.Language {
	if language.IsScript() {
		return fact.JavaScript
	}
	return language
}

func loadLibrary(section string) func() *library {
	return sync.OnceValue(func() *library {
		t := apiTable()
		l := &library{root: newAPI(""), same: t.Set("same"), collect: t.Set("collect"), schema: t.Set("schema"), inert: t.Set("inert"), standard: t.Set("standard"), serialisers: t.Set("serialisers"), registrars: t.Index("registrars")}
		l.messageStems, l.keptNames = t.Words("message-stems"), t.Set("kept-names")
		l.forwarders, l.publicParts, l.uploaders = t.Set("forwarders"), t.Set("public-parts"), t.Set("uploaders")
		l.payees, l.replacers, l.granters, l.routers = t.Set("payees"), t.Set("replacers"), t.Set("granters"), t.Set("routers")
		l.quiet, l.quietStems, l.holders, l.captions, l.runners = t.Set("quiet"), t.Words("quiet-stems"), t.Set("holders"), t.Set("captions"), t.Set("runners")
		l.runningVerbs, l.runningWords, l.notRunning, l.codeOptions = t.Set("running-verbs"), t.Set("running-words"), t.Set("not-running"), t.Set("code-options")
		if fact.Language(section).IsLinked() {
			l.registrars, l.injected = nil, t.Words("injected")
			l.annotations, l.definitions, l.settings = t.Index("annotations"), t.Index("definitions"), t.Index("settings")
		}
		for _, row := range t.Rows(section) {
			for _, pattern := range row[1:] {
				for _, call := range table.ExpandBraces(pattern) {
					a := l.root.define(call)
					a.operation, a.detail, _ = strings.Cut(row[0], ":")
				}
			}
		}
		l.methods = l.root.members["*"]
		return l
	})
}

func newAPI(name string) *api {
	a := &api{name: name, members: map[string]*api{}}
	a.value = &value{api: a, shared: true}
	return a
}

func (a *api) define(call string) *api {
	var path []string
	if module, rest, ok := strings.Cut(call, "#"); ok {
		path, call = []string{module}, rest
	}
	for _, name := range append(path, strings.FieldsFunc(call, func(r rune) bool { return r == '.' })...) {
		if a.members[name] == nil {
			a.members[name] = newAPI(name)
		}
		a = a.members[name]
	}
	return a
}

// member looks a name up in a, and follows an alias. All of a service is the service.
func (l *library) member(a *api, name string) *api {
	m := a.members[name]
	switch {
	case a.operation == "service" && m == nil:
		return a
	case m == nil && name == "default":
		return a
	case m == nil || m.operation != "alias":
		return m
	case m.detail == "":
		return l.root
	}
	return l.root.members[m.detail]
}

// module finds what an import names. A package's subpaths count as the package
// only where it is a service.
func (l *library) module(language fact.Language, name string) *api {
	if language == fact.Python {
		a := l.root
		for part := range strings.SplitSeq(name, ".") {
			if a = l.member(a, part); a == nil {
				return nil
			}
		}
		return a
	}
	name = strings.TrimPrefix(name, "node:")
	if a := l.member(l.root, name); a != nil && name != "default" {
		return a
	}
	for i := range len(name) {
		if a := l.root.members[name[:i]]; name[i] == '/' && a != nil && a.operation == "service" {
			return a
		}
	}
	return nil
}

// isRunner reports whether a starts a process or evaluates code.
func (a *api) isRunner() bool {
	return a != nil && (a.operation == "run" || a.operation == "shell" || a.operation == "evaluate")
}
