package registry

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/format/settings"
)

// userIndexes are the Python indexes that the user has set for pip or for uv.
type userIndexes struct {
	// setting says where primary is set, and isVariable whether that is in the environment.
	setting, primary string
	isVariable       bool
	extra            []string
}

// indexVariables gives each tool's variables for its primary index, and for its extra ones.
var indexVariables = map[string][2][]string{
	"pip": {{"PIP_INDEX_URL"}, {"PIP_EXTRA_INDEX_URL"}},
	"uv":  {{"UV_DEFAULT_INDEX", "UV_INDEX_URL"}, {"UV_INDEX", "UV_EXTRA_INDEX_URL"}},
}

func loadIndexes(tool string, getenv func(string) string) (userIndexes, error) {
	unnamed := func(address string) string {
		return settings.Unnamed(fact.SnippetOf(address)).Text
	}
	var own userIndexes
	own.setting, own.primary = firstSet(getenv, indexVariables[tool][0]...)
	own.primary, own.isVariable = unnamed(own.primary), own.primary != ""
	for _, name := range indexVariables[tool][1] {
		for address := range strings.FieldsSeq(getenv(name)) {
			own.extra = append(own.extra, unnamed(address))
		}
	}
	inFiles, err := indexesInFiles(tool, getenv)
	if err != nil && !own.isVariable {
		// Carrying on would look a private name up in the public index.
		return own, fmt.Errorf("%w; fix the file or set PIP_INDEX_URL", err)
	}
	if !own.isVariable && inFiles.Primary.Text != "" {
		own.setting, own.primary = "the index in "+filepath.Base(inFiles.Primary.At.File.Path), inFiles.Primary.Text
	}
	for _, address := range inFiles.Extra {
		own.extra = append(own.extra, address.Text)
	}
	return own, nil
}

func indexesInFiles(tool string, getenv func(string) string) (found settings.Indexes, err error) {
	files, err := readUserFiles(tool, getenv)
	if tool == "pip" {
		return settings.PipIndexes(settings.PipConf("install", files...)), err
	}
	for _, file := range slices.Backward(files) {
		table, err := document.Parse(fact.TOML, file)
		if err != nil {
			return found, fmt.Errorf("reading %q: %w", file.At.File.Path, err)
		}
		found.AddUV(table)
		found.AddUV(table.Get("pip"))
	}
	return found, err
}

// pypiSetting finds the user's indexes for an installer. Where that has no primary one of its
// own, the other tool's stands in, lest a private name be looked up in the public index.
func pypiSetting(installer string, getenv func(string) string) (userIndexes, error) {
	tools := []string{"pip", "uv"}
	if installer == "uv" {
		slices.Reverse(tools)
	}
	own, err := loadIndexes(tools[0], getenv)
	if own.isVariable {
		return own, nil
	}
	other, otherErr := loadIndexes(tools[1], getenv)
	switch {
	case other.isVariable && (installer == "" || own.primary == ""):
	case err != nil || own.primary != "":
		return own, err
	}
	other.extra = own.extra
	return other, otherErr
}
