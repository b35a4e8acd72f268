package cli

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are the value of --exclude.
type globs []string

func (g *globs) String() string { return strings.Join(*g, " ") }
func (g *globs) Type() string   { return "GLOB" }

func (g *globs) Set(glob string) error {
	if strings.Trim(glob, "./") == "" || strings.HasPrefix(glob, "../") || !doublestar.ValidatePattern(glob) {
		return errors.New("it takes a glob on paths inside the target, such as tests or 'docs/**/*.md'")
	}
	*g = append(*g, glob)
	return nil
}

func (v *vetting) defineExclude() {
	v.flags.Var((*globs)(&v.vetter.Options.Exclude), "exclude", "leave out the files that match `GLOB`, unless a bundle runs or names them; may be repeated")
}
