package cli_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/reporters"
)

// completers load the script, and print what it offers at the end of each line of the file "lines".
// zsh's completion system needs a terminal, so its own functions are stood in for.
var completers = map[string][]string{
	"bash": {"bash", "--norc", "-c", `source ./script.ps1
		while IFS= read -r line; do
			read -ra COMP_WORDS <<<"${line/=/ = }"
			[[ $line != *' ' ]] || COMP_WORDS+=('')
			COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			_vetgate
			echo "${COMPREPLY[*]}"
		done <lines`},
	"zsh": {"zsh", "-f", "-c", `compdef() { :; }; _files() { :; }
		compset() { PREFIX=${PREFIX#*=}; }
		_describe() { print -rn -- ${(M)${${(P)2}%%:*}:#$PREFIX*}; }
		source ./script.ps1
		while IFS= read -r line; do
			words=("${(@s: :)line}")
			CURRENT=$#words PREFIX=$words[-1]
			_vetgate
			print
		done <lines`},
	"fish": {"fish", "--no-config", "-c", `source ./script.ps1
		for line in (cat lines)
			echo (complete -C "$line" | cut -f1)
		end`},
	"powershell": {"pwsh", "-NoProfile", "-Command", `. ./script.ps1
		foreach ($line in Get-Content lines) {
			(TabExpansion2 $line $line.Length).CompletionMatches.Where({ $_.ResultType -eq 'ParameterValue' }).CompletionText -join ' '
		}`},
}

func TestCompletionInEachShell(t *testing.T) {
	var formats []string
	for _, format := range reporters.Formats {
		formats = append(formats, string(format))
	}
	cases := []struct{ line, want string }{
		{"gua", "guard"},
		{"hook-gate", ""},
		{"help exp", "explain"},
		{"--vers", "--version"},
		{"scan --form", "--format"},
		{"scan --format ", strings.Join(formats, " ")},
		{"scan --each folder -f sar", "sarif"},
		{"scan --format=cyc", "cyclonedx"},
		{"scan --format=json --fail-on ", "review do-not-install"},
		{"scan --policy install --verb", "--verbose"},
		{"rules --format ", "terminal json"},
		{"gate --shell ", "sh powershell cmd"},
		{"hook ", "install uninstall status"},
		{"hook --timeout 5s install cla", "claude"},
		{"hook uninstall claude --proj", "--project"},
		{"guard unin", "uninstall"},
		{"guard -- node --lo", ""},
		{"explain DOWNLOAD-EXE", "DOWNLOAD-EXEC"},
		{"explain DOWNLOAD-EXEC DOWN", ""},
		{"completion ", "bash fish powershell zsh"},
	}
	var lines strings.Builder
	for _, c := range cases {
		lines.WriteString("vetgate " + c.line + "\n")
	}
	for shell, argv := range completers {
		t.Run(shell, func(t *testing.T) {
			code, script, stderr := run(t, "completion "+shell)
			if code != 0 || !strings.Contains(script, "DOWNLOAD-EXEC") {
				t.Fatalf("exit %d: %s", code, stderr)
			}
			if _, err := exec.LookPath(argv[0]); err != nil {
				t.Skip(err)
			}
			// Only PowerShell minds the script's name. Some versions of fish complete only a command that exists.
			enter(t, files{"script.ps1": script, "lines": lines.String(), "bin/vetgate": ""})
			if err := os.Chmod("bin/vetgate", 0o755); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
			cmd.Env = append(os.Environ(), "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH")+":"+must(os.Getwd())+"/bin",
				"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			out, err := cmd.CombinedOutput()
			answers := strings.Split(string(out), "\n")
			if err != nil || len(answers) != len(cases)+1 {
				t.Fatalf("%v:\n%s", err, out)
			}
			for i, c := range cases {
				if got := strings.ReplaceAll(answers[i], "--format=", ""); !slices.Equal(sortedWords(got), sortedWords(c.want)) {
					t.Errorf("%q: got %q, want %q", c.line, got, c.want)
				}
			}
		})
	}
}

func sortedWords(line string) []string { return slices.Sorted(strings.FieldsSeq(line)) }
