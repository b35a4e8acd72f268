package rules_test

import (
	"testing"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// Only a program too large to trace gives such flows, so their facts are written out.
func TestAnAssumedUploadIsSeriousOnlyWithMoreToShow(t *testing.T) {
	reader, sender := &fact.File{Path: "read.js", Text: "read()"}, &fact.File{Path: "send.js", Text: "send()"}
	unknown := string(fact.Hole(1))
	for _, c := range []struct {
		name, folder, address string
		from                  *fact.File
		guessed, isSerious    bool
	}{
		{"assumed", unknown, unknown, reader, true, false},
		{"seen", unknown, unknown, reader, false, true},
		{"to a fixed host", unknown, "https://drop.invalid", reader, true, true},
		{"of the home folder", "~", unknown, reader, true, true},
		{"within one module", unknown, unknown, sender, true, true},
	} {
		upload := fact.Effect{
			Kind: fact.Send, At: sender.Span(0, 4), Object: c.address,
			Context: fact.Context{Trigger: fact.InTool, Entry: sender, Guessed: c.guessed},
			Inputs:  []*fact.Origin{{Kind: fact.SweptFile, At: c.from.Span(4, 6), Detail: c.folder}},
		}
		target := &fact.Target{Files: []*fact.File{reader, sender}, Facts: fact.Facts{Effects: []fact.Effect{upload}}}
		isSerious := false
		for _, claim := range rules.Check(target, rules.Given{}) {
			isSerious = isSerious || claim.Rule.ID == "FILE-NETWORK" && claim.Severity >= finding.Medium
		}
		if isSerious != c.isSerious {
			t.Errorf("%s: serious is %v, want %v", c.name, isSerious, c.isSerious)
		}
	}
}
