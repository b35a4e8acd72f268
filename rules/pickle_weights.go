package rules

import (
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "PICKLE-WEIGHTS",
	Title:    "The model has only pickle weights",
	Category: finding.CategorySupplyChain,
	Severity: medium,
	CWE:      502,
	OWASP:    []string{"LLM04:2026"},
	Stage:    OnInstall,
	OwnWords: true,
	Doc: `
Loading a pickle can run any code, and the repository offers no safetensors, GGUF or ONNX
weights instead. This goes by the names of its files, which are not downloaded.`,
	Risk:  "Loading the model could run any code on your machine.",
	Next:  "Take a model that has safetensors weights, or pin this commit and load it with weights_only=True.",
	Hit:   Example{"command": "hf download acme/notes", "hf:acme/notes": "files: pytorch_model.bin"},
	Miss:  Example{"command": "hf download acme/notes", "hf:acme/notes": "files: pytorch_model.bin model.safetensors"},
	Check: withReputation(checkPickleWeights),
})

func checkPickleWeights(p *Pass, s *fact.Reputation) {
	if m := s.Model; m != nil && m.Pickles > 0 && m.Inert == 0 {
		p.Report(medium, says("%s has only pickle weights, which can run code when loaded, at commit %s.", s.Name, m.Commit), p.cite("pickle_weights", "its weights")...)
	}
}
