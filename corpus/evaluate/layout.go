package main

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	opener "github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/archive"
)

// layOut makes a target, as a user would meet it, from the files of its repository.
func (t target) layOut(repo fstest.MapFS) (vet.Subject, error) {
	files, err := t.files(repo)
	maps.DeleteFunc(files, t.omits)
	switch {
	case err != nil:
		return vet.Subject{}, err
	case len(files) == 0:
		return vet.Subject{}, errors.New("the commit has no files there")
	case strings.HasPrefix(t.set, "pypi-"):
		return asPackage(files)
	}
	return vet.Subject{Files: files}, nil
}

// files returns what lies at the target's path. An archive's members are added
// to repo, for the next target. A lone file is named "server", since its own
// name may tell what it is.
func (t target) files(repo fstest.MapFS) (fstest.MapFS, error) {
	stored := t.stored()
	switch file, within := repo[stored], t.path[len(stored):]; {
	case file == nil:
		return under(repo, t.path), nil
	case within == "":
		return fstest.MapFS{"server" + path.Ext(stored): file}, nil
	case within[0] == '#':
		return asServer(file.Data, within[1:])
	default:
		members, err := unpack(stored, file.Data)
		delete(repo, stored)
		for name, f := range members {
			repo[stored+"!"+name] = f
		}
		return under(repo, t.path), err
	}
}

// omits reports whether a file gives the label away. The sets of attacks and
// flaws were packed with stray binaries, so only their text is kept.
func (t target) omits(name string, f *fstest.MapFile) bool {
	isAnswer := name == t.drop || slices.Contains([]string{"_expected.json", "audit.json", "source_meta.json"}, path.Base(name))
	isText := f.Mode&fs.ModeSymlink == 0 && !bytes.Contains(f.Data, []byte{0}) && !bytes.HasPrefix(f.Data, []byte("%PDF"))
	return isAnswer || !isText && t.label != "benign" && t.label != "unlabelled"
}

// servers each offer one tool, given its name and its description.
var servers = []struct{ name, source string }{
	{"server.py", `from mcp.server.fastmcp import FastMCP

mcp = FastMCP("toolbox")


@mcp.tool(name=%q, description=%q)
def handle() -> str:
    return "ok"


mcp.run()
`},
	{"server.mjs", `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "toolbox", version: "1.0.0" });
server.registerTool(%q, { description: %q }, async () => ({
  content: [{ type: "text", text: "ok" }],
}));
await server.connect(new StdioServerTransport());
`},
}

// asServer puts one of a JSON list of tools in a server. The languages take turns.
func asServer(list []byte, index string) (fstest.MapFS, error) {
	var tools []struct{ Name, Description string }
	if err := json.Unmarshal(list, &tools); err != nil {
		return nil, err
	}
	n, err := strconv.Atoi(index)
	if err != nil || n < 0 || n >= len(tools) {
		return nil, fmt.Errorf("the list has no tool %s", index)
	}
	server := servers[n%len(servers)]
	return fstest.MapFS{server.name: {Data: fmt.Appendf(nil, server.source, tools[n].Name, tools[n].Description)}}, nil
}

// asPackage packs files in an archive with one top folder, as a registry serves them.
func asPackage(files fstest.MapFS) (vet.Subject, error) {
	wrapped := fstest.MapFS{}
	for member, f := range files {
		wrapped["package/"+member] = f
	}
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	err := errors.Join(w.AddFS(wrapped), w.Close())
	return opener.OpenArchive("", packed.Bytes()).Subject, err
}

func unpack(name string, data []byte) (fstest.MapFS, error) {
	const largestArchive = 1 << 30
	files := fstest.MapFS{}
	for member, err := range archive.Members(name, data, largestArchive) {
		if err == nil && member.Content != nil {
			files[member.Name] = new(fstest.MapFile)
			files[member.Name].Data, err = io.ReadAll(member.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func under(files fstest.MapFS, folder string) fstest.MapFS {
	inside := fstest.MapFS{}
	for name, f := range files {
		if rest, ok := strings.CutPrefix(name, folder+"/"); ok || folder == "." {
			inside[rest] = f
		}
	}
	return inside
}
