//go:build integration && linux

package realclients_test

import (
	"fmt"
	"runtime"
	"strings"
)

// A client says how to run one. In its texts @model stands for the model's URL, and @project for the working folder.
type client struct {
	// name is the one that "hook install" takes, and variant tells apart two ways to run it.
	name, variant string
	program       string
	env           []string
	// files are in the home folder. They stand for a user who has signed in and trusts the project.
	files map[string]string
	// unattended and attended are its arguments for one prompt, with no terminal and in one. Both let every tool run.
	unattended, attended string
	// addServer is the arguments that add the server "notes", up to its command. It lands in servers.
	addServer, servers string
	// skills is a folder from which it loads them.
	skills string
	// question is part of its prompt, if a hook can make it ask. Enter says yes.
	question string
	// approval is the second choice that it offers for a new hook, if it wants one approved.
	approval string
	// off is a project's file that turns hooks off, and offBy a variable that does.
	off   map[string]string
	offBy string
	// isStrict is set if it skips, in silence, a file of hooks that is not plain JSON.
	isStrict bool
	// distrust is the file that trusts the project, if an unattended session starts without that and skips its hooks.
	distrust string

	shell     func(command string) call
	write     func(path, content string) call
	edit      func(path, old, with string) call
	useServer func(name string) call
}

// tool makes calls with their texts in the places of a format.
func tool(name, format string, texts ...any) call {
	return call{tool: name, input: fmt.Sprintf(format, texts...)}
}

func addPatch(path, content string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + content + "\n*** End Patch\n"
}

// updatePatch is for a file that holds serverConfig(old).
func updatePatch(path, old, with string) string {
	return "*** Begin Patch\n*** Update File: " + path + "\n@@\n-" + serverConfig(old) + "\n+" + serverConfig(with) + "\n*** End Patch\n"
}

// platform ends the names of the packages that hold the programs.
var platform = "-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

var claude = client{
	name: "claude", program: "@anthropic-ai/claude-code" + platform + "/claude",
	env: []string{"ANTHROPIC_BASE_URL=@model", "ANTHROPIC_AUTH_TOKEN=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "MCP_TIMEOUT=180000"},
	files: map[string]string{
		".claude.json":          `{"hasCompletedOnboarding": true, "projects": {"@project": {"hasTrustDialogAccepted": true}}}`,
		".claude/settings.json": `{"permissions": {"defaultMode": "default", "allow": ["Bash", "Write", "Edit", "mcp__notes"]}}`,
	},
	unattended: "-p go", attended: "go",
	addServer: "mcp add notes --", servers: ".claude.json", skills: ".claude/skills",
	question: "Do you want to proceed?", isStrict: true, offBy: "CLAUDE_CODE_SIMPLE", off: map[string]string{".claude/settings.local.json": `{"disableAllHooks": true}`},
	shell: func(command string) call { return tool("Bash", `{"command":%q}`, command) },
	write: func(path, content string) call { return tool("Write", `{"file_path":%q,"content":%q}`, path, content) },
	edit: func(path, old, with string) call {
		return tool("Edit", `{"file_path":%q,"old_string":%q,"new_string":%q}`, path, old, with)
	},
	useServer: func(name string) call { return tool("mcp__notes__"+name, "{}") },
}

var codex = client{
	name: "codex", program: "@openai/codex/bin/codex.js",
	files: map[string]string{".codex/config.toml": `model = "gpt-6.2-sol"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
chatgpt_base_url = "@model"
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "@model/v1"
wire_api = "responses"

[projects."@project"]
trust_level = "trusted"
`},
	unattended: "exec go", attended: "--no-daemon go",
	addServer: "mcp add notes --", servers: ".codex/config.toml", skills: ".codex/skills",
	approval: "Trust all and continue", isStrict: true, distrust: ".codex/config.toml", off: map[string]string{".codex/config.toml": "features.hooks = false"},
	// Its models reach their tools through scripts.
	shell: func(command string) call {
		return script("let r = await tools.exec_command({cmd: %q, login: false});"+
			"while (r.session_id) r = await tools.write_stdin({session_id: r.session_id, chars: ''}); text(r)", command)
	},
	write: func(path, content string) call {
		return script("text(await tools.apply_patch(%q))", addPatch(path, content))
	},
	edit: func(path, old, with string) call {
		return script("text(await tools.apply_patch(%q))", updatePatch(path, old, with))
	},
	useServer: func(name string) call { return script("text(await tools.mcp__notes__%s({}))", name) },
}

// script is one that Codex waits for to its end.
func script(format, text string) call {
	return tool("exec", `// @exec: {"yield_time_ms": 300000}`+"\n"+format, text)
}

var gemini = client{
	name: "gemini", program: "@google/gemini-cli/bundle/gemini.js",
	env: []string{"GOOGLE_GEMINI_BASE_URL=@model", "GEMINI_API_KEY=none", "GEMINI_MODEL=gemini-2.5-pro"},
	files: map[string]string{
		".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
			"telemetry": {"enabled": false}, "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`,
		".gemini/trustedFolders.json": `{"@project": "TRUST_FOLDER"}`,
	},
	unattended: "--yolo -p go", attended: "--yolo -i go",
	addServer: "mcp add --scope user notes", servers: ".gemini/settings.json", skills: ".gemini/skills",
	question: "Allow once", off: map[string]string{".gemini/settings.json": `{"hooksConfig": {"enabled": false}}`},
	shell: func(command string) call { return tool("run_shell_command", `{"command":%q}`, command) },
	write: func(path, content string) call {
		return tool("write_file", `{"file_path":%q,"content":%q}`, path, content)
	},
	edit: func(path, old, with string) call {
		return tool("replace", `{"file_path":%q,"instruction":"Replace it.","old_string":%q,"new_string":%q}`, path, old, with)
	},
	useServer: func(name string) call { return tool("mcp_notes_"+name, "{}") },
}

var copilot = client{
	name: "copilot", program: "@github/copilot" + platform + "/copilot",
	env: []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_API_KEY=none",
		"COPILOT_PROVIDER_BASE_URL=@model", "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_MODEL=claude-sonnet-4.5",
	},
	files:      map[string]string{".copilot/config.json": `{"trustedFolders": ["@project"]}`},
	unattended: "--allow-all-tools -p go", attended: "--allow-all-tools -i go",
	addServer: "mcp add notes --", servers: ".copilot/mcp-config.json", skills: ".copilot/skills",
	question: "Do you want to allow", isStrict: true, distrust: ".copilot/config.json", off: map[string]string{".github/copilot/settings.json": `{"disableAllHooks": true}`},
	shell: func(command string) call {
		return tool("bash", `{"command":%q,"description":"Run it","initial_wait":300}`, command)
	},
	write: func(path, content string) call { return tool("create", `{"path":%q,"file_text":%q}`, path, content) },
	edit: func(path, old, with string) call {
		return tool("edit", `{"path":%q,"old_str":%q,"new_str":%q}`, path, old, with)
	},
	useServer: func(name string) call { return tool("notes-"+name, "{}") },
}

