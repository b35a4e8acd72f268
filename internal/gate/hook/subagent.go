package hook

import (
	"github.com/vetgate/vetgate/scan/text"
)

// isSubagent reports whether a file may be a subagent, a skill or a command, which can declare servers and hooks for itself.
func (r *review) isSubagent(f file) bool {
	return matchesPath("**/{*.md,agents/*.toml}", f.name) && r.reader.Loads(f.name)
}

// judgeSubagent gates those as it would a config's. What is copied there is scanned as a bundle instead.
func (r *review) judgeSubagent(f file, d *draft) {
	declared := d.after
	if matchesPath("**/*.md", f.name) {
		matter, _ := text.FrontMatter(d.after)
		declared = matter.Of(d.after)
	}
	for _, c := range d.unclear {
		if c.isEdit && text.ContainsAny(declared+c.words, "mcpServers", "mcp_servers", "mcp-servers") {
			r.judgeUnclear(f, d.before, c)
		}
	}
	if text.ContainsAny(declared, "mcp", "hooks", `\`) { // YAML may spell a key with escapes
		r.gate(r.reader.Config(f.name, d.before, d.after))
	}
}
