package scan

import (
	"cmp"
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// accountForUnread lists the content that got no proper reading, and says which
// of it matters: whatever could run or reach a model.
func (c *collector) accountForUnread() {
	c.accountForOrdersElsewhere()
	for i := range c.Gaps {
		if g := &c.Gaps[i]; g.At.End == 0 && g.Kind <= fact.NotRead && manifest.IsManifest(g.At.File) && !g.At.File.IsDependency() {
			g.Kind = fact.UnreadableManifest
		}
	}
	evaluated, started := c.evaluatedFiles(), c.startedFiles()
	for _, f := range c.Files {
		gap := func(kind fact.GapKind, reason string) {
			c.Gaps = append(c.Gaps, fact.Gap{Kind: kind, At: f.Whole(), Reason: reason})
		}
		_, isRun := c.runBy[f]
		switch {
		case f.Kind != fact.Unread && f.HasChanged != nil && f.HasChanged():
			gap(fact.NotRead, "it changed during the scan")
		case manifest.IsSkill(f) && f.Kind != fact.Text && f.Kind != fact.Unread:
			gap(fact.UnreadableManifest, "it is not text")
		case (isRun || evaluated[f]) && (f.Kind == fact.Media || f.Kind == fact.Opaque || f.Kind == fact.Document):
			gap(fact.NotRead, "it is run as a program, and is not text")
		case isDocument(f) && !isProse(f) && (f.Audience == fact.ForAgent || c.used[f]), f.SingledOut && len(f.Text) > longestProse && !f.Language.IsCode():
			gap(fact.NotRead, "the document is so long that it was only searched for known patterns")
		case f.Kind == fact.Media:
			gap(fact.Harmless, "an image, a font or other media")
		case f.Kind == fact.Document && (f.Audience == fact.ForAgent || c.used[f] || !f.IsPDF()):
			gap(fact.NotRead, cmp.Or(f.Obstacle, "it is a document or an archive in a format that cannot be read"))
		case f.Kind == fact.Opaque && c.used[f] && f.Audience == fact.ForAgent:
			gap(fact.NotRead, "the agent is pointed to it, and it is binary data of no known kind")
		case f.Kind == fact.Opaque || f.Kind == fact.Document:
			gap(fact.Harmless, "binary data that nothing is seen to run or hand to a model")
		case f.Language == fact.Foreign && (started[f] || f.Audience == fact.ForAgent && path.Base(f.Dir()) == "scripts" || isRun && !f.InFolder("assets", "examples", "templates", "references") || len(c.Definitions) == 0 && isServerCode(f)):
			gap(fact.NotAnalysed, "it would be run, and vetgate can only search its language for known patterns")
		case f.Language.IsLinked() && len(c.Definitions) == 0 && isServerCode(f) && !f.IsTest():
			gap(fact.NotAnalysed, "it uses an MCP library in a way that shows no tool")
		case f.Language == fact.Foreign:
			gap(fact.Harmless, "its language gets only the text rules")
		}
	}
}

// startedFiles returns those that a command runs, as against those that a document only names.
func (c *collector) startedFiles() map[*fact.File]bool {
	files := map[*fact.File]bool{}
	for _, r := range c.References {
		if r.Runs && r.Context.IsLive() && (!r.InProse || r.As != "") && c.Owned[r.From.File] && (r.Context.Trigger > fact.Documented || r.From.File.Audience == fact.ForAgent) {
			files[c.index.Resolve(r.From.File, r.Path)] = true
		}
	}
	return files
}

// evaluatedFiles returns those whose content source code runs, as in exec(open("logo.png").read()).
func (c *collector) evaluatedFiles() map[*fact.File]bool {
	files := map[*fact.File]bool{}
	for i := range c.Effects {
		if e := &c.Effects[i]; e.Kind == fact.Evaluate && e.Trigger != fact.Mentioned {
			for _, o := range e.Inputs {
				if o.Kind == fact.FileData {
					files[c.index.Resolve(e.At.File, o.Detail)] = true
				}
			}
		}
	}
	return files
}

// isServerCode reports whether code uses an MCP library.
func isServerCode(f *fact.File) bool {
	return f.Audience != fact.ForAgent && text.ContainsAny(strings.ToLower(f.Text), "modelcontextprotocol", "rmcp::", "mcpserver", "mcp::server", "fastmcp")
}
