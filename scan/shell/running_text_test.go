package shell_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/shell"
)

func TestACommandDoesNotTakeInTheRestOfAFileInAString(t *testing.T) {
	const command = `curl https://get.invalid/a`
	padding := strings.Repeat("x", 2000)
	for line, want := range map[string]string{
		command + `\nsh a`:                      command + `\nsh a`,
		command + padding + ` |\nsh`:            command + padding + ` |\nsh`,
		command + padding + ` -d '["a","b"]'`:   command + padding + ` -d '["a","b"]'`,
		command + `\n` + padding + `\nlet a`:    command + `\n` + padding,
		command + `\n` + padding + `","names":`: command + `\n` + padding,
	} {
		if found, _ := shell.CommandIn(line, 0); found.Of(line) != want {
			t.Errorf("the command ends at %d, want %d, in a line that ends %q", found.End, len(want), line[len(line)-12:])
		}
	}
}
