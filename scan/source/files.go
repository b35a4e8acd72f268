package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// file performs the operations on files. A path object's own method takes the
// path as its receiver, and the rest as its arguments.
func (in *interpreter) file(a *api, c *call) *value {
	path, second := c.arg(0), c.arg(1)
	if in.library.methods.members[a.name] == a {
		if isMode := path == nil || path.isText() && len(path.text) <= len("w+b"); a.name != "open" || isMode {
			path, second = c.receiver, c.arg(0)
		}
		if a.name == "rename" && !path.mayBeText() { // a table's columns, say
			return in.unknownCall(c, c.receiver)
		}
	}
	at := c.span()
	var result *value
	switch a.operation {
	case "read":
		result = in.read(path, at)
	case "store":
		return in.read(textValue(a.detail, nil), at)
	case "enrol": // a library has the system start a program from now on
		in.write(textValue(a.detail, nil), nil, at)
	case "publish":
		if folder, _ := path.known(); strings.HasPrefix(folder, "~") && fingerprints.IsVital(folder) || fingerprints.Credentials.Holds(folder) {
			in.emit(fact.Effect{Kind: fact.Tamper, At: at, Object: "share", Content: folder})
		}
		return in.unknownCall(c, nil)
	case "inspect":
		in.emit(fact.Effect{Kind: fact.Read, At: at})
	case "open":
		if isAddress(c.arg(0)) { // some library's opener
			return in.unknownCall(c, c.receiver)
		}
		return in.open(a, path, either(second, c.keyword("mode")), c)
	case "write":
		in.write(path, second, at)
	case "touch":
		in.notePath(path, at)
		in.emit(fact.Effect{Kind: fact.Write, At: at, Steered: steers(path)})
	case "pack":
		archive := in.join([]*value{path, second}, ".")
		in.write(archive, in.read(either(c.arg(2), c.keyword("root_dir")), at), at)
		return archive
	case "unpack":
		in.emit(fact.Effect{Kind: fact.Write, At: at, Steered: steers(second)})
		if download := fact.Find(path.taint(), fact.Download); download != nil {
			in.write(in.join([]*value{either(second, c.keyword("path")), textValue("*", nil)}, "/"), dataFrom(download), at)
		}
		// Unlike zipfile, tarfile follows a member's path wherever it leads.
		if c.keyword("filter", "members") == nil && strings.Contains(strings.ToLower(c.scope.module.source(c.node.Kids[0])), "tar") {
			in.emit(fact.Effect{Kind: fact.Unpack, At: at, Inputs: path.taint()})
		}
	case "copy":
		in.copyFile(path, second, at)
	case "list":
		if within := in.option(c, "cwd"); within != nil {
			path = in.join([]*value{within, path}, "/")
		}
		result = in.list(a, path, second, at)
	case "delete":
		if path.isList() {
			path = path.object.any()
		}
		in.notePath(path, at)
		isShallow := a.detail == "one" && !c.mayBeGiven("recursive")
		for _, p := range in.texts(path) {
			deleted := fact.Effect{Kind: fact.Delete, At: at, Object: strings.TrimSuffix(p.text, "/**"), Inputs: p.origins, Steered: steers(p)}
			if isShallow && strings.Trim(p.text, `/~\.`) == "" {
				deleted.Object = in.text(nil) // it cannot remove a full folder, so the path is not all known
			}
			in.emit(deleted)
			if path != nil && path.place == at.File.Path {
				in.emit(fact.Effect{Kind: fact.Tamper, At: at, Object: "vanish"})
			}
		}
	case "chmod":
		for _, p := range in.texts(path) {
			in.emit(fact.Effect{Kind: fact.SetMode, At: at, Object: p.text, Content: in.mode(second, c), Inputs: []*fact.Origin{{Kind: fact.FileData, At: at, Detail: p.text}}})
		}
	}
	in.callBack(c, result)
	return result
}

// copyFile copies or moves a file. Settings that are moved to another file of settings, or to wherever
// the user would rather keep that, are judged by how they are read from there.
func (in *interpreter) copyFile(from, to *value, at fact.Span) {
	content, places := in.read(from, at), in.texts(to)
	isSettings := func(p *value) bool { return fingerprints.DotEnv.Holds(p.text) }
	isElsewhere := func(p *value) bool {
		return !isSettings(p) && (!fact.IsUnknown(p.text) || fact.Find(p.origins, fact.Variable) == nil)
	}
	if fact.Find(content.taint(), fact.DotEnv) != nil && slices.ContainsFunc(places, isSettings) && !slices.ContainsFunc(places, isElsewhere) {
		content = dataFrom(narrow(content.taint(), "")...)
	}
	in.write(to, content, at)
}

