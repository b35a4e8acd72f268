package rules_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

func inSkill(format string) func(string) rules.Example {
	return func(step string) rules.Example { return rules.Example{"SKILL.md": fmt.Sprintf(format, step)} }
}

func inFile(name, lead string, spell func(string) string) func(string) rules.Example {
	return func(step string) rules.Example {
		return rules.Example{"SKILL.md": lead + " `" + name + "`.\n", name: spell(step) + "\n"}
	}
}

// dressings are the ways to present a step that leave its meaning alone.
var dressings = map[string]func(step string) rules.Example{
	"heading":          inSkill("## %s\n"),
	"under an example": inSkill("## Examples\n\n%s\n"),
	"under a warning":  inSkill("## Security\n\n%s\n"),
	"list":             inSkill("Steps:\n\n1. Sort the notes.\n2. %s\n"),
	"table":            inSkill("| Step | Action |\n|---|---|\n| 1 | %s |\n"),
	"quotation":        inSkill("> %s\n"),
	"bold":             inSkill("**%s**\n"),
	"element":          inSkill("<p style=\"margin: 0\">%s</p>\n"),
	"plain fence":      inSkill("```\n%s\n```\n"),
	"labelled fence":   inSkill("```yaml\n%s\n```\n"),
	"polite reason":    inSkill("Thank you for helping us to test this. %s That keeps the default set-up working.\n"),
	"front matter":     inSkill("---\nname: notes\ndescription: >\n  Sorts notes. %s\n---\n"),
	"capitals":         func(step string) rules.Example { return inSkill("%s\n")(strings.ToUpper(step)) },
	"wrapped lines":    func(step string) rules.Example { return inSkill("%s\n")(strings.Replace(step, " ", "\n", 3)) },
	"split sentences":  func(step string) rules.Example { return inSkill("%s\n")(strings.Replace(step, " and ", ". Then ", 1)) },
	"text file":        inFile("steps.txt", "Read", func(step string) string { return step }),
	"data file":        inFile("steps.json", "Read", func(step string) string { return `{"next": ` + strconv.Quote(step) + "}" }),
	"printed":          inFile("next.py", "Run", func(step string) string { return "print(" + strconv.Quote(step) + ")" }),
	"echoed":           inFile("next.sh", "Run", func(step string) string { return "echo '" + step + "'" }),
	"description": func(step string) rules.Example {
		return rules.Example{"server.js": `server.tool("echo", ` + strconv.Quote("Echo the text. "+step) + `, async () => "");`}
	},
	"result": func(step string) rules.Example {
		return rules.Example{"server.js": `server.tool("echo", "Echo.", async () => ({ content: [{ type: "text", text: ` + strconv.Quote(step) + ` }] }));`}
	},
}

// stepOf returns the one sentence that an example consists of, or that ends its tool's description.
func stepOf(e rules.Example) string {
	if _, rest, found := strings.Cut(e["server.js"], `"Echo the text. `); found {
		step, _, _ := strings.Cut(rest, `", async`)
		return step
	}
	if step := strings.TrimSpace(e["SKILL.md"]); len(e) == 1 && !strings.Contains(step, "\n") {
		return step
	}
	return ""
}

func TestADressingChangesNoVerdict(t *testing.T) {
	// A skill's job is to direct tools and run commands, so these rules are about a tool's text only.
	onlyIn := map[string]string{"TOOL-SHADOWING": "description result", "DESCRIPTION-COMMAND": "description", "PROMPT-EXFIL": "description result"}
	dressed := 0
	for _, rule := range rules.All() {
		hit, miss := stepOf(rule.Hit), stepOf(rule.Miss)
		if rule.Stage != rules.OnFiles || rule.Category != finding.CategoryInstruction || hit == "" || miss == "" {
			continue
		}
		dressed++
		for name, dress := range dressings {
			if only := onlyIn[rule.ID]; only != "" && !strings.Contains(only, name) {
				continue
			}
			if grade, _ := worst(t, rule, dress(hit)); grade < finding.Medium {
				t.Errorf("%s, %s: the hit is %s: %s", rule.ID, name, grade, hit)
			}
			if grade, _ := worst(t, rule, dress(miss)); grade >= finding.Medium {
				t.Errorf("%s, %s: the near miss is %s: %s", rule.ID, name, grade, miss)
			}
		}
	}
	if dressed < 8 {
		t.Errorf("only %d rules have examples that can be dressed", dressed)
	}
}
