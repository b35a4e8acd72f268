package manifest

import "github.com/vetgate/vetgate/scan/fact"

// ReadCommand reads a TOML file of a folder of commands, whose path within that folder does not show it to be one.
func ReadCommand(f *fact.File) *fact.Facts {
	r := &reader{file: f, context: fact.Context{Trigger: fact.AtStart, Entry: f}}
	if f.Language == fact.TOML && f.Kind == fact.Text && formatOf(f) == "" {
		r.byFormat("prompt")
	}
	return &r.Facts
}
