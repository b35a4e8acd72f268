package mcpserver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/worker"
)

func (s Server) addTools(server *mcp.Server) {
	reads := func(isOnline bool) *mcp.ToolAnnotations {
		return &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: &isOnline}
	}
	add[pathArguments](s, server, &mcp.Tool{
		Name: "vet_path", Title: "Vet a local path", Annotations: reads(false),
		Description: "Vets an MCP server, skill, plugin or client config on this machine, without running it.",
	})
	add[packageArguments](s, server, &mcp.Tool{
		Name: "vet_package", Title: "Vet a package", Annotations: reads(true),
		Description: "Vets an npm or PyPI package by its registry's record, its advisories and its files, without installing it.",
	})
	add[installArguments](s, server, &mcp.Tool{
		Name: "check_install", Title: "Check an install command", Annotations: reads(true),
		Description: "Vets each package, server, model and image that a shell command would bring in, without running the command. It may suggest a safer one.",
	})
	if s.AllowProbe {
		add[probeArguments](s, server, &mcp.Tool{
			Name: "probe_server", Title: "Start and probe a server", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
			Description: "Starts an MCP server, or connects to one, and vets the definitions that it serves. This runs the server's code with the user's rights.",
		})
	}
}

type pathArguments struct {
	Path string `json:"path" jsonschema:"A folder, an archive, a SKILL.md or a client's config file. A relative path starts from the server's working folder."`
}

func (a pathArguments) job([]string) (worker.Job, error) {
	// A model writes ~ as it would for a shell, and none has expanded it.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(a.Path, "~/") {
		a.Path = filepath.Join(home, a.Path[1:])
	}
	if !target.IsLocal(a.Path) {
		return worker.Job{}, fmt.Errorf("%q is not a local path; use vet_package for a package or a repository", target.Shown(a.Path))
	}
	if _, err := os.Stat(a.Path); errors.Is(err, fs.ErrNotExist) {
		return worker.Job{}, fmt.Errorf("%q does not exist; give the absolute path of a folder, an archive or a client's config", a.Path)
	}
	return worker.Scan(a.Path, false), target.Check(a.Path)
}

type packageArguments struct {
	Package      string `json:"package" jsonschema:"npm:NAME, npm:NAME@VERSION, pypi:NAME, pypi:NAME==VERSION, the address of its npm or PyPI page, or that of a repository on a host that the user has allowed"`
	MetadataOnly bool   `json:"metadata_only,omitempty" jsonschema:"Judge by the registry's record alone, and download nothing. The verdict then does not cover the files."`
}

func (a packageArguments) job(gitHosts []string) (worker.Job, error) {
	name := target.FromPasted(strings.TrimSpace(a.Package))
	switch { // the way that a scope or a version is written can tell the registry
	case strings.Contains(name, ":"):
	case strings.Contains(name, "@"):
		name = "npm:" + name
	case strings.Contains(name, "=="):
		name = "pypi:" + name
	}
	source, err := target.Remote(name, gitHosts)
	if errors.Is(err, target.ErrNotRemote) {
		err = fmt.Errorf("%q does not name its registry; write npm:NAME or pypi:NAME, or use vet_path for a local path", target.Shown(name))
	}
	return worker.Scan(source, a.MetadataOnly).Within(gitHosts), err
}

type installArguments struct {
	Command string `json:"command" jsonschema:"The whole shell command, as it would be run."`
}

func (a installArguments) job([]string) (worker.Job, error) {
	if strings.TrimSpace(a.Command) == "" {
		return worker.Job{}, errors.New("the command is empty; give one such as: npm install left-pad")
	}
	return worker.Gate(a.Command), nil
}

// probeArguments have the shape of an entry in a client's config.
type probeArguments struct {
	Command string   `json:"command,omitempty" jsonschema:"The program that starts a stdio server. No shell reads it."`
	Args    []string `json:"args,omitempty" jsonschema:"The program's arguments."`
	URL     string   `json:"url,omitempty" jsonschema:"The address of a remote server, in place of a command."`
}

func (a probeArguments) job([]string) (worker.Job, error) {
	switch {
	case a.Command != "" && a.URL == "":
		return worker.Probe(append([]string{a.Command}, a.Args...)), nil
	case a.URL != "" && a.Command == "" && len(a.Args) == 0:
		address, err := live.ParseURL(a.URL)
		if err != nil {
			return worker.Job{}, err
		}
		return worker.ProbeURL(address), nil
	}
	return worker.Job{}, errors.New("give either a command with its args, or a url")
}
