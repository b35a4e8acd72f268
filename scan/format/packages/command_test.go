package packages_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/format/packages"
)

func TestParseCommand(t *testing.T) {
	for line, want := range map[string]string{
		"npm --prefix d isntall -f a --tag=x b":      "add folder=d: a b",
		"npx -yp a b -p c":                           "launch yes= package=a: b -p c",
		"npm exec b -p a -- -p c":                    "launch package=a: b -p c",
		"npx --odd a b":                              "launch: a b, doubting --odd",
		"npm t -- -h":                                "script: t -h",
		"yarn":                                       "add:",
		"yarn workspace w add a":                     "add: a",
		"yarn build --watch":                         "script: build --watch",
		"pip install -qrr.txt --extra-ind u --pre a": "add list=r.txt extra-index=u: a",
		"uv tool list":                               ":",
		"docker container run -it --odd x a -e b":    "launch: a -e b",
		"gemini mcp add n npx -y a -e K=v":           "serve variable=K=v: n npx -y a",
	} {
		words := strings.Fields(line)
		c := packages.ParseCommand(words[0], words[1:])
		head := []string{string(c.Action)}
		for _, o := range c.Options {
			if o.Meaning != "" && o.Meaning != "other" {
				head = append(head, o.Meaning+"="+o.Value.Text)
			}
		}
		parts := []string{strings.Join(head, " ") + ":"}
		for _, operand := range c.Operands {
			parts = append(parts, words[1+operand.Index])
		}
		got := strings.Join(parts, " ")
		if c.Doubt != "" {
			got += ", doubting " + c.Doubt
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if c := packages.ParseCommand("echo", []string{"npm", "install"}); c != nil {
		t.Errorf("echo: got %+v", c)
	}
}
