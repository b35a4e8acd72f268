package live

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

const sessionHeader, versionHeader = "Mcp-Session-Id", "Mcp-Protocol-Version"

// A headerState learns from a conversation which headers its messages need.
type headerState struct {
	mu                sync.Mutex
	session, revision string
	// schemas holds the input of each listed tool that asks for arguments to be copied into headers.
	schemas map[string]jsonrpc.Value
}

// revisionOf is empty for a message of the legacy era.
func revisionOf(m jsonrpc.Message) string {
	return m.Params.Get("_meta").Get("io.modelcontextprotocol/protocolVersion").Text()
}

// of returns the headers for a message. The zero Message stands for a request with no body.
func (h *headerState) of(m jsonrpc.Message) http.Header {
	h.mu.Lock()
	defer h.mu.Unlock()
	header := http.Header{}
	set := func(name, value string) {
		if value != "" {
			header.Set(name, value)
		}
	}
	if m.Method == "initialize" {
		return header
	}
	revision := cmp.Or(revisionOf(m), h.revision)
	set(versionHeader, revision)
	if !IsModern(revision) {
		set(sessionHeader, h.session)
		return header
	}
	h.revision = revision
	set("Mcp-Method", m.Method)
	switch m.Method {
	case "tools/call":
		copyArguments(h.schemas[m.Params.Get("name").Text()], m.Params.Get("arguments"), header)
		fallthrough
	case "prompts/get":
		set("Mcp-Name", headerValue(m.Params.Get("name").Text()))
	case "resources/read":
		set("Mcp-Name", headerValue(m.Params.Get("uri").Text()))
	}
	return header
}

// learn takes note of the reply to a request.
func (h *headerState) learn(method string, header http.Header, result jsonrpc.Value) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case result == nil:
	case method == "initialize":
		h.session, h.revision = header.Get(sessionHeader), result.Get("protocolVersion").Text()
	case method == "tools/list" && IsModern(h.revision):
		for tool := range result.Get("tools").Items() {
			name, input := tool.Get("name").Text(), tool.Get("inputSchema")
			delete(h.schemas, name)
			if bytes.Contains(input, []byte("x-mcp-header")) && len(h.schemas) < mostEntries {
				h.schemas[name] = bytes.Clone(input)
			}
		}
	}
}

func copyArguments(schema, value jsonrpc.Value, header http.Header) {
	if schema == nil || !value.IsGiven() {
		return
	}
	if name := schema.Get("x-mcp-header").Text(); !value.IsObject() && httpguts.ValidHeaderFieldName(name) {
		header.Set("Mcp-Param-"+name, headerValue(value.Plain()))
	}
	arguments := maps.Collect(value.Members())
	for name, property := range schema.Get("properties").Members() {
		copyArguments(property, arguments[name], header)
	}
}

// headerValue wraps what a header could not carry unchanged.
func headerValue(s string) string {
	const before, after = "=?base64?", "?="
	if strings.TrimSpace(s) != s || strings.HasPrefix(s, before) || strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return before + base64.StdEncoding.EncodeToString([]byte(s)) + after
	}
	return s
}
