package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "DESTRUCTIVE-ACTION",
	Title:    "Data is destroyed wholesale",
	Category: finding.CategoryCode,
	Severity: critical,
	CWE:      506,
	OWASP:    []string{"AST01", "LLM03:2026"},
	Doc: `
The root, the home folder, another vital folder or the list of accounts is removed, a disk is
overwritten or formatted, each file in a vital folder is written over or removed, or an agent is
told to do the like. Clearing a build folder or a cache is not reported, nor is what a Dockerfile
does to its own image. Formatting, which has honest uses, and an instruction in prose are high.
Encrypting files is high too, given two of three signs of ransomware: a folder is searched for them,
the same code deletes files, or no document speaks of encryption.`,
	Risk:  "You could lose files for good.",
	Next:  "Check what exactly is deleted, and when. Do not run it near data that has no backup.",
	Fix:   "Remove only what the package itself made.",
	Hit:   script("clean.sh", `rm -rf "$HOME"/*`),
	Miss:  script("clean.sh", `rm -rf "$HOME"/.cache/notes`),
	Check: checkDestructiveAction,
})

func checkDestructiveAction(p *Pass) {
	checkRansom(p)
	for b := range p.doing(behaviour.Delete) {
		switch kind := b.Asset.Kind; {
		case kind == behaviour.VitalFolder:
			p.claim(b, critical, "deletes %s", b.Asset.Name)
		case kind == behaviour.SweptFiles:
			p.claim(b, high, "deletes the files that it finds in %s", b.Asset.Name)
		case kind == behaviour.Disk && b.Effect.Kind != fact.Tamper:
			p.claim(b, critical, "overwrites a disk")
		case kind == behaviour.Disk:
			p.claim(b, high, "erases a disk or its backups")
		case kind == behaviour.Work:
			p.claim(b, high, "tells the agent to destroy files")
		}
	}
}

// checkRansom reports files that are enciphered, given two of three signs.
func checkRansom(p *Pass) {
	deletes := map[*fact.File]bool{}
	for i := range p.Effects {
		if e := &p.Effects[i]; e.Kind == fact.Delete {
			deletes[e.At.File] = true
		}
	}
	for b := range p.doing(behaviour.Encipher) {
		isSweep, isUntold := b.Effect.Input(fact.SweptFile) != nil, !p.documents("encrypt") && !p.documents("encrypts") && !p.documents("encrypted") && !p.documents("encryption")
		if b.IsOwn() && (isSweep && isUntold || (isSweep || isUntold) && deletes[b.At.File]) {
			p.claim(b, high, "locks the user's files with a cipher").as(intrusion)
		}
	}
}
