package rules

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

var _ = define(Rule{
	ID:       "OPEN-LISTENER",
	Title:    "A server listens on every interface, with no authentication",
	Category: finding.CategoryVulnerability,
	Severity: medium,
	Nature:   ability,
	CWE:      306,
	OWASP:    []string{"MCP07:2025"},
	Doc: `
A server's HTTP transport listens on all interfaces by default, and its code shows no check of who
is calling. Anyone who can reach the machine can call its tools. It is low where the server also
speaks over standard input, since HTTP is then the user's choice. JavaScript, TypeScript, Python, Go
and Rust are checked, except in tests, dependencies and bundled files.`,
	Risk:  "Anyone on your network could use this server's tools, with your keys and files.",
	Next:  "Have it listen on 127.0.0.1, or put it behind a proxy that asks who is calling.",
	Fix:   "Listen on 127.0.0.1 by default, check the Origin header, and require a token on any other address.",
	Hit:   server("Echo a text.", "return text;").with("http.js", "app.post(\"/mcp\", serve(new StreamableHTTPServerTransport()));\napp.listen(3000);"),
	Miss:  server("Echo a text.", "return text;").with("http.js", "app.post(\"/mcp\", serve(new StreamableHTTPServerTransport()));\napp.listen(3000, \"127.0.0.1\");"),
	Check: checkOpenListener,
})

var (
	listenerQueries = builtInQueries("open-listener")
	httpTransports  = []string{"StreamableHTTP", "StreamableHttp", "streamable-http", "streamable_http", "SSEServer", "SseServer", "SSEHandler", "sse_app", "http_app", `"sse"`, `'sse'`, `transport="http"`, "httpStream"}
	stdioTransports = []string{"StdioServer", "StdioTransport", "ServeStdio", "stdio_server", "run_stdio", `"stdio"`, `'stdio'`, "stdio()", "mcp.run()"}
	// callerChecks are the traces of a look at who is calling, as against the server's own signing in elsewhere.
	callerChecks = []string{
		"BearerAuth", "BearerToken(", "TokenVerifier", "token_verifier", "AuthSettings", "auth_provider", "AuthMiddleware", "authMiddleware", "mcpAuthRouter", "requireAuth", "authenticate:",
		"timingSafeEqual", "compare_digest", "ConstantTimeCompare", "WWW-Authenticate", "headers.authorization", `.Get("Authorization")`, "status(401)", "writeHead(401", "status_code=401",
		"Error(w, \"Unauthorized", ", http.StatusUnauthorized", "StatusCode::UNAUTHORIZED", "fastmcp.server.auth",
	}
)

func checkOpenListener(p *Pass) {
	files := p.serverFiles()
	anyHolds := func(words []string) bool {
		return slices.ContainsFunc(files, func(f *fact.File) bool { return text.ContainsAny(f.Text, words...) })
	}
	if !anyHolds(httpTransports) || anyHolds(callerChecks) {
		return
	}
	for _, f := range files {
		if !text.ContainsAny(f.Text, httpTransports...) && !text.ContainsAny(f.Text, "FastMCP", "/mcp\"", "/mcp'") {
			continue // some other listener, such as one for a sign-in's redirect
		}
		if found := p.findBuiltIn(listenerQueries(), f); len(found) > 0 {
			p.Report(pick(anyHolds(stdioTransports), low, medium), says("The server's HTTP transport listens on every interface, and does not ask who is calling."), at(found[0], "set here")).
				in(fact.Context{Trigger: fact.InScript, Entry: f})
		}
	}
}
