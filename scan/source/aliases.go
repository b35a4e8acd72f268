package source

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// resolveAlias finds the file that an import names by the "paths" of the nearest tsconfig.json.
func (in *interpreter) resolveAlias(file *fact.File, name string) *fact.File {
	const mostAliases = 256
	config := in.files.ResolveModule(file, "tsconfig.json", "")
	if config == nil || strings.HasPrefix(name, ".") {
		return nil
	}
	options, isRead := in.compilerOptions[config]
	if !isRead {
		root, _ := document.Parse(fact.JSON, config.Snippet()) // without it the import is one of unknown code
		options = root.Get("compilerOptions")
		in.compilerOptions[config] = options
	}
	count := 0
	for alias := range options.Get("paths").Members() {
		if count++; count > mostAliases {
			break
		}
		prefix, isPattern := strings.CutSuffix(alias.Key, "*")
		if rest, matches := strings.CutPrefix(name, prefix); matches && (isPattern || rest == "") {
			for place := range alias.Items() {
				if found := in.resolveScript(config, "./"+path.Join(options.Get("baseUrl").String(), strings.Replace(place.String(), "*", rest, 1))); found != nil {
					return found
				}
			}
		}
	}
	return nil
}
