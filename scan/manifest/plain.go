package manifest

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// plainFile reads the formats that are no structured document, and reports
// whether format is one of them.
func (r *reader) plainFile(format string) bool {
	f := r.file
	self := fact.Snippet{Text: f.Name(), At: f.Whole()}
	switch format {
	case "requirements":
		r.eachLine(func(line fact.Snippet) {
			spec, _, _ := strings.Cut(strings.TrimPrefix(line.Text, "-e "), " #")
			r.require(fact.Depended, fact.PyPI, &document.Value{Text: spec, At: line.At})
		})
	case "wheel":
		r.wheel()
	case "entries":
		r.eachLine(func(line fact.Snippet) {
			if _, function, ok := strings.Cut(line.Text, "="); ok {
				r.refer(moduleFile(function, line.At), fact.InScript)
			}
		})
	case "gomod":
		if module, _, _ := strings.Cut(f.Text[strings.Index(f.Text+"module ", "module "):], "\n"); text.ContainsAny(f.Text, "modelcontextprotocol/go-sdk", "mark3labs/mcp-go") {
			r.addBundle(fact.ServerBundle, f.Dir(), strings.TrimPrefix(module, "module "), "")
		}
	case "setup":
		if strings.Contains(f.Text, "setup(") && text.ContainsAny(f.Text, "setuptools", "distutils") {
			r.runFile("/"+f.Path, r.hook("setup.py", self, fact.AtInstall))
		}
	case "build.rs":
		if strings.Contains(f.Text, "main") && !f.InFolder("src") {
			r.runFile("/"+f.Path, r.hook(format, self, fact.AtInstall))
		}
	case "msbuild":
		r.xmlProject((*project).msbuild)
	case "maven":
		r.xmlProject((*project).maven)
	case "gradle":
		r.buildScript(f.Snippet())
	case "hook-script":
		r.runFile("/"+f.Path, r.hook(f.Name(), self, fact.AtStart))
		r.addBundle(fact.ConfigBundle, f.Path, "", "")
	case "gyp":
		r.gyp(self)
	case "pth":
		r.eachLine(func(line fact.Snippet) {
			if strings.HasPrefix(line.Text, "import") && !f.IsDependency() {
				r.runFile("/"+f.Path, r.hook("Python start-up", line, fact.AtInstall))
			}
		})
	case "dotenv":
		r.eachLine(func(line fact.Snippet) {
			name, value, _ := strings.Cut(strings.TrimPrefix(line.Text, "export "), "=")
			value, _, _ = strings.Cut(value, " #")
			variable := &document.Value{Key: strings.TrimSpace(name), Text: strings.Trim(value, ` "'`), At: line.At}
			r.settings(&document.Value{Kind: document.Map, Children: []*document.Value{variable}})
		})
	default:
		return false
	}
	return true
}

// eachLine visits the lines that are neither blank nor comments.
func (r *reader) eachLine(visit func(fact.Snippet)) {
	offset := 0
	for line := range strings.Lines(r.file.Text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' && r.hasRoom() {
			start := offset + strings.Index(line, trimmed)
			visit(r.file.Span(start, start+len(trimmed)).Snippet())
		}
		offset += len(line)
	}
}
