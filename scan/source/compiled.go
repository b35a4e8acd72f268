package source

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source/program"
)

// linkage holds the names that the files of Rust, Java or C# share. Build files
// say which of them may see which; here all may, and a name means each thing that
// has it. So no decoy can stand in for a library, and no odd layout hides a call.
type linkage struct {
	isLinked bool
	linked   []*module
	// declared holds the types and functions of all files, and aliases what they import.
	declared, aliases object
	// namespaces holds what each package, namespace or module declares, by the last part of its name.
	namespaces map[string]*value
	// extensions are C#'s extension methods.
	extensions object
	// heirs lists the classes that extend each class.
	heirs map[*object][]*value
	// pending is what must be evaluated though nothing needs it: what can be in any order, then the entry points.
	pending  [2][]chore
	forTests []chore
}

type chore struct {
	isTest bool
	do     func()
}

// loadCompiled loads a file along with all that is compiled with it: its Go package, or the whole target.
func (in *interpreter) loadCompiled(m *module) {
	files := in.linked
	if m.Embedded {
		files = []*module{m}
	} else if !in.isLinked {
		files = in.packages[m.At.File.Dir()]
	}
	shared := &scope{module: m, activation: new(activation)}
	for _, file := range files {
		in.parse(file)
		in.fuel += stepsAByte * len(file.Text)
		file.scope = &scope{parent: shared, module: file, activation: shared.activation}
		file.exports = live(func() *value { return in.exportsOf(shared) })
	}
	for part := range program.Tests + 1 {
		for _, file := range files {
			evaluate := func() { in.atTopLevel(file, func() { in.evalLater(file.program.Kids[part], file.scope) }) }
			switch {
			case len(file.program.Kids[part].Kids) == 0:
			case in.isLinked && part >= program.Start:
				in.pending[1] = append(in.pending[1], chore{file.isTest || part == program.Tests, evaluate})
			default:
				evaluate()
			}
			// A file's imports are its own. In Go, all else is the package's.
			if part == program.Imports {
				if file.scope = file.scope.child(); !in.isLinked {
					file.scope.declaresIn = shared
				}
			}
		}
		if in.isLinked && part == program.TypesAndFunctions {
			in.link(files)
		}
	}
}

// link makes the files' declarations known to one another. A test's give way to the target's own.
func (in *interpreter) link(files []*module) {
	for _, tests := range []bool{false, true} {
		for _, file := range files {
			if file.isTest != tests {
				continue
			}
			home := in.namespace(file.home()).object
			for name := range strings.SplitSeq(file.program.Text, ".") {
				in.namespace(strings.TrimSpace(name))
			}
			share := func(from *scope, into *object) {
				for i, name := range from.names {
					if slot := into.find(name); slot < 0 {
						into.add(name, from.values[i])
					} else if !tests {
						into.values[slot] = either(into.values[slot], from.values[i])
					}
				}
			}
			share(file.scope, &in.declared)
			if share(file.scope, home); in.language == fact.Rust {
				share(file.scope.parent, home) // a module offers what it imports
			}
			share(file.scope.parent, &in.aliases)
		}
	}
}

// home returns the last part of the name of a file's package, namespace or module.
func (m *module) home() string {
	if m.Language != fact.Rust {
		return m.program.Text[strings.LastIndexByte(m.program.Text, '.')+1:]
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(m.At.File.Path, ".rs"), "/mod")
	return strings.ReplaceAll(path.Base(strings.TrimSuffix(stem, "/src/lib")), "-", "_")
}

func (in *interpreter) namespace(name string) *value {
	if in.namespaces[name] == nil {
		in.namespaces[name] = &value{object: &object{missing: in.anywhere}}
	}
	return in.namespaces[name]
}

// anywhere returns all that a name may mean outside its own file.
func (in *interpreter) anywhere(name string) *value {
	v, _ := in.declared.get(name)
	if v = either(v, either(in.namespaces[name], in.fromLibrary(name))); v == nil {
		v, _ = in.aliases.get(name)
	}
	return v
}

func (in *interpreter) fromLibrary(name string) *value {
	if a := in.library.member(in.library.root, name); a != nil && name != "default" {
		return a.value
	}
	return nil
}

// linkedName looks up a name that no scope declares: as a member of the classes around it, and then anywhere.
func (in *interpreter) linkedName(name string, s *scope, at fact.Span) *value {
	if name == program.Everywhere {
		return in.namespace(name)
	}
	if holder := in.holderOf(name, s); holder != nil {
		return in.linkedMember(holder, name, at)
	}
	v := in.anywhere(name)
	if home := in.namespaces[s.module.home()]; home != nil && home.object.find(name) >= 0 {
		nearest, _ := home.object.get(name)
		v = either(nearest, in.fromLibrary(name))
	}
	in.copied += len(s.module.wildcards)
	for _, wildcard := range s.module.wildcards {
		for _, from := range wildcard.options() {
			if from.api == in.library.root || from.object != nil && from.object.missing != nil {
				continue // all of that has been looked through
			}
			if member := in.linkedMember(from, name, at); member != nil && !member.isOpaque() {
				v = either(v, member)
			}
		}
	}
	return v
}

// deferred returns the value of a constant or a static field. Whatever it does is done as its file loads.
func (in *interpreter) deferred(n *program.Node, s *scope) *value {
	var v *value
	isDone := false
	later := live(func() *value {
		if !isDone {
			in.atTopLevel(s.module, func() { v = in.eval(n.Kids[0], s) })
			isDone = true
		}
		return v
	})
	in.postpone(s.module, n.Text == program.Last, func() { later.forced() })
	return later
}

func (in *interpreter) postpone(m *module, isLast bool, do func()) {
	queue := &in.pending[0]
	if isLast {
		queue = &in.pending[1]
	}
	*queue = append(*queue, chore{m.isTest, do})
}

// catchUp does what is pending, but for a test's share, which waits for the tests' turn.
func (in *interpreter) catchUp() {
	for {
		queue := slices.IndexFunc(in.pending[:], func(chores []chore) bool { return len(chores) > 0 })
		if queue < 0 {
			return
		}
		next := in.pending[queue][0]
		if in.pending[queue] = in.pending[queue][1:]; next.isTest && !in.inTests {
			in.forTests = append(in.forTests, next)
		} else {
			next.do()
		}
	}
}
