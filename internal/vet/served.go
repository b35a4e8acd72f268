package vet

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan"
	"github.com/vetgate/vetgate/scan/fact"
)

// ServedFacts is Collect for what a running server offers: see [scan.Served].
// source says who served it, and must hold no credential.
func (v Vetter) ServedFacts(source string, c *fact.Catalog) *fact.Target {
	target := scan.Served(source, c, v.Today)
	slices.SortFunc(target.Files, func(a, b *fact.File) int { return strings.Compare(a.Path, b.Path) })
	target.Bundles = []fact.Bundle{{Kind: fact.ServerBundle, Root: ".", Name: shown(c.Name), Version: shown(c.Version)}}
	target.Served = &fact.Served{}
	return target
}
