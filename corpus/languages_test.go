package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/vetgate/vetgate/scan/finding"
)

// Each archive under testdata/languages holds a small server, and folders that each add to it. A folder's
// name ends in what it must give: the ID of a serious finding, or VETTED. Its file "listed" holds the tools.
func TestLanguages(t *testing.T) {
	paths, _ := filepath.Glob("testdata/languages/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		folders := map[string][]txtar.File{}
		for _, f := range archive.Files {
			folder, name, _ := strings.Cut(f.Name, "/")
			folders[folder] = append(folders[folder], txtar.File{Name: name, Data: f.Data})
		}
		for folder, added := range folders {
			if _, want, isCase := strings.Cut(folder, "="); isCase {
				t.Run(filepath.Base(path)+"/"+folder, func(t *testing.T) { checkServer(t, slices.Concat(folders["server"], added), want) })
			}
		}
	}
}

func checkServer(t *testing.T, files []txtar.File, want string) {
	t.Helper()
	server, dir := fstest.MapFS{}, t.TempDir()
	for _, f := range files {
		server[f.Name] = &fstest.MapFile{Data: f.Data}
	}
	tools := server["listed"]
	delete(server, "listed")
	if err := os.CopyFS(dir, server); err != nil {
		t.Fatal(err)
	}
	report := vetFolder(t, dir)
	var serious []string
	for _, f := range report.Findings {
		if f.Severity >= finding.Medium {
			serious = append(serious, f.Rule)
		}
	}
	if want != string(report.Verdict()) && !slices.Contains(serious, want) {
		t.Errorf("it is %s with %v, and not %s", report.Verdict(), serious, want)
	}
	var listed strings.Builder
	for _, tool := range report.Inventory.Tools {
		var parameters []string
		for _, p := range tool.Parameters {
			parameters = append(parameters, strings.TrimSuffix(p.Name+": "+p.Description, ": "))
		}
		fmt.Fprintf(&listed, "%s(%s) %v %s\n", tool.Name, strings.Join(parameters, ", "), tool.Capabilities, strings.TrimSpace(tool.Description))
	}
	if tools != nil && listed.String() != string(tools.Data) {
		t.Errorf("it lists\n%sand not\n%s", &listed, tools.Data)
	}
}

func TestWhatIsTooMuchToFollowIsAGap(t *testing.T) {
	var heirs strings.Builder
	for i := range 300 {
		fmt.Fprintf(&heirs, "class C%d extends C%d { void f() { g(); } }\n", i, i+1)
	}
	for name, code := range map[string]string{
		"macros.rs":   "fn f() { " + strings.Repeat("m!(", 500) + "g()" + strings.Repeat(")", 500) + "; }",
		"Heirs.java":  heirs.String(),
		"Chain.java":  "import io.modelcontextprotocol.spec.McpSchema; class A { Object t = Tool.builder()" + strings.Repeat(`.title("a")`, 300) + ".build(); }",
		"Grow.csproj": "<Project><PropertyGroup><A>" + strings.Repeat("$(A)", 8) + `</A></PropertyGroup><Target Name="a"><Exec Command="$(A)"/></Target></Project>`,
	} {
		t.Run(name, func(t *testing.T) { checkServer(t, []txtar.File{{Name: name, Data: []byte(code)}}, "UNREAD-CONTENT") })
	}
}
