package source

import (
	"cmp"
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

// resolve finds the file of a module. a is the library of that name, if there is one.
func (in *interpreter) resolve(a *api, name string, from *module) *fact.File {
	file := from.At.File
	top, _, _ := strings.Cut(name, ".")
	switch {
	case a != nil && a.operation != "service":
		return nil
	// A service's own code may import its files by the package's name.
	case in.language == fact.Python && (a == nil || file.Under(top)):
		return in.files.ResolveModule(file, PythonStem(name), ".py", "/__init__.py")
	case a != nil:
		if in.language == fact.JavaScript && strings.HasPrefix(name, in.packageName(file)+"/") {
			return in.resolveScript(file, name[len(in.packageName(file))+1:])
		}
		return nil
	case in.language == fact.Go:
		return in.resolveGo(name, file)
	}
	if aliased := in.resolveAlias(file, name); aliased != nil {
		return aliased
	}
	stem := name
	for _, alias := range []string{"@/", "~/", "#"} {
		stem = strings.TrimPrefix(stem, alias)
	}
	if stem == name && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "src/") {
		return nil // a dependency
	}
	return in.resolveScript(file, stem)
}

// dependencyOf returns the folder of the installed package that holds a file, or "".
func dependencyOf(f *fact.File) string {
	if !f.IsDependency() {
		return ""
	}
	parts := strings.Split(f.Path, "/")
	end := len(parts) - 1
	for end > 1 && !strings.EqualFold(parts[end-1], "node_modules") && !strings.EqualFold(parts[end-1], "site-packages") {
		end--
	}
	if strings.HasPrefix(parts[end], "@") {
		end++
	}
	return path.Join(parts[:min(end+1, len(parts))]...)
}

// PythonStem spells a module's name as a path, without its ending.
func PythonStem(name string) string {
	relative := strings.TrimLeft(name, ".")
	stem := strings.ReplaceAll(relative, ".", "/")
	if dots := len(name) - len(relative); dots > 0 {
		return cmp.Or(strings.Repeat("../", dots-1), "./") + stem
	}
	return stem
}

func (in *interpreter) resolveScript(file *fact.File, stem string) *fact.File {
	if exact := in.files.ResolveModule(file, stem, ""); exact != nil {
		return exact
	}
	if ending := path.Ext(stem); ending == ".js" || ending == ".mjs" || ending == ".cjs" || ending == ".jsx" {
		stem = strings.TrimSuffix(stem, ending)
	}
	return in.files.ResolveModule(file, stem, ".ts", ".js", ".tsx", ".mts", ".mjs", ".cjs", ".jsx", ".json", "/index.ts", "/index.js")
}

// packageName returns the name in the nearest package.json above a file.
func (in *interpreter) packageName(file *fact.File) string {
	manifest := in.files.ResolveModule(file, "package.json", "")
	name, known := in.packageNames[manifest]
	if !known && manifest != nil {
		root, _ := document.Parse(fact.JSON, manifest.Snippet()) // the manifest's own reader reports a failure
		name = root.Get("name").String()
		in.packageNames[manifest] = name
	}
	return name
}

var moduleLine = text.Lazy(`(?m)^[ \t]*module\s+"?([^\s"]+)`)

// resolveGo finds a package of the file's own module, or else the folder of the target with which an import path ends.
func (in *interpreter) resolveGo(importPath string, from *fact.File) *fact.File {
	if manifest := in.files.ResolveModule(from, "go.mod", ""); manifest != nil {
		if m := moduleLine().FindStringSubmatch(manifest.Text); m != nil && strings.HasPrefix(importPath+"/", m[1]+"/") {
			if own := in.packages[path.Join(manifest.Dir(), importPath[len(m[1]):])]; own != nil {
				return own[0].At.File
			}
		}
	}
	for rest, more := importPath, true; more; _, rest, more = strings.Cut(rest, "/") {
		for _, dir := range in.packageDirs {
			if rest != importPath && (dir == rest || strings.HasSuffix(dir, "/"+rest) && strings.Contains(importPath[:len(importPath)-len(rest)], ".")) {
				return in.packages[dir][0].At.File
			}
		}
	}
	return nil
}
