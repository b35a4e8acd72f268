package source

import (
	"net/url"
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

func (in *interpreter) evalImport(n *program.Node, s *scope) *value {
	at := s.module.span(n)
	if len(n.Kids) == 0 {
		if in.importURL(n.Text, &call{node: n, scope: s, name: "require"}) {
			return nil
		}
		return in.loadNow(n.Text, s.module, at)
	}
	imported := in.lazily(func() *value { return in.importModule(n.Text, s.module, at) })
	if in.language != fact.JavaScript { // where the statement itself loads the module
		imported = in.loadNow(n.Text, s.module, at)
	}
	name := n.Kids[0].Text
	// An import is a live binding, so in a cycle it may be known only later.
	return in.lazily(func() *value {
		v := in.member(imported, name, at)
		if v == nil && in.language == fact.Python {
			return in.importModule(strings.TrimSuffix(n.Text, ".")+"."+name, s.module, at)
		}
		return v
	})
}

func (in *interpreter) require(c *call) *value {
	return c.arg(0).each(func(name *value) *value {
		spec, known := name.known()
		switch {
		case steers(name) && !name.isText(), fact.Find(name.taint(), fact.Download, fact.Decoded) != nil && !known:
			in.emit(fact.Effect{Kind: fact.Evaluate, At: c.span(), Object: c.name, Inputs: name.taint()})
		case in.importURL(spec, c):
			return new(value)
		case known:
			if imported := in.loadNow(spec, c.scope.module, c.span()); imported != nil {
				return imported
			}
			// Written out, "~/" is a bundler's name for the project's root.
			if strings.HasPrefix(spec, "~/") && !strings.Contains(c.scope.module.source(c.node), "~/") {
				in.noteOutside(c.span(), "it loads "+spec)
			}
		}
		if name.isText() && strings.Contains(name.text, "/") || name != nil && name.hole != 0 {
			if known { // loadNow has looked for it
				in.emit(fact.Effect{Kind: fact.Load, At: c.span(), Inputs: []*fact.Origin{{Kind: fact.FileData, At: c.span(), Detail: spec}}})
			} else {
				in.runFile(in.texts(name)[0], c)
			}
		}
		return new(value)
	})
}

// importURL runs a module that a URL names or spells out, and reports whether name is one.
func (in *interpreter) importURL(name string, c *call) bool {
	switch header, code, _ := strings.Cut(name, ","); {
	case isWebAddress(name):
		in.emit(fact.Effect{Kind: fact.Evaluate, At: c.span(), Object: c.name, Inputs: in.response(textValue(name, nil), c).origins})
	case !strings.HasPrefix(header, "data:") || strings.Contains(header, "json"):
		return false
	case strings.HasSuffix(header, ";base64"):
		in.evaluateCode(c.again(in.decode("base64", textValue(code, nil), c.span())))
	default:
		if plain, err := url.PathUnescape(code); err == nil {
			code = plain
		}
		in.evaluateCode(c.again(textValue(code, nil)))
	}
	return true
}

// loadNow is importModule for code that is sure to run. It notes one that may lie beyond the target.
func (in *interpreter) loadNow(name string, from *module, at fact.Span) *value {
	if in.language == fact.Go && name == "C" && from.dependency == "" && !from.isTest {
		in.facts.Unread(at, "it holds C, which is compiled with it")
	}
	imported := in.importModule(name, from, at)
	if imported == nil && in.imported[importKey{name, from, at}] == nil {
		in.noteMissing(name, at)
	}
	if in.language == fact.Python {
		name = PythonStem(name)
	}
	if saved, ok := in.savedModules[path.Base(name)]; ok {
		in.emit(fact.Effect{Kind: fact.Load, At: at, Inputs: []*fact.Origin{{Kind: fact.FileData, At: at, Detail: saved}}, Context: fact.Context{Guessed: true}})
	}
	if imported == nil && strings.HasPrefix(path.Clean(name), "../") && path.Ext(name) != ".json" {
		in.facts.References = append(in.facts.References, fact.Reference{From: at, Path: name, Runs: true, Imports: true, Context: from.importing()})
	}
	return imported
}

type importKey struct {
	name string
	from *module
	at   fact.Span
}

// importModule finds a library or a file of the target. The library comes
// first, so that a decoy named os.py cannot stand in for it. A vendor's client
// is no library to itself.
func (in *interpreter) importModule(name string, from *module, at fact.Span) *value {
	a, key := in.library.module(in.language, name), importKey{name, from, at}
	file, known := in.imported[key]
	if !known {
		if file = in.resolve(a, name, from); file != nil {
			in.facts.References = append(in.facts.References, fact.Reference{From: at, Path: "/" + file.Path, Runs: file.Language != fact.JSON, As: in.language, Context: from.importing()})
		}
		in.imported[key] = file
	}
	if file == nil {
		if a != nil {
			return a.value
		}
		return nil
	}
	if file.Language == fact.JSON {
		return in.parseJSON(&value{kind: isString, text: file.Text, at: file.Span(0, len(file.Text))})
	}
	if m := in.modules[file]; m != nil {
		return in.load(m)
	}
	return nil
}
