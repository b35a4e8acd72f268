package hook

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/scan/table"
)

//go:embed tables.txt
var tablesText string

// A list is a section of tables.txt, or a key of the clients' records.
type list struct {
	rows  [][]string
	words []string
}

var lists sync.Map

// listOf splits a list once, when it is first needed.
func listOf(name string) *list {
	if known, ok := lists.Load(name); ok {
		return known.(*list)
	}
	rows := clients.All().Rows(name)
	if rows == nil {
		rows = tables().Rows(name)
	}
	l := &list{rows, slices.Concat(rows...)}
	lists.Store(name, l)
	return l
}

var tables = sync.OnceValue(func() table.Table { return table.Parse(tablesText) })

func (l *list) has(word string) bool { return slices.Contains(l.words, word) }

// row returns the rest of the row that opens with name, or nil.
func (l *list) row(name string) []string {
	if i := slices.IndexFunc(l.rows, func(row []string) bool { return row[0] == name }); i >= 0 {
		return l.rows[i][1:]
	}
	return nil
}
