package source

import (
	"slices"
	"strconv"

	"github.com/vetgate/vetgate/scan/fact"
)

// slots map names to values, in the order in which the names were added.
type slots struct {
	names  []string
	values []*value
	index  map[string]int
	// borrowed is set while the index is that of other slots, which may have grown since.
	borrowed bool
}

// view returns the slots so far, in constant time. What is added to either afterwards is its own.
func (s *slots) view() slots {
	return slots{names: slices.Clip(s.names), values: slices.Clip(s.values), index: s.index, borrowed: true}
}

func (s *slots) find(name string) int {
	if s.index != nil {
		if i, ok := s.index[name]; ok && i < len(s.names) {
			return i
		}
		return -1
	}
	return slices.Index(s.names, name)
}

func (s *slots) add(name string, v *value) {
	const indexFrom = 12
	s.names, s.values = append(s.names, name), append(s.values, v)
	if s.index != nil && !s.borrowed {
		s.index[name] = len(s.names) - 1
	} else if len(s.names) >= indexFrom {
		s.index, s.borrowed = make(map[string]int, 2*len(s.names)), false
		for i, n := range s.names {
			s.index[n] = i
		}
	}
}

// An object is a record, a list, a module, a class or an instance of one.
type object struct {
	slots
	items  []*value
	isList bool
	// isResults is set for the list of a Go function's results.
	isResults bool
	// shuffled is set once a string among its items has lost its place.
	shuffled bool
	// isMerged is set for the record that stands for several, and isMerging for one that is being added to it.
	isMerged, isMerging bool
	// looks is what it has cost to search it, over all the times that it was dropped.
	looks int
	// rest is what any member that is not listed may be.
	rest *value
	// sum is any of the first members and items, and summed counts those.
	sum    *value
	summed [2]int
	// classes hold the members that it inherits.
	classes []*value
	isClass bool
	// declared is where a class is.
	declared *fact.Span
	// searched is the last search for a member that came here.
	searched int
	// instance stands for any instance of a class.
	instance *value
	// viewOf is the receiver of the methods that are reached through "super".
	viewOf *value
	// origins are those of all that it holds. They spread to its holder.
	origins []*fact.Origin
	holder  *object
	// missing finds what a module has defined since, or a package's submodule.
	missing func(name string) *value
	// fill sets the members of a literal that is parsed only when needed.
	fill func()
}

func newObject() *value { return &value{object: new(object)} }

func listOf(items ...*value) *value {
	list := &object{isList: true}
	list.push(items...)
	return &value{object: list}
}

// record builds an object of one member.
func record(name string, v *value) *value {
	r := newObject()
	r.object.set(name, v)
	return r
}

func (o *object) filled() *object {
	if fill := o.fill; fill != nil {
		o.fill = nil
		fill()
	}
	return o
}

func (o *object) get(name string) (*value, bool) {
	if i := o.filled().find(name); i >= 0 {
		return o.values[i], true
	}
	if o.isList && name != "" && name[0]-'0' < 10 {
		if i, err := strconv.Atoi(name); err == nil && i < len(o.items) {
			return o.items[i], true
		}
	}
	if o.missing != nil {
		v := o.missing(name)
		return v, v != nil
	}
	return nil, false
}

// set replaces a member, as a later entry of a literal does.
func (o *object) set(name string, v *value) {
	if i := o.find(name); i >= 0 {
		o.values[i] = v
		if i < o.summed[0] {
			o.sum = either(o.sum, v)
		}
	} else {
		o.add(name, v)
	}
	o.hold(v)
}

// merge adds v to what a member may be, since the order of stores is not known.
func (o *object) merge(name string, v *value) {
	old, _ := o.get(name)
	o.set(name, either(old, v))
}

func (o *object) push(items ...*value) {
	const mostItems = 4096
	dropped := map[*value]bool{} // a list that is spread into itself repeats a few items
	for _, item := range items {
		if len(o.filled().items) < mostItems {
			o.items = append(o.items, item)
			o.hold(item)
		} else if !dropped[item] {
			dropped[item] = true
			o.pushOutOfOrder(item)
		}
	}
}

// pushOutOfOrder adds an item to a list that has no room to keep its place.
func (o *object) pushOutOfOrder(item *value) {
	if o.shuffled && item.isText() && !isNotable(item) && !isAddress(item) && len(item.origins) == 0 {
		return // it would add nothing to the loss
	}
	if o.mergeRest(item); !o.shuffled && item.mayBeText() {
		o.shuffled = true
		o.mergeRest(new(value).lacking(fact.LostText))
	}
}

// mergeRest adds v under a key that is not known.
func (o *object) mergeRest(v *value) {
	o.rest = either(o.rest, v)
	o.hold(v)
}

func (o *object) hold(v *value) {
	if v != nil && v.object != nil && v.object != o {
		v.object.holder = o
	}
	for origins := v.taint(); o != nil && len(origins) > 0; o = o.holder {
		before := len(o.origins)
		if o.origins = fact.Union(o.origins, origins); len(o.origins) == before {
			return
		}
	}
}

// copyFrom spreads the members of v into o.
func (o *object) copyFrom(v *value) {
	for _, option := range v.options() {
		if option = option.forced(); option == nil || option.kind == isConstant {
			continue
		}
		from := option.object
		if from == nil {
			o.mergeRest(dataFrom(option.taint()...))
			continue
		}
		for i, name := range from.filled().names {
			if len(v.options()) == 1 {
				o.set(name, from.values[i])
			} else {
				o.merge(name, from.values[i])
			}
		}
		o.push(from.items...)
		o.mergeRest(from.rest.with(option.origins))
	}
}

// any returns what an unknown member of o may be. Each member is gone through once.
func (o *object) any() *value {
	o.filled()
	for part, members := range [][]*value{o.values, o.items} {
		for next := &o.summed[part]; *next < len(members); *next++ {
			o.sum = either(o.sum, members[*next])
		}
	}
	return either(o.rest, o.sum)
}

// elements lists what a loop over v sees: the items of a list, or the keys of
// a record.
func (in *interpreter) elements(v *value) []*value {
	var all []*value
	for _, option := range v.options() {
		o := option.object
		if o == nil {
			all = append(all, elementOf(option))
			continue
		}
		all = append(all, o.filled().items...)
		if !o.isList {
			for _, name := range o.names {
				all = append(all, textValue(name, nil))
			}
		}
		if o.rest != nil || len(option.origins) > 0 {
			all = append(all, o.rest.with(option.origins))
		}
	}
	in.copied += len(all)
	return all
}

// elementOf returns a piece of something opaque. A line of a .env file is one setting.
func elementOf(v *value) *value {
	if fact.Find(v.origins, fact.DotEnv) != nil {
		return dataFrom(narrow(v.origins, "")...)
	}
	return dataFrom(v.origins...)
}
