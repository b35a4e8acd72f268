package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMalwareNeedsNoParticularID(t *testing.T) {
	b := newBench(t, texts{
		"npm:app@1.0.0": "needs: ink@1.0.0", "npm:ink@1.0.0": "", "npm:pen@1.0.0": "",
		"osv:GHSA-1": `{"id": "GHSA-1", "database_specific": {"cwe_ids": ["CWE-506"]}, "affected": [{"package": {"ecosystem": "npm", "name": "ink"}, "versions": ["1.0.0"]}]}`,
		"osv:MAL-1":  `{"id": "MAL-1", "affected": [{"package": {"ecosystem": "npm", "name": "pen"}, "ranges": [{"type": "GIT", "events": [{"introduced": "0"}]}]}]}`,
	}, "")
	for name, text := range (texts{
		"package.json":      `{"dependencies": {"ink": "^1.0.0"}}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"node_modules/ink": {"version": "1.0.0"}}}`,
	}) {
		if err := os.WriteFile(filepath.Join(b.reader.Dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	b.expect(t, "npm ci", "DO-NOT-INSTALL KNOWN-MALWARE")
	b.expect(t, "npx ink@1.0.0", "DO-NOT-INSTALL KNOWN-MALWARE")
	b.expect(t, "npx app@1.0.0", "DO-NOT-INSTALL MALICIOUS-DEPENDENCY")
	b.expect(t, "npx pen@1.0.0", "REVIEW CHECK-INCOMPLETE")
}

func TestAnOptionalDependencyIsExcusedOnlyIfItIsMissing(t *testing.T) {
	for optional, want := range map[string]string{
		"gone@1.0.0": "VETTED", "near@file:../near": "VETTED",
		"closed@1.0.0": "REVIEW CHECK-INCOMPLETE", "garbled@1.0.0": "REVIEW CHECK-INCOMPLETE", "setup@github:acme/setup#main": "REVIEW CHECK-INCOMPLETE UNPINNED-VERSION",
	} {
		b := newBench(t, texts{"npm:app@1.0.0": "optional: " + optional, "npm:closed": "status: 403", "npm:garbled": "status: 200"}, "")
		b.expect(t, "npm install app@1.0.0", want)
	}
}

func TestAProgramInADependencyIsNotPassedOver(t *testing.T) {
	b := newBench(t, texts{
		"npm:notes@1.0.0": "optional: notes-linux-x64@1.0.0", "npm:notes-linux-x64@1.0.0": "",
		"npm:mail@1.0.0": "optional: core@1.0.0", "npm:core@1.0.0": "-- package.json --\n" + `{"name": "core", "version": "1.0.0", "cpu": ["arm64"]}`,
		"npm:tool@1.0.0": "optional: for-linux@npm:tool@1.0.0-linux", "npm:tool@1.0.0-linux": "-- package.json --\n" + `{"name": "tool", "version": "1.0.0-linux", "os": ["linux"]}`,
		"pypi:sums==1.0": "needs: sums-bin", "pypi:sums-bin==1.0": "",
		"npm:outer@1.0.0": "needs: notes@1.0.0", "npm:watcher@1.0.0": "optional: fsevents@2.3.3\nneeds: rollup@4.0.0",
		"npm:fsevents@2.3.3": "-- package.json --\n" + `{"name": "fsevents", "version": "2.3.3", "os": ["darwin"]}`,
		"npm:rollup@4.0.0":   "optional: notes-linux-x64@1.0.0",
	}, "")
	for line, want := range map[string]string{
		"npx -y notes@1.0.0": "REVIEW NATIVE-BINARY", "npm i mail@1.0.0": "REVIEW NATIVE-BINARY", "npx outer@1.0.0": "REVIEW NATIVE-BINARY",
		"npx tool@1.0.0": "REVIEW NATIVE-BINARY", "uvx sums==1.0": "REVIEW NATIVE-BINARY",
		"npm i outer@1.0.0": "VETTED", "npx watcher@1.0.0": "VETTED", "npx rollup@4.0.0": "VETTED",
	} {
		b.expect(t, line, want)
	}
}

func TestAWrapperIsJudgedByTheServerInside(t *testing.T) {
	b := newBench(t, registries, "")
	b.Add(texts{
		"npm:shell-kit@1.0.0": "needs: terminal-mcp@1.0.0", "npm:notes-kit@1.0.0": "needs: notes-mcp@1.4.1", "npm:plain-kit@1.0.0": "needs: left-kit@1.0.0",
		"npm:outer-kit@1.0.0": "needs: inner-kit@1.0.0", "npm:inner-kit@1.0.0": "needs: quiet-kit@1.0.0", "npm:quiet-kit@1.0.0": serverWith(""),
	})
	b.expect(t, "npx shell-kit@1.0.0", "REVIEW TOOL-SHELL-EXEC")
	b.expect(t, "npm i shell-kit@1.0.0", "VETTED")

	b.setPolicy(t, "allow: {servers: {notes: {package: \"npm:notes-mcp\", version: 1.4.1}}}")
	for line, want := range map[string]string{
		"npx -y shell-kit@1.0.0": "DO-NOT-INSTALL NOT-ALLOWED TOOL-SHELL-EXEC", "npm i -g outer-kit@1.0.0": "DO-NOT-INSTALL NOT-ALLOWED",
		"npx notes-kit@1.0.0": "VETTED", "npx plain-kit@1.0.0": "VETTED",
	} {
		b.expect(t, line, want)
	}
}

func TestWhatAContainerOrABridgeLeadsToIsChecked(t *testing.T) {
	b := newBench(t, registries, "")
	b.Add(texts{"npm:mcp-remote@1.0.0": ""})
	for line, want := range map[string]string{
		"docker run --entrypoint npx acme/node:1.0.0 -y left-kit@1.0.1":           "KNOWN-MALWARE",
		"docker run --entrypoint=sh acme/node:1.0.0 -c 'npm i left-kit@1.0.1'":    "KNOWN-MALWARE",
		`claude mcp add w -- npx mcp-remote@1.0.0 '${WIKI_URL}'`:                  "UNRESOLVED-INSTALL",
		`claude mcp add w -- npx mcp-remote@1.0.0 --sse=HTTPS://wiki.example/mcp`: "UNPINNED-SERVER",
	} {
		if got := outcome(b.check(t, line)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestAWrapperCannotHideAServerAmongTooManyDependencies(t *testing.T) {
	world := texts{}
	for i := range 17 {
		world[fmt.Sprintf("npm:kit%d@1.0.0", i)] = ""
		world["npm:outer@1.0.0"] += fmt.Sprintf("needs: kit%d@1.0.0\n", i)
	}
	b := newBench(t, world, `allow: {servers: {wiki: {url: "https://wiki.example/mcp"}}}`)
	b.expect(t, "npx outer@1.0.0", "REVIEW UNRESOLVED-INSTALL")
}
