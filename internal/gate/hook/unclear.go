package hook

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// judgeUnclear asks about a change whose result is not known. A server that
// its words spell out still goes to the gate, which may have grounds to block.
func (r *review) judgeUnclear(f file, before string, c change) {
	if c.isEdit && (f.isOneOf("editor") || f.isOneOf("manifests")) && !text.ContainsAny(strings.ToLower(before+c.words), "mcp", "context_servers", "hook") {
		return
	}
	r.object("changes %s in a way that vetgate cannot work out, so it may add a server or remove a hook", f.path)
	switch {
	case !f.listsServers():
	case len(manifest.Read(f.with(c.words)).Servers) > 0:
		r.gate(r.reader.Config(f.name, before, c.words))
	default:
		if added := serversIn(c.words, before); len(added) > 0 {
			config, _ := json.Marshal(map[string]map[string]json.RawMessage{"mcpServers": added})
			r.gate(r.reader.Config(".mcp.json", "", string(config)))
		}
	}
}

// serversIn finds, in any text, the JSON objects that read as a server's entry, and that before lacks.
func serversIn(words, before string) map[string]json.RawMessage {
	const mostTries, longestEntry = 200, 16 << 10
	squeezed := func(s string) string { return strings.Join(strings.Fields(s), "") }
	before = squeezed(before)
	servers := map[string]json.RawMessage{}
	for range mostTries {
		start := strings.IndexByte(words, '{')
		if start < 0 {
			break
		}
		words = words[start:]
		var raw json.RawMessage
		var entry rawjson.Object
		_ = json.NewDecoder(strings.NewReader(words[:min(len(words), longestEntry)])).Decode(&raw)
		if json.Unmarshal(raw, &entry) == nil && entry.Has("args", "url", "httpUrl", "serverUrl") && entry.Text("type") != "command" && !strings.Contains(before, squeezed(string(raw))) {
			servers["entry-"+strconv.Itoa(len(servers)+1)] = raw
		}
		words = words[1:]
	}
	return servers
}
