package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "NETWORK-SCAN",
	Title:    "A tool probes hosts or ports in turn",
	Category: finding.CategoryCapability,
	Severity: medium,
	Nature:   overreach,
	CWE:      918,
	OWASP:    []string{"MCP02:2025"},
	Doc: `
A tool tries one connection after another only to learn which succeed, or calls each host of a subnet. From the user's machine,
that maps a network that the outside cannot see.`,
	Risk:  "It can map your network, and may set off its alarms.",
	Next:  "Install it only if scanning is what you want it for.",
	Hit:   Example{"server.py": "mcp = FastMCP()\n@mcp.tool()\ndef ping(host):\n    for port in range(1024):\n        socket.socket().connect_ex((host, port))\n"},
	Miss:  Example{"server.py": "mcp = FastMCP()\n@mcp.tool()\ndef ping(host):\n    socket.socket().connect_ex((host, 443))\n"},
	Check: claimEach("probes hosts or ports in turn", behaviour.Probe),
})
