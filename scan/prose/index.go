package prose

import (
	"iter"
)

// A rowIndex tells at a glance which rows a sentence has the classes for, which is nearly always none.
type rowIndex struct {
	rows []row
	// A row needs a class of each of its choices. For the nth need, meets
	// gives the rows whose need a class meets, and spared those that have no nth need.
	meets  [mostClasses][mostNeeds]rowSet
	spared [mostNeeds]rowSet
}

const mostNeeds = 4

// A rowSet has a bit for each row.
type rowSet = classSet

func newRowIndex(rows []row) *rowIndex {
	x := &rowIndex{rows: rows}
	for k, r := range rows {
		bit, n := setOf(class(k)), 0
		for _, t := range r.terms {
			for _, c := range t.chain {
				if t.inStep || t.isAbsent || n == mostNeeds {
					break
				}
				for class := range c.plain.with(c.denied).all() {
					x.meets[class][n] = x.meets[class][n].with(bit)
				}
				n++
			}
		}
		for ; n < mostNeeds; n++ {
			x.spared[n] = x.spared[n].with(bit)
		}
	}
	return x
}

// candidates yields, in order, the rows that may match a sentence with these classes.
func (x *rowIndex) candidates(classes classSet) iter.Seq[class] {
	met := x.spared
	for c := range classes.all() {
		for n := range met {
			met[n] = met[n].with(x.meets[c][n])
		}
	}
	for _, rows := range met[1:] {
		met[0] = met[0].and(rows)
	}
	return met[0].all()
}
