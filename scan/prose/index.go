package prose

// A rowIndex tells at a glance which rows a sentence has the classes for, which is nearly always none.
type rowIndex struct {
	rows []row
	// A row needs a class of each of its choices. For the nth need, meets
	// gives the rows whose need a class meets, and spared those that have no nth need.
	meets  [mostClasses][mostNeeds]rowSet
	spared [mostNeeds]rowSet
	// opening holds the classes that meet any first need, and needed those that meet any need at all.
	opening, needed classSet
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
				classes := c.plain.with(c.denied)
				x.needed = x.needed.with(classes)
				if n == 0 {
					x.opening = x.opening.with(classes)
				}
				for class := range classes.all() {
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

// candidates returns the rows that may match a sentence with these classes.
func (x *rowIndex) candidates(classes classSet) rowSet {
	if !classes.meets(x.opening) {
		return rowSet{}
	}
	met := x.spared
	for c := range classes.and(x.needed).all() {
		for n := range met {
			met[n] = met[n].with(x.meets[c][n])
		}
	}
	for _, rows := range met[1:] {
		met[0] = met[0].and(rows)
	}
	return met[0]
}
