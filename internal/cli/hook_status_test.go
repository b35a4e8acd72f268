package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestHookStatus runs the scripts in testdata/hook_status.txtar, which gives their form.
func TestHookStatus(t *testing.T) {
	for _, script := range must(txtar.ParseFile("testdata/hook_status.txtar")).Files {
		t.Run(script.Name, func(t *testing.T) {
			home := must(filepath.EvalSymlinks(t.TempDir()))
			e := env{"HOME": home}
			write(t, files{home + "/project/.git/HEAD": "", home + "/project/sub/a": ""})
			t.Chdir(home + "/project")
			var output string
			for line := range strings.Lines(strings.ReplaceAll(string(script.Data), "~", home)) {
				verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
				first, others, _ := strings.Cut(rest, " ")
				switch verb {
				case "0", "1", "2":
					code, stdout, stderr := e.run(t, "hook "+rest)
					if output = strings.Join(strings.Fields(stdout+stderr), " "); code != int(verb[0]-'0') {
						t.Fatalf("exit %d for %s%s", code, line, output)
					}
				case "says", "omits":
					if strings.Contains(output, rest) != (verb == "says") {
						t.Fatalf("want that it %sgot %s", line, output)
					}
				case "write":
					write(t, files{first: strings.ReplaceAll(others, `\n`, "\n")})
				case "edit":
					old, with, _ := strings.Cut(others, " => ")
					write(t, files{first: strings.ReplaceAll(string(must(os.ReadFile(first))), strings.Replace(old, "VETGATE", must(os.Executable()), 1), with)})
				case "set":
					e[first] = others
				case "cd":
					t.Chdir(first)
				default:
					t.Fatalf("no such step: %s", line)
				}
			}
		})
	}
}