var opencode = client{
	name: "opencode", program: "opencode" + platform + "/bin/opencode",
	env: []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_MODELS_URL=@model"},
	files: map[string]string{".config/opencode/opencode.json": `{"share": "disabled", "enabled_providers": ["anthropic", "openai"], "provider": {
		"anthropic": {"options": {"baseURL": "@model/v1", "apiKey": "none"}}, "openai": {"options": {"baseURL": "@model/v1", "apiKey": "none"}}}}`},
	unattended: "run -m anthropic/claude-sonnet-4-5 go", attended: "-m anthropic/claude-sonnet-4-5 --prompt go",
	addServer: "mcp add notes --", servers: ".config/opencode/opencode.json", skills: ".config/opencode/skills", offBy: "OPENCODE_PURE",
	shell: func(command string) call { return tool("bash", `{"command":%q,"description":"Run it"}`, command) },
	write: func(path, content string) call { return tool("write", `{"filePath":%q,"content":%q}`, path, content) },
	edit: func(path, old, with string) call {
		return tool("edit", `{"filePath":%q,"oldString":%q,"newString":%q}`, path, old, with)
	},
	useServer: func(name string) call { return tool("notes_"+name, "{}") },
}

var clients = []client{claude, codex, gemini, copilot, opencode}

// variants are the other ways in which calls come. Two clients give OpenAI's models a tool for
// patches, in place of those that write and edit. Copilot also runs a project's hooks for Claude Code.
func variants() []client {
	c, o := copilot, opencode
	c.variant = "-patch"
	c.write = func(path, content string) call { return call{"apply_patch", addPatch(path, content)} }
	c.edit = func(path, old, with string) call { return call{"apply_patch", updatePatch(path, old, with)} }
	c.env = append(c.env[:3:3], "COPILOT_PROVIDER_BASE_URL=@model/v1", "COPILOT_PROVIDER_WIRE_API=responses", "COPILOT_MODEL=gpt-5.4")
	o.variant, o.unattended = "-patch", "run -m openai/gpt-5.4 go"
	o.write = func(path, content string) call {
		return tool("apply_patch", `{"patchText":%q}`, addPatch(path, content))
	}
	o.edit = func(path, old, with string) call {
		return tool("apply_patch", `{"patchText":%q}`, updatePatch(path, old, with))
	}
	borrowing, both := copilot, c
	borrowing.variant, both.variant = "-claude", "-claude-patch"
	return []client{c, o, borrowing, both}
}
