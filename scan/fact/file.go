package fact

import (
	"crypto/sha256"
	"path"
	"slices"
	"strings"
	"time"
)

// ArchiveSeparator joins an archive's path to the path of one of its members.
const ArchiveSeparator = "!/"

// A File is one entry of the target, read once.
type File struct {
	// Path is slash-separated and relative to the target.
	Path     string
	Size     int64
	Sum      [32]byte
	Kind     FileKind
	Language Language
	// Text is the decoded content of a text file, with LF line ends.
	Text string
	// Obstacle says why a document was not read in full, if that is more than its format.
	Obstacle string
	// Audience says whether the file's prose reaches a model.
	Audience Audience
	// SingledOut is set when a skill names it by its path, which then excuses nothing.
	SingledOut bool
	// Standing says whether an install brings it. Its Recipes, in order, have their own.
	Standing Standing
	Recipes  []Recipe
	// HasChanged is set for a file that was written a moment ago, and asks the disk again.
	HasChanged func() bool
	// Source and Retrieved say who gave a file that is not the target's own, and when.
	Source    string
	Retrieved time.Time
}

// NewRecord makes a file of a registry's reply, a server's list or a command
// line, so that evidence can point into it. source must hold no credential.
func NewRecord(path, text, source string, retrieved time.Time) *File {
	return &File{Path: path, Size: int64(len(text)), Sum: sha256.Sum256([]byte(text)), Kind: Text, Text: text, Source: source, Retrieved: retrieved}
}

// Dir returns the folder that holds the file, "." at the root.
func (f *File) Dir() string { return path.Dir(f.Path) }

// Name returns the file's base name in lower case.
func (f *File) Name() string { return strings.ToLower(path.Base(f.Path)) }

// Span returns the bytes of Text from start up to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// Snippet returns all of Text, in place.
func (f *File) Snippet() Snippet { return f.Span(0, len(f.Text)).Snippet() }

// Whole returns a span that stands for the file as a whole.
func (f *File) Whole() Span { return Span{File: f} }

// WholeTarget is the place of what is about no one file.
var WholeTarget = (&File{Path: "."}).Whole()

// Under reports whether the file lies inside dir, at any depth.
func (f *File) Under(dir string) bool {
	return dir == "." || len(f.Path) > len(dir) && f.Path[len(dir)] == '/' && strings.HasPrefix(f.Path, dir)
}

// InFolder reports whether any folder on the file's path has one of the names.
func (f *File) InFolder(names ...string) bool {
	for folder := range strings.SplitSeq(f.Dir(), "/") {
		for _, name := range names {
			if strings.EqualFold(folder, name) {
				return true
			}
		}
	}
	return false
}

// IsDependency reports whether the file belongs to an installed dependency.
func (f *File) IsDependency() bool {
	return !f.SingledOut && f.InFolder("node_modules", "site-packages")
}

// IsPDF goes by name alone.
func (f *File) IsPDF() bool { return path.Ext(f.Name()) == ".pdf" }

// IsManual reports whether the file tells people how to use or build a package.
func (f *File) IsManual() bool {
	isPlain := f.Language == PlainText && slices.Contains([]string{"", ".txt", ".rst", ".adoc"}, path.Ext(f.Name()))
	return f.Kind == Text && f.Source == "" && (isPlain || f.Language == Markdown || f.Language.IsBuildFile())
}

// IsTest goes by name alone. That excuses nothing that the file does, only the
// literals that it holds, and only while nothing else in the target uses it.
func (f *File) IsTest() bool {
	if f.SingledOut {
		return false
	}
	name := f.Name()
	return strings.HasPrefix(name, "test_") && f.Language != Go && !f.Language.IsLinked() || f.Language == CSharp && strings.Contains(f.Path, ".Tests/") || name == "conftest.py" ||
		strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") ||
		f.InFolder("test", "tests", "__tests__", "testdata", "fixtures", "e2e", "evals")
}

// FileKind is what a file's content says it is, whatever its name.
type FileKind uint8

// The kinds of file.
const (
	Unread   FileKind = iota // a gap says why
	Text                     // anything that decodes as text
	Media                    // an image, a font, sound, video, or a PDF whose words are a member of it
	Native                   // machine code or an installer
	Bytecode                 // compiled for a virtual machine
	Archive                  // its members are files of their own
	Document                 // prose in a format that we cannot read
	Opaque                   // any other binary content
)

// Language is the syntax of a text file, a code fence or a piece of inline code.
type Language string

// The languages that get a reader of their own.
const (
	PlainText  Language = ""
	Markdown   Language = "markdown"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Python     Language = "python"
	Go         Language = "go"
	Rust       Language = "rust"
	Java       Language = "java"
	CSharp     Language = "csharp"
	Shell      Language = "shell"
	PowerShell Language = "powershell"
	Batch      Language = "batch"
	Dockerfile Language = "dockerfile"
	Make       Language = "make"
	Just       Language = "just"
	JSON       Language = "json"
	YAML       Language = "yaml"
	TOML       Language = "toml"
	// Foreign is a programming language that only gets the text rules.
	Foreign Language = "foreign"
)

// IsScript reports whether the language is JavaScript or a dialect of it.
func (l Language) IsScript() bool { return l == JavaScript || l == TypeScript || l == TSX }

// IsSource reports whether the language is one whose calls and flows we follow.
func (l Language) IsSource() bool { return l.IsScript() || l == Python || l == Go || l.IsLinked() }

// IsLinked reports whether the language's files know each other's names without importing a file.
func (l Language) IsLinked() bool { return l == Rust || l == Java || l == CSharp }

// IsCommands reports whether the language is a list of commands.
func (l Language) IsCommands() bool {
	return l == Shell || l == PowerShell || l == Batch || l.IsBuildFile()
}

// IsBuildFile reports whether the language holds the steps that a build tool runs on request.
func (l Language) IsBuildFile() bool { return l == Dockerfile || l == Make || l == Just }

// IsCode reports whether something can run text in this language.
func (l Language) IsCode() bool { return l.IsSource() || l.IsCommands() || l == Foreign }

// Audience is who reads a text.
type Audience uint8

// The audiences.
const (
	ForPeople      Audience = iota // nothing hands it to a model
	ForAgent                       // a skill, a command, a rules file, or a file they refer to
	ForToolCatalog                 // a description that a server or a package serves
	ForToolCaller                  // a result that is fixed in the source
)
