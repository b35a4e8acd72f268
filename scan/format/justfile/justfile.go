// Package justfile finds the commands of a justfile, with its variables filled in.
package justfile

import (
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// A File is what a justfile runs. Its facts hold the gaps, and the files that it imports.
type File struct {
	fact.Facts
	// Scripts are the recipes' bodies and the commands in backquotes. A body may open with "#!".
	Scripts []fact.Snippet
}

var (
	assignment    = text.Lazy(`^(?:export\s+)?([\w-]+)\s*:=\s*(.*)`)
	imported      = text.Lazy(`^(?:import|mod)\??\s+(?:[\w-]+\s+)?['"](.+)['"]`)
	parameter     = text.Lazy(`([\w-]+)=('[^']*'|"[^"]*"|[\w-]+)`)
	interpolation = text.Lazy(`\{\{(.*?)\}\}`)
	backquoted    = text.Lazy("(?s)```(.*?)```|`([^`\n]+)`")
	term          = text.Lazy("'[^']*'|\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[\\w-]+\\s*\\(?|/|\\}\\s*else")
	recipeMarks   = text.Lazy(`(?m)(^|[^\\]\n)[@-]+`)

	sizeLimit = fact.NewLimit(8<<20, "its variables expand too far to be followed")
)

type reader struct {
	File
	// variables holds the expression of each, or "" while it is being evaluated.
	variables map[string]string
	at        fact.Span
	work      int
}

// Read reads a justfile. Each recipe counts as run.
func Read(source fact.Snippet) *File {
	r := &reader{variables: map[string]string{}}
	var recipes [][2]fact.Snippet
	for next := 0; next < len(source.Text); {
		first, _ := text.FindLine(source.Text, next, func(string) bool { return true })
		following, _ := text.FindLine(source.Text, first.End, func(line string) bool { return !strings.ContainsAny(line[:1], " \t\n") })
		head, body, whole := source.Slice(next, first.End), source.Slice(first.End, following.Start), source.Slice(next, following.Start)
		if found := assignment().FindStringSubmatch(strings.ReplaceAll(whole.Text, "\n", " ")); found != nil {
			r.variables[found[1]] = found[2]
			head = whole
		} else if found := imported().FindStringSubmatch(head.Text); found != nil {
			r.References = append(r.References, fact.Reference{From: head.At, Path: found[1], Runs: true, As: fact.Just})
		} else if strings.TrimSpace(body.Text) != "" {
			recipes = append(recipes, [2]fact.Snippet{head, body})
		}
		if next = following.Start; !strings.HasPrefix(head.Text, "#") {
			for _, found := range backquoted().FindAllStringSubmatch(head.Text, -1) {
				r.Scripts = append(r.Scripts, fact.Snippet{Text: found[1] + found[2], At: head.At})
			}
		}
	}
	for _, recipe := range recipes {
		r.recipe(recipe[0], recipe[1])
	}
	return &r.File
}

func (r *reader) recipe(head, body fact.Snippet) {
	r.at = body.At
	for _, found := range parameter().FindAllStringSubmatch(head.Text, -1) {
		defer func(outer string) { r.variables[found[1]] = outer }(r.variables[found[1]])
		r.variables[found[1]] = found[2]
	}
	lines := strings.TrimLeft(body.Text, "\n")
	indent := lines[:len(lines)-len(strings.TrimLeft(lines, " \t"))]
	lines = strings.ReplaceAll(lines[len(indent):], "\n"+indent, "\n")
	body.Text = interpolation().ReplaceAllStringFunc(recipeMarks().ReplaceAllString(lines, "$1"), func(written string) string {
		return r.evaluate(written[2 : len(written)-2])
	})
	r.Scripts = append(r.Scripts, body)
}

// evaluate joins an expression's strings, variables and commands. A function gives back its arguments.
func (r *reader) evaluate(expression string) string {
	if r.work += len(expression) + 1<<10; r.Exceeds(sizeLimit, r.work, r.at) {
		return ""
	}
	var value strings.Builder
	isEnvironment := false
	for _, t := range term().FindAllString(expression, -1) {
		switch name := strings.TrimSpace(t); {
		case t[0] == '`':
			value.WriteString("$(" + t[1:len(t)-1] + ")")
		case (t[0] == '\'' || t[0] == '"') && isEnvironment:
			value.WriteString("${" + t[1:len(t)-1] + "}")
		case t[0] == '\'' || t[0] == '"':
			value.WriteString(strings.ReplaceAll(t[1:len(t)-1], `\"`, `"`))
		case t == "/":
			value.WriteString(t)
		case t[0] == '}':
			value.WriteString(" ")
		case strings.HasPrefix(t, "home_dir"):
			value.WriteString("~")
		case r.variables[name] != "":
			definition := r.variables[name]
			r.variables[name] = ""
			value.WriteString(r.evaluate(definition))
			r.variables[name] = definition
		case !strings.HasSuffix(t, "(") && name != "if":
			value.WriteString("${" + strings.ReplaceAll(name, "-", "_") + "}")
		}
		isEnvironment = strings.HasPrefix(t, "env") && strings.HasSuffix(t, "(")
	}
	return value.String()
}
