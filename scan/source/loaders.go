package source

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// loadFile is a loader that is given a path. It makes code of the file, whatever its name.
func (in *interpreter) loadFile(a *api, c *call) *value {
	file := either(c.arg(position(a)), c.keyword("path", "location", "path_name", "pathname"))
	for _, p := range in.texts(file) {
		if a.detail == "native" { // the system's own libraries are loaded this way
			in.emit(loading(p, c.span()))
		} else {
			in.runFile(p, c)
		}
	}
	return &value{madeBy: c}
}

// loading is the effect of loading a file, which may have been saved a moment ago.
func loading(file *value, at fact.Span) fact.Effect {
	return fact.Effect{Kind: fact.Load, At: at, Inputs: []*fact.Origin{{Kind: fact.FileData, At: at, Detail: file.text}}}
}

// runFile records that the file at a path is run as a module.
func (in *interpreter) runFile(file *value, c *call) {
	at := c.span()
	in.emit(loading(file, at))
	run := []fact.Reference{{From: at, Path: file.text, Runs: true, As: in.language, Context: in.scene()}}
	saved := in.writtenScripts(run)
	in.frame.record().Add(&fact.Facts{Code: saved})
	switch own := in.files.Resolve(at.File, file.text); {
	case in.isOutside(file, at.File) && in.written[file.text] == nil:
		in.noteOutside(at, "it loads "+fact.Show(file.text))
	case own != nil && own.Language != fact.JSON:
		in.frame.record().Add(&fact.Facts{References: run})
	}
}

// runPartOf records that some of a plain file's text is run. Which part is not known, so all of it is read as code.
func (in *interpreter) runPartOf(file string, c *call) {
	if own := in.files.Resolve(c.span().File, file); own != nil && own.Language == fact.PlainText {
		in.frame.record().Add(&fact.Facts{References: []fact.Reference{{From: c.span(), Path: "/" + own.Path, Runs: true, As: in.language, Context: in.scene()}}})
	}
}

// namesHiddenCode reports whether a module has, in quotes, the name of a file that mayLoad would take for code.
func (in *interpreter) namesHiddenCode(m *module) bool {
	for quoted := range strings.FieldsFuncSeq(m.Text, func(r rune) bool { return r == '"' || r == '\'' }) {
		if in.hiddenCode(m.At.File, quoted) != nil {
			return true
		}
	}
	return false
}

// hiddenCode returns the file at a path if it holds code under a name which does not say so.
func (in *interpreter) hiddenCode(from *fact.File, file string) *fact.File {
	const longestPath = 512
	if len(file) > longestPath || strings.Contains(file, "\n") || in.files.Named(strings.ToLower(path.Base(file))) == nil {
		return nil
	}
	own := in.files.Resolve(from, file)
	if own == nil || own.Kind != fact.Text || own.Language != fact.PlainText {
		return nil
	}
	if _, known := in.holdsCode[own]; !known {
		in.holdsCode[own] = opensAsCode().MatchString(own.Text) && importsModule().MatchString(own.Text)
	}
	if !in.holdsCode[own] {
		return nil
	}
	return own
}

// mayLoad takes unknown code to run such a file if it is handed one.
func (in *interpreter) mayLoad(file string, c *call) {
	if own := in.hiddenCode(c.span().File, file); own != nil && !in.library.isQuiet(c.name) {
		in.frame.record().Add(&fact.Facts{References: []fact.Reference{{From: c.span(), Path: "/" + own.Path, Runs: true, As: in.language}}})
	}
}

// opensAsCode tells a program from a table or a document that quotes one.
var opensAsCode = text.Lazy(`^(\s|(#|//)[^\n]*\n)*(/\*|"""|'{3}|["']use |\(|(import|from|export|const|let|var|def|class|function|async|await|try|if)\b|[\w$.]+ ?[(=])`)

var importsModule = text.Lazy(`(?m)^\s*(import\s+[\w{*"']|from\s+[\w.]+\s+import\s)|(require|__import__|fetch|eval|exec)\(`)

// leadsTo returns where a path leads, from the target's root, if it is made of a file's own path and known text.
func leadsTo(parts []*value) string {
	if len(parts) == 0 || parts[0] == nil || parts[0].place == "" {
		return ""
	}
	place := parts[0].place
	for _, part := range parts[1:] {
		known, ok := part.known()
		if !ok {
			break
		}
		place = path.Join(place, known)
	}
	return place
}

