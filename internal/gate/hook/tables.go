package hook

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/vetgate/vetgate/scan/table"
)

//go:embed tables.txt
var tablesText string

var tables = sync.OnceValue(func() table.Table { return table.Parse(tablesText) })

func isListed(section, word string) bool { return slices.Contains(tables().Words(section), word) }

// rowOf returns the rest of the row that opens with name.
func rowOf(section, name string) []string {
	rows := tables().Rows(section)
	return rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == name })][1:]
}