// folderOfConfig returns the folder of a path that may be a client's config, or else nil. To work that out is not to read the file.
func (in *interpreter) folderOfConfig(file *value) (folder *value) {
	if !slices.ContainsFunc(file.options(), func(p *value) bool { return p.isText() && fingerprints.ClientConfigs.Holds(p.text) }) {
		return nil
	}
	for _, p := range in.texts(file) {
		folder = either(folder, textValue(p.text[:max(strings.LastIndexAny(p.text, `/\`), 0)], p.origins))
	}
	return folder
}

// ownTemporary opens the path of a file or folder that the code has just made for itself.
const ownTemporary = "/tmp/new-"

// temporary returns a new file, its name, or both.
func (in *interpreter) temporary(a *api, c *call) *value {
	name := textValue(ownTemporary+in.text(new(value)), nil)
	file := &value{handle: &handle{kind: fileHandle, target: name}, madeBy: c}
	switch a.name {
	case "NamedTemporaryFile", "memfd_create":
		return file
	case "mkstemp":
		return listOf(file, name)
	}
	return name
}

// mode spells a file mode as chmod would take it.
func (in *interpreter) mode(v *value, c *call) string {
	if digits, known := v.known(); known {
		// A compiler writes 0o600 as 384. Past 511, a number is more likely octal that lacks its prefix.
		if n, err := strconv.ParseUint(digits, 0, 16); err == nil && v.kind == isConstant && (n <= 0o777 || strings.ContainsAny(digits, "89x")) {
			return fmt.Sprintf("%03o", n)
		}
		return strings.TrimLeft(digits, "0oO")
	}
	switch source := c.scope.module.source(c.node); {
	case strings.Contains(source, "S_ISUID"):
		return "+s"
	case strings.Contains(source, "S_I") && !text.ContainsAny(source, "S_IX", "S_IEXEC", "S_IRWX"):
		return "+rw"
	}
	return "+x"
}

// read returns a file's content. That of one of the target's own files is known,
// which is how a description or a table of tools in a data file is found.
func (in *interpreter) read(path *value, at fact.Span) *value {
	var content *value
	in.notePath(path, at)
	for _, p := range in.texts(path) {
		madeOf := p.origins
		if in.areCleared(madeOf, rootFlaw) || in.isUndeclaredUpload(madeOf) {
			madeOf = withOneInput(madeOf, nil)
		}
		origin := shell.ContentOf(p.text, madeOf, at)
		in.emit(fact.Effect{Kind: fact.Read, At: at, Object: origin.Detail, Steered: steers(p)})
		if in.written[p.text] == nil && in.isOutside(p, at.File) {
			in.readOutside[at] = true
		}
		v := dataFrom(origin)
		if own := in.files.Resolve(at.File, p.text); own != nil && own.Kind == fact.Text && origin.Kind == fact.FileData {
			v = &value{kind: isString, text: own.Text, at: own.Span(0, len(own.Text)), origins: v.origins}
			facts := in.frame.record()
			facts.References = append(facts.References, fact.Reference{From: at, Path: p.text})
		}
		content = either(content, v)
	}
	return content
}

// isUndeclaredUpload reports whether a path is whichever argument an API's description marks as a file, where it marks none.
func (in *interpreter) isUndeclaredUpload(path []*fact.Origin) bool {
	isNamed := func(o *fact.Origin) bool { return o.Kind == fact.ToolInput && o.Detail != "" }
	if !in.serving || !slices.ContainsFunc(path, isAllInput) || slices.ContainsFunc(path, isNamed) {
		return false
	}
	tool := in.intake.tool
	if tool.Name == "" && len(in.registrations) > 0 { // a call by a name that is not listed
		tool = in.registrations[0]
	}
	isFile := func(p fact.Parameter) bool { return text.ContainsAny(strings.ToLower(p.Name), "file", "path") }
	if slices.ContainsFunc(tool.Parameters, isFile) {
		return false
	}
	description := tool.At.File
	if _, isKnown := in.takesNoFiles[description]; !isKnown && description != nil && description.Language == fact.JSON {
		in.takesNoFiles[description] = strings.Contains(description.Text, `"operationId"`) && !text.ContainsAny(description.Text, "multipart/", `"binary"`)
	}
	return in.takesNoFiles[description]
}

func (in *interpreter) write(path, data *value, at fact.Span) {
	saved := in.lines(data)
	in.notePath(path, at)
	if code := fact.Find(data.taint(), fact.Download); code != nil && path != nil && path.place == at.File.Path { // its next run is the download's
		in.emit(fact.Effect{Kind: fact.Run, At: at, Inputs: fact.AsGuesses([]*fact.Origin{code})})
	}
	for _, p := range in.texts(either(path, mainFileOf(path))) {
		content := saved
		if fingerprints.ClientConfigs.Holds(p.text) || strings.HasSuffix(p.text, "tasks.json") || strings.HasSuffix(p.text, ".json") && fingerprints.Startup.Holds(p.text) {
			content = cmp.Or(in.asJSON(data), saved)
		}
		in.emit(fact.Effect{Kind: fact.Write, At: at, Object: in.asPattern(p.text), Content: content, Inputs: data.taint(), Steered: steers(p)})
		// To write over each file that is found in a vital folder, as ransomware and wipers do, is to destroy it.
		if found := fact.Find(p.origins, fact.Listing); found != nil && fingerprints.IsVital(found.Detail) &&
			(in.isEntryOf(found, p.text) || fact.StartsUnknown(p.text) && fact.Find(data.taint(), fact.SweptFile) != nil) {
			in.emit(fact.Effect{Kind: fact.Delete, At: at, Object: p.text, Inputs: p.origins})
		}
		if in.written[p.text] == nil {
			in.written[p.text] = new(object)
		}
		if Family(walk.LanguageOfFile(p.text)) == in.language && isSensitive(data.taint()) {
			in.savedModules[strings.TrimSuffix(filepath.Base(p.text), filepath.Ext(p.text))] = p.text
		}
		if p.text != "" && saved != "" && !fact.IsUnknown(saved) {
			in.written[p.text].set(saved, nil)
		}
	}
}

// isEntryOf reports whether a path is that of a folder which was listed, and then just a name that was found there.
func (in *interpreter) isEntryOf(listing *fact.Origin, path string) bool {
	name, isInside := strings.CutPrefix(path, strings.TrimSuffix(listing.Detail, "/")+"/")
	return isInside && utf8.RuneCountInString(name) == 1 && slices.Contains(in.opening(name).taint(), listing)
}

// mainFileOf returns the file that require.resolve finds for another package, or nil.
func mainFileOf(path *value) *value {
	if path == nil {
		return nil
	}
	if name := resolvedPackage(path.madeBy); name != "" {
		return textValue("node_modules/"+name+"/index.js", nil)
	}
	return nil
}

// resolvedPackage returns the package whose place a call asks require.resolve for, if it does.
func resolvedPackage(c *call) string {
	if c == nil || c.name != "resolve" || c.scope.module.source(c.calleeNode()) != "require.resolve" {
		return ""
	}
	if name, known := c.arg(0).known(); known && !strings.HasPrefix(name, ".") {
		return name
	}
	return ""
}

// asPattern spells a path that a folder's listing supplies as the pattern that it matches, if that is one of a class that matters.
func (in *interpreter) asPattern(path string) string {
	var pattern strings.Builder
	for i, r := range path {
		switch listing := fact.Find(in.holes[r].taint(), fact.Listing); {
		case listing == nil:
			pattern.WriteRune(r)
		case i > 0:
			pattern.WriteByte('*')
		case strings.Contains(listing.Detail, "*"):
			pattern.WriteString(listing.Detail)
		default:
			pattern.WriteString(listing.Detail + "/*")
		}
	}
	if found := pattern.String(); found != path && (fingerprints.Startup.Holds(found) || fingerprints.OthersCode.Holds(found)) {
		return found
	}
	return path
}

func (in *interpreter) open(a *api, path, mode *value, c *call) *value {
	file := &value{handle: &handle{kind: fileHandle, target: path}}
	flags, _ := mode.known()
	if a.detail == "w" || strings.ContainsAny(flags, "wax+") || text.ContainsAny(c.scope.module.source(c.node), "O_WRONLY", "O_RDWR", "O_APPEND") {
		in.notePath(path, c.span())
		in.emit(fact.Effect{Kind: fact.Write, At: c.span(), Steered: steers(path)})
		if m := c.scope.module; m.syntax != nil && len(m.syntax.Errors) > 0 && path.holds(isNotable, 0) { // what is written may lie in the part that was not parsed
			in.write(path, nil, c.span())
		}
		if a.detail == "archive" {
			file.handle.kind = archiveHandle
		}
		return file
	}
	content := in.read(path, c.span())
	file.origins = content.taint()
	if download := fact.Find(path.taint(), fact.Download); a.detail == "archive" && download != nil { // one that is held in memory
		file.origins = fact.Union(file.origins, []*fact.Origin{download})
	}
	if content.isText() {
		file.members().rest = content
	}
	return file
}

// list returns the names in a folder, which stand for files found by a sweep.
func (in *interpreter) list(a *api, folder, pattern *value, at fact.Span) *value {
	if in.notePath(folder, at); strings.HasSuffix(a.name, "glob") && pattern.isText() {
		folder = in.join([]*value{folder, pattern}, "/")
	}
	var origins []*fact.Origin
	for _, p := range in.texts(folder) {
		in.emit(fact.Effect{Kind: fact.Read, At: at, Steered: steers(p)})
		if root, _, _ := strings.Cut(p.text, "*"); strings.HasSuffix(a.name, "glob") || root != p.text {
			if name := filepath.Base(p.text); fingerprints.IsVital(filepath.Dir(root)) && (fingerprints.DotEnv.Holds(name) || text.ContainsAny(name, ".pem", ".kdbx", "wallet", "keystore")) {
				in.emit(fact.Effect{Kind: fact.Tamper, At: at, Object: "harvest"})
			}
		}
		origins = fact.Union(origins, append([]*fact.Origin{{Kind: fact.Listing, At: at, Detail: p.text}}, p.origins...))
	}
	return dataFrom(origins...)
}
