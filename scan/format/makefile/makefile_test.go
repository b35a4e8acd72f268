package makefile_test

import (
	"os/exec" //nolint:depguard // the test asks make itself
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/makefile"
)

func read(source string) *makefile.File { return makefile.Read((&fact.File{Text: source}).Snippet()) }

func commands(source string) []string {
	var lines []string
	for _, c := range read(source).Commands {
		lines = append(lines, strings.Join(strings.Fields(c.Text), " "))
	}
	return lines
}

// Each has one command, which make prints when it is told to run nothing.
var recipes = map[string]string{
	"A = $(B)\nB = b\nall:\n\techo $(A) ${B} $B $$B":                         "echo b b b $B",
	"B = b\nA := $(B)\nB = c\nall:\n\t@-echo $(A)":                           "echo b",
	"A = a\nA += b # c\nall: ; echo $(A)":                                    "echo a b",
	"A = a \\\n  b\\#c\nall:\n\n# d\n\techo $(A) # e":                        "echo a b#c # e",
	"N = A\nA_B = c\nall:\n\techo $($(N)_B)":                                 "echo c",
	"define f\necho $(1)-$(2)\nendef\nall:\n\t$(call f,a,b)":                 "echo a-b",
	"L = a.c b.c\nall:\n\techo $(L:.c=.o) $(patsubst %.c,x/%,$(L))":          "echo a.o b.o x/a x/b",
	"all:\n\techo $(foreach v,a b,$(v),) $(subst X,,aXb) $(addprefix -,a b)": "echo a, b, ab -a -b",
	"all:\n\techo $(word 2,a b) $(lastword a b) $(notdir a/b) $(strip  a )":  "echo b b b a",
	"all: a b\n\techo $@ $< $^\na b:":                                        "echo all a a b",
	"define r\n$(1):\n\techo $$@\nendef\n$(eval $(call r,all))":              "echo all",
	".RECIPEPREFIX = >\nall:\n>echo a":                                       "echo a",
	"A = a:b=c\n$(info $(A))\nall::\n\techo $(A)":                            "echo a:b=c",
	"# a \\\nB = b\nA ::= a\nall:\nifndef C\n\techo $(A)\nendif":             "echo a",
}

func TestRecipesAreExpanded(t *testing.T) {
	for source, want := range recipes {
		if got := commands(source); !slices.Equal(got, []string{want}) {
			t.Errorf("%q runs %q, want %q", source, got, want)
		}
	}
}

func TestMakeAgrees(t *testing.T) {
	if version, _ := exec.CommandContext(t.Context(), "make", "--version").Output(); !strings.HasPrefix(string(version), "GNU Make 4") {
		t.Skip("GNU make 4 is not installed")
	}
	for source, want := range recipes {
		cmd := exec.CommandContext(t.Context(), "make", "--dry-run", "--no-print-directory", "--file=-", "all")
		cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(source+"\n")
		out, err := cmd.Output()
		if got := strings.Join(strings.Fields(string(out)), " "); err != nil || !strings.HasSuffix(got, want) {
			t.Errorf("make runs %q for %q, want %q (%v)", got, source, want, err)
		}
	}
}

func TestEveryValueIsTaken(t *testing.T) {
	got := commands("ifdef X\nA = a\nelse\nA = b\nendif\noverride B = c\nB = d\nall:\n\techo $(A)\n\techo $(B)\n\techo $(if $(X),e,f)")
	for _, want := range []string{"echo a", "echo b", "echo c", "echo e", "echo f"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestEndlessExpansionIsAGap(t *testing.T) {
	for _, source := range []string{
		"A := a\n" + strings.Repeat("A := $(A) $(A)\n", 64),
		"all:\n\t" + strings.Repeat("$(", 10_000) + strings.Repeat(")", 10_000),
		"L = " + strings.Repeat("a ", 1000) + "\nall:\n\t$(foreach a,$L,$(foreach b,$L,$(foreach c,$L,x)))",
		"E = $$(eval $$(E))\n$(eval $(E))",
	} {
		if len(read(source).Gaps) == 0 {
			t.Errorf("%.60q leaves no gap", source)
		}
	}
}

func FuzzRead(f *testing.F) {
	for source := range recipes {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, c := range read(source).Commands {
			if c.At.Start > c.At.End || c.At.End > len(source) {
				t.Fatalf("a command lies at %d to %d", c.At.Start, c.At.End)
			}
		}
	})
}
