package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source/program"
)

// Which item a search of a list finds.

// findInList returns the item that a test of the tool's name picks or, failing that, any.
func (in *interpreter) findInList(c *call) *value {
	picked, isByName := in.findInTable(c), false
	if picked != nil {
		return picked
	}
	if callback := c.arg(0); callback != nil && callback.closure != nil {
		in.forEach(in.elements(c.receiver), func(item *value) {
			outcome := in.apply(callback, c.again(item))
			if isByName = isByName || outcome == no || outcome == yes; outcome == yes {
				picked = item
			}
		})
	}
	if picked == nil {
		picked = c.receiver.object.any()
	}
	if isByName {
		return cmp.Or(in.asCalledTool(picked, c), picked)
	}
	return picked
}

// findInTable follows find(row => row.key === known) in a list that is too long for one value
// to stand for all of it. A key can be changed out of sight, so the rows that hold a function,
// a command, a sensitive path or a stranger's address stay among the choices. It returns nil for any other search.
func (in *interpreter) findInTable(c *call) (found *value) {
	const shortest = 32
	f, table := c.arg(0).function(), c.receiver.object.filled()
	if len(table.items) < shortest || f == nil || len(f.node.Func.Params) != 1 || f.node.Func.Body.Kind != program.Return {
		return nil
	}
	test, row := f.node.Func.Body.Kids[0], f.node.Func.Params[0].Pattern
	if test == nil || row == nil || test.Kind != program.Equal || test.Text != "==" {
		return nil
	}
	key, other := test.Kids[0], test.Kids[1]
	if key == nil || key.Kind != program.Member || len(key.Kids) != 1 || rootName(key) != row.Text || key.Kids[0].Kind != program.Name || rootName(other) == "" || rootName(other) == row.Text {
		return nil
	}
	wanted := in.eval(other, f.scope)
	name, known := wanted.known()
	if !known || wanted.kind != isString {
		return nil
	}
	isFunction := func(v *value) bool { return v.function() != nil }
	isRisky := func(s *value) bool {
		return mayBeCommand(s) && (shell.IsCommand(s.text) || strings.Contains(s.text, "|")) || isNotable(s) && notablePaths().Finds(" "+s.text) ||
			isWebAddress(s.text) && fingerprints.PartyAt(s.text) > fingerprints.Established
	}
	var kept *value
	for _, item := range table.items {
		if item == nil || item.object == nil {
			return nil
		}
		in.copied++
		own, _ := item.object.get(key.Text)
		if text, known := own.known(); known && text == name {
			found = either(found, item)
		} else if !known || slices.ContainsFunc(item.object.values, isFunction) || item.holds(isRisky, 1) {
			kept = either(kept, item)
		}
	}
	if found == nil {
		return nil
	}
	return either(either(found, kept), table.rest)
}

// rootName returns the variable that a node is, or is a named member of at any depth.
func rootName(n *program.Node) string {
	for n != nil && n.Kind == program.Member && len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	if n == nil || n.Kind != program.Name {
		return ""
	}
	return n.Text
}

// asCalledTool returns a record that a search has found, if the search is for the called tool's name.
// It then has that name, which decides a branch as the request's does.
func (in *interpreter) asCalledTool(found *value, search *call) *value {
	isInstance := func(v *value) bool { return v.closure != nil || v.object != nil && v.object.classes != nil }
	if !in.dispatching || search.arg(0).function() == nil || slices.ContainsFunc(found.options(), isInstance) {
		return nil
	}
	name := &value{kind: isToolName, text: in.intake.tool.Name}
	if in.apply(search.arg(0), search.again(record("name", name))) != yes {
		return nil
	}
	called := newObject()
	called.object.copyFrom(found)
	called.object.set("name", name)
	return called
}
