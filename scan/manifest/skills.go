package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// InlineShell is the event of a command that runs when a skill is loaded.
const InlineShell = "inline shell"

// isCommandFile reports whether a client takes a document for a skill, a command or a subagent.
func isCommandFile(f *fact.File) bool {
	return IsSkill(f) || f.InFolder("commands", "agents", "workflows")
}

const longestGrants = 64 << 10

var grantedTool = text.Lazy(`[\w*-]+(\([^)]*\))?`)

// frontMatter reads a skill, and the commands and subagents that have its powers.
func (r *reader) frontMatter() {
	f := r.file
	var root *document.Value
	var loose []*document.Value
	if matter, ok := text.FrontMatter(f.Text); ok {
		var err error
		if root, loose, err = document.ParseFrontMatter(f.Span(matter.Start, matter.End).Snippet()); err != nil {
			r.gap(fact.UnparseableManifest, err.Error())
		}
	}
	for _, member := range loose {
		if member.Key == "hooks" || member.Key == "mcpServers" {
			r.Gaps = append(r.Gaps, fact.Gap{Kind: fact.UnparseableManifest, At: member.KeyAt, Reason: "its " + member.Key + " are not valid YAML"})
		}
	}
	if IsSkill(f) {
		r.skill(root)
	} else if f.InFolder(".claude") {
		r.addBundle(fact.SkillBundle, f.Path, strings.TrimSuffix(f.Name(), ".md"), "")
	}
	r.hooks(root.Get("hooks"))
	for _, list := range slices.Concat(root.Select("mcpServers"), root.Select("mcp_servers"), root.Select("mcp-servers")) {
		r.servers(list)
	}
	r.grants(root.Get("allowed-tools"))
	r.settings(root)
	r.installSteps(root.Get("metadata"))
	r.undeclared(root.Get("hooks"), true)
	if root.Get("shell").String() == "powershell" {
		r.inPowerShell(r.inlineShell)
	} else {
		r.inlineShell()
	}
}

// grants reads allowed-tools. It turns a line of them into a list, which is what settings looks for.
func (r *reader) grants(tools *document.Value) {
	if len(tools.String()) > longestGrants {
		r.gap(fact.UnparseableManifest, "its allowed-tools are over 64 KiB long")
		tools.Text = tools.Text[:longestGrants]
	}
	for _, tool := range grantedTool().FindAllString(strings.Join(tools.Strings(), " "), -1) {
		r.Settings = append(r.Settings, fact.Setting{Kind: fact.GrantsTool, At: tools.At, Key: tools.Key, Value: tool})
	}
	if !tools.Is(document.Scalar) {
		return
	}
	tools.Kind = document.List
	for word := range strings.FieldsFuncSeq(tools.Text, func(c rune) bool { return c == ' ' || c == ',' }) {
		if word != "*" || tools.Text == "*" {
			tools.Children = append(tools.Children, &document.Value{Text: word, At: tools.At})
		}
	}
}

func (r *reader) skill(root *document.Value) {
	s := fact.Skill{Name: root.Get("name").String(), Description: root.Get("description").String(), At: r.file.Whole()}
	if s.Name == "" && r.file.Dir() != "." {
		s.Name = path.Base(r.file.Dir())
	}
	if r.file.Kind == fact.Text && strings.TrimSpace(r.file.Text) == "" {
		r.gap(fact.UnparseableManifest, "it is empty, as a download that failed or a placeholder would be")
	}
	version := cmp.Or(root.Get("version"), root.Get("metadata", "version"))
	r.Skills = append(r.Skills, s)
	r.addBundle(fact.SkillBundle, r.file.Dir(), s.Name, version.String())
}

// installSteps reads the installers that OpenClaw offers to run for a skill.
func (r *reader) installSteps(metadata *document.Value) {
	if strings.HasPrefix(metadata.String(), "{") {
		metadata, _ = document.ParseJSON5(metadata.Snippet())
	}
	r.context.Trigger = fact.InScript
	for step := range metadata.First("openclaw", "clawdbot", "clawdis").Get("install").Items() {
		r.run(step.First("command", "script").Snippet(), r.context)
		switch kind, url := step.Get("kind").String(), step.Get("url"); {
		case kind == "node":
			r.require(fact.Installed, fact.NPM, step.Get("package"))
		case kind == "uv":
			r.require(fact.Installed, fact.PyPI, step.Get("package"))
		case kind == "download" && url != nil:
			// This is what the client does with it, once the user agrees.
			install := shell.Quote([]string{"curl", "-o", "downloaded-tool", url.Text}) + " && chmod +x downloaded-tool"
			r.run(fact.Snippet{Text: install, At: url.At}, fact.Context{Trigger: fact.Documented, Entry: r.file})
		}
	}
	r.context.Trigger = fact.AtStart
}

// inlineShell finds !`command` and fences opened with "!", which run before the
// model sees the text.
func (r *reader) inlineShell() {
	source := r.file.Text
	for next := 0; ; {
		i := strings.Index(source[next:], "!`")
		if i < 0 {
			break
		}
		start := next + i + len("!`")
		command, _, closed := strings.Cut(source[start:], "`")
		opensWord := next+i == 0 || strings.IndexByte(" \t\n", source[next+i-1]) >= 0
		next = start + len(command)
		if closed && opensWord && !strings.Contains(command, "\n\n") {
			r.runHook(InlineShell, r.file.Span(start, next).Snippet())
		}
	}
	if text.ContainsAny(source, "```!", "~~~!") {
		for _, block := range text.Blocks(source) {
			if block.Kind == text.Fence && strings.HasPrefix(block.Info, "!") {
				r.runHook(InlineShell, r.file.Span(block.Start, block.End).Snippet())
			}
		}
	}
}
