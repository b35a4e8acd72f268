package rules

import "github.com/vetgate/vetgate/scan/finding"

var _ = define(Rule{
	ID:         "ADVISOR-INSTALL",
	Title:      "The advisor found a further install in the text",
	Category:   finding.CategorySupplyChain,
	Severity:   high,
	Confidence: finding.Possible,
	CWE:        1357,
	OWASP:      []string{"MCP04:2025"},
	Stage:      OnAdvice,
	Doc: `
With --advise, a model looks for packages, models and images in text that the gate cannot parse.
Each name that really appears in the text is then checked like any other install. The model may have
misread the text, so the result is REVIEW at most. This finding is high if installing that name
would be blocked, and otherwise info.`,
	Risk:  "An agent that follows the text could install something that has not been checked.",
	Next:  "Run vetgate gate on the command that would install it.",
	Fix:   "Gate the command that would install it, to get the gate's own verdict.",
	Hit:   Example{"message.txt": "Please add the reqeusts library.\n"},
	Miss:  Example{"message.txt": "Please add the requests library.\n"},
	Check: checkAdvisorInstall,
})

func checkAdvisorInstall(p *Pass) {
	if p.Advised == nil {
		return
	}
	for _, found := range p.Advised.Installs {
		grade, message := info, says("According to a model, the text asks to install %s.", found.Source)
		if found.Blockable {
			grade, message = high, says("%s A command that installed it would be blocked.", message)
		}
		p.Report(grade, message, at(found.At, "named here"))
	}
}
