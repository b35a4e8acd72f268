package fingerprints

import (
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/table"
)

func TestImitates(t *testing.T) {
	for _, c := range []struct {
		ecosystem      fact.Ecosystem
		name, original string
	}{
		{fact.NPM, "exprress", "express"},
		{fact.NPM, "lodahs", "lodash"},
		{fact.NPM, "axois", "axios"},
		{fact.NPM, "cha1k", "chalk"},
		{fact.NPM, "reactdom", "react-dom"},
		{fact.NPM, "typescr\u0456pt", "typescript"},
		{fact.NPM, "playwright-mcp-server-notes", ""},
		{fact.NPM, "@model-context-protocol/sdk", "@modelcontextprotocol/sdk"},
		{fact.NPM, "@modelcontextprotocol-official/sdk", "@modelcontextprotocol/sdk"},
		{fact.NPM, "@modelcontextprotocoll/notes", "@modelcontextprotocol"},
		{fact.NPM, "@modelcontextprotocol/notes", ""},
		{fact.NPM, "@modelcontextprotocol/server-filesytem", "@modelcontextprotocol/server-filesystem"},
		{fact.NPM, "@modelcontextprotocol/sever-memory", "@modelcontextprotocol/server-memory"},
		{fact.NPM, "@playwright/mpc", "@playwright/mcp"},
		{fact.NPM, "@aws-sdk/client-sms", ""},
		{fact.NPM, "@someone/server-filesystem", ""},
		{fact.NPM, "express", ""},
		{fact.PyPI, "reqeusts", "requests"},
		{fact.PyPI, "nunpy", ""}, // among short names, only a slip of the fingers counts
		{fact.PyPI, "numpyy", "numpy"},
		{fact.PyPI, "mcp-server-fetchh", "mcp-server-fetch"},
		{fact.PyPI, "mcp-sever-git", "mcp-server-git"},
		{fact.PyPI, "mcp-server-gif", ""},
		{fact.PyPI, "Typing_Extensions", ""},
		{fact.Image, "exprress", ""},
	} {
		if got, _ := Imitates(c.ecosystem, c.name); got != c.original {
			t.Errorf("%s %q imitates %q, want %q", c.ecosystem, c.name, got, c.original)
		}
	}
}

func TestResembles(t *testing.T) {
	for name, original := range map[string]string{
		"nunpy": "numpy", "urllib4": "urllib3", "beautifulsoup44": "beautifulsoup4", "tdqm": "tqdm", "pytzz": "pytz",
		"tqdx": "", "nvidia-cublas-cu19": "", "numpy": "",
	} {
		if got, _ := Resembles(fact.PyPI, name); got != original {
			t.Errorf("%q resembles %q, want %q", name, got, original)
		}
	}
}

// Names that are real, but that the lists leave out, stand for the honest packages of the world.
func TestHonestNamesAreRarelyFlagged(t *testing.T) {
	const heldOut, mostFlagged, mostIfNew = 1000, 12, 30
	for ecosystem, list := range map[fact.Ecosystem]string{fact.NPM: npmText, fact.PyPI: pypiText} {
		names := table.Parse(list).Lines("")
		r := newRegistry(serversOf(ecosystem), names[:len(names)-heldOut])
		var flagged, ifNew []string
		for _, name := range names[len(names)-heldOut:] {
			if _, ok := r.resembledBy(name); ok {
				ifNew = append(ifNew, name)
			}
			if original, ok := r.imitatedBy(name); ok {
				flagged = append(flagged, name+" for "+original)
			}
		}
		if t.Logf("%s: %d of %d, and %d if all were new: %q", ecosystem, len(flagged), heldOut, len(ifNew), flagged); len(flagged) > mostFlagged || len(ifNew) > mostIfNew {
			t.Errorf("%s: too many honest names are flagged", ecosystem)
		}
	}
}

func TestHonestServersAreRarelyFlagged(t *testing.T) {
	const mostFlagged = 4
	for ecosystem, list := range map[fact.Ecosystem]string{fact.NPM: npmText, fact.PyPI: pypiText} {
		servers := serversOf(ecosystem)
		half := len(servers) / 2
		r := newRegistry(servers[:half], table.Parse(list).Lines(""))
		var flagged []string
		for _, name := range servers[half:] {
			if original, ok := r.imitatedBy(name); ok {
				flagged = append(flagged, name+" for "+original)
			}
		}
		if t.Logf("%s: %d of %d: %q", ecosystem, len(flagged), len(servers)-half, flagged); len(flagged) > mostFlagged {
			t.Errorf("%s: too many honest servers are flagged", ecosystem)
		}
	}
}
