// Package hooksettings puts the hook into a client's settings, finds it there, and takes it out again.
package hooksettings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Client is a coding agent that runs hooks.
type Client struct {
	Name, Title string
	aliases     []string
	// The user's settings are in folder, under the home folder. homeVariable
	// replaces the home folder, and folderVariable the whole of it.
	folder, homeVariable, folderVariable string
	// file is in that folder, and in projectFolder or a folder of the same name.
	file, projectFolder string
	// ownsFile is set where the file is vetgate's alone.
	ownsFile bool
	// flat is set where a handler holds its matcher, and the file a version.
	flat   bool
	events []event
	// timeoutKey holds the client's time-out, counted in timeoutUnit.
	timeoutKey  string
	timeoutUnit time.Duration
	failsClosed bool
	// keyedByShell is set where a handler has one command for bash and one for PowerShell.
	keyedByShell bool
	// alwaysPOSIX is set where hooks go to a POSIX shell even on Windows.
	alwaysPOSIX bool
	// NextStep is what the user must do before the hook runs.
	NextStep string
}

type event struct{ name, matcher string }

// Clients are those that the hook can be installed in.
var Clients = []Client{
	{
		Name: "claude", Title: "Claude Code", aliases: []string{"claude-code", "claudecode"},
		folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR", file: "settings.json",
		events:     []event{{"PreToolUse", "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit"}},
		timeoutKey: "timeout", timeoutUnit: time.Second, alwaysPOSIX: true,
		NextStep: "Start a new session, and see that /hooks lists it.",
	},
	{
		Name: "cursor", Title: "Cursor", aliases: []string{"cursor-agent", "cursor-cli"},
		folder: ".cursor", file: "hooks.json", flat: true,
		// Only the first of these can ask, so commands are left to it.
		events:     []event{{"beforeShellExecution", ""}, {"preToolUse", "Write|Delete"}},
		timeoutKey: "timeout", timeoutUnit: time.Second, failsClosed: true,
		NextStep: "Restart Cursor. It runs a project's hooks only in a trusted workspace.",
	},
	{
		Name: "codex", Title: "Codex", aliases: []string{"codex-cli"},
		folder: ".codex", folderVariable: "CODEX_HOME", file: "hooks.json",
		events:     []event{{"PreToolUse", "Bash|apply_patch|Edit|Write"}},
		timeoutKey: "timeout", timeoutUnit: time.Second,
		NextStep: "Codex skips the hook until you approve it: start Codex, run /hooks, and trust it.",
	},
	{
		Name: "gemini", Title: "Gemini CLI", aliases: []string{"gemini-cli"},
		folder: ".gemini", homeVariable: "GEMINI_CLI_HOME", file: "settings.json",
		events:     []event{{"BeforeTool", "run_shell_command|write_file|replace"}},
		timeoutKey: "timeout", timeoutUnit: time.Millisecond,
		NextStep: "Start a new session. Gemini CLI warns when a project's hook has changed.",
	},
	{
		Name: "copilot", Title: "Copilot", aliases: []string{"copilot-cli", "github-copilot", "vscode"},
		folder: ".copilot", folderVariable: "COPILOT_HOME", projectFolder: ".github", file: "hooks/vetgate.json", ownsFile: true, flat: true,
		events:     []event{{"preToolUse", "bash|powershell|create|edit|apply_patch|str_replace_editor"}},
		timeoutKey: "timeoutSec", timeoutUnit: time.Second, keyedByShell: true,
		NextStep: "Start a new session. VS Code's own agent reads the same file.",
	},
}

// Find returns the client that goes by a name.
func Find(name string) (*Client, error) {
	var names []string
	for i, c := range Clients {
		if name := strings.ToLower(name); name == c.Name || slices.Contains(c.aliases, name) {
			return &Clients[i], nil
		}
		names = append(names, c.Name)
	}
	return nil, fmt.Errorf("%q is not a client with hooks; name one of: %s", name, strings.Join(names, ", "))
}

// Home returns the user's home folder, or "" if it is not set.
func Home(getenv func(string) string) string {
	if runtime.GOOS == "windows" {
		return cmp.Or(getenv("USERPROFILE"), getenv("HOME"))
	}
	return getenv("HOME")
}

// UserFolder returns the folder of the user's own settings.
func (c *Client) UserFolder(getenv func(string) string) (string, error) {
	folder := cmp.Or(getenv(c.folderVariable), filepath.Join(cmp.Or(getenv(c.homeVariable), Home(getenv)), c.folder))
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		folder = filepath.Join(Home(getenv), rest)
	}
	if !filepath.IsAbs(folder) {
		return "", errors.New("the folder of " + c.Title + "'s settings is not known; set HOME to an absolute path, or pass --project")
	}
	return folder, nil
}

// UsualFolder is what the user's folder is called when no variable moves it.
func (c *Client) UsualFolder() string { return c.folder }

// File returns the file that holds the hook, for the user or for the project in the working folder.
func (c *Client) File(getenv func(string) string, project bool) (string, error) {
	if project {
		return filepath.Abs(filepath.Join(cmp.Or(c.projectFolder, c.folder), c.file))
	}
	folder, err := c.UserFolder(getenv)
	return filepath.Join(folder, c.file), err
}