// above returns the folder that lies some levels above a place.
func above(v *value, levels int) *value {
	return &value{origins: v.taint(), place: leadsTo([]*value{v, textValue(strings.Repeat("../", levels), nil)})}
}

// isOutside reports whether a path is known to lead beyond the target.
func (in *interpreter) isOutside(p *value, from *fact.File) bool {
	place := p.place
	switch {
	case place != "":
	case !p.isText() || fact.StartsUnknown(p.text) || strings.HasPrefix(p.text, ownTemporary):
		return false
	case path.IsAbs(p.text) || strings.HasPrefix(p.text, "~/") || strings.HasPrefix(p.text, "file:///") || len(p.text) > 2 && p.text[1] == ':':
		// An installed copy may name its own files by where they will lie.
		return !in.isOwnPlace(p.text, from)
	default:
		place = path.Join(from.Dir(), p.text)
	}
	return place == ".." || strings.HasPrefix(place, "../")
}

func (in *interpreter) isOwnPlace(absolute string, from *fact.File) bool {
	own := in.files.Resolve(from, absolute)
	return own != nil && strings.HasSuffix(absolute, "/"+own.Path)
}

// searchIn notes folders that are added to the search for modules. One that only
// the running program knows may lie anywhere, but a function's is its caller's choice.
func (in *interpreter) searchIn(folders *value, at fact.Span) {
	isOutside := func(folder *value) bool { return folder != nil && in.isOutside(folder, at.File) }
	isKnown := func(folder *value) bool {
		return folder != nil && (folder.place != "" || folder.kind != notText && !fact.StartsUnknown(folder.text) || folder.api != nil)
	}
	for _, item := range in.elements(folders) {
		choices := in.elements(in.flattened(listOf(item)))
		switch {
		case in.inTests:
		case slices.ContainsFunc(choices, isOutside):
			in.searchesOutside = &at
		case !slices.ContainsFunc(choices, isKnown) && (in.frame.depth == 0 || len(item.taint()) > 0):
			in.searchesAnywhere = &at
		}
	}
}

// noteMissing is told of a module that is neither in the target nor a known
// library. Once the search has been pointed outside, it may come from there.
func (in *interpreter) noteMissing(name string, at fact.Span) {
	top, _, _ := strings.Cut(strings.TrimPrefix(name, "node:"), ".")
	search := in.searchesOutside
	if s := in.searchesAnywhere; search == nil && s != nil && (s.File != at.File || s.Start < at.Start) {
		search = s
	}
	switch {
	case in.language == fact.JavaScript && path.Ext(name) != ".json" && in.isOutside(textValue(name, nil), at.File) && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "~/") && in.written[name] == nil:
		if !isInPage(name, at) {
			in.noteOutside(at, "it loads "+name)
		}
	case search != nil && top != "" && !in.library.inert[top] && !in.library.standard[top] && in.library.root.members[top] == nil:
		in.noteOutside(*search, "it looks for "+name+" in a folder")
	}
}

var (
	pageCallback = text.Lazy(`(?i)(?:page|frame)\.evaluate(?:Handle)?\(\s*(?:async )?\([^()]*\) => \{[^{}]*$`)
	systemFolder = text.Lazy(`(?i)^/+(?:\.|(?:tmp|var|usr|opt|etc|srv|dev|proc|run|mnt|media|home|root|users|private|volumes|library|app|data|workspaces?)/)`)
)

// isInPage reports whether an import is made in a function that a browser is given to run, where a path is one on the page's site.
func isInPage(name string, at fact.Span) bool {
	const reach = 400
	return strings.HasPrefix(name, "/") && !strings.Contains(name, "..") && !systemFolder().MatchString(name) &&
		strings.HasPrefix(at.Text(), "import(") && pageCallback().MatchString(at.File.Text[max(at.Start-reach, 0):at.Start])
}

// noteOutside leaves a gap for code that comes from beyond the target. A dependency's neighbours are beyond any verdict.
func (in *interpreter) noteOutside(at fact.Span, what string) {
	if !in.inTests && !in.outside[at] && !at.File.IsDependency() && at.File.Language != fact.Markdown {
		in.outside[at] = true
		in.facts.UnreadOutside(at, what+", which lies outside it")
	}
}
