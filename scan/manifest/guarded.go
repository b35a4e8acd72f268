package manifest

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// StubPrefix opens a word that stands in for a guard's header or address, and names the variable that holds it.
const StubPrefix = "env:VETGATE_ARG_"

// StubVariable returns the name of the variable that a word stands in for.
func StubVariable(word string) (name string, isStub bool) {
	return strings.TrimPrefix(word, "env:"), strings.HasPrefix(word, StubPrefix)
}

// Stashed returns the member of the entry's env that a word stands in for, or nil.
func (e Entry) Stashed(word *document.Value) *document.Value {
	if name, isStub := StubVariable(word.Text); isStub {
		return e.Launch.Get("env", name)
	}
	return nil
}

// takeStashed returns what the guard will read in a word's place, which is then no variable of the server's.
func (e *Entry) takeStashed(word *document.Value) *document.Value {
	member := e.Stashed(word)
	if !member.Is(document.Scalar) {
		return word
	}
	e.Env = slices.DeleteFunc(e.Env, func(a fact.Assignment) bool { return a.Name == member.Key })
	return member
}

// A GuardCall is the command line of "vetgate guard", or of "vetgate probe", sorted out.
type GuardCall struct {
	flags []guardFlag
	// Inner is the argument at which the server's command starts, or with IsURL at which its address stands.
	Inner int
	IsURL bool
}

// A guardFlag has its value in the argument at index.
type guardFlag struct {
	name, value string
	index       int
}

// valuedFlags are the flags of the two commands that take a value.
var valuedFlags = strings.Fields("--lock --name --env -e --header -H --transport --policy --timeout --against --format -f --output -o --fail-on")

// ParseGuardCall takes the arguments from "guard" on, and reports whether they name a server.
func ParseGuardCall(args []string) (call GuardCall, ok bool) {
	for i := 1; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		if short := args[i]; len(short) > 2 && short[0] == '-' && short[1] != '-' && short[2] != '=' { // as in -eNAME
			flag, value, hasValue = short[:2], short[2:], true
		}
		switch {
		case args[i] == "--":
			call.Inner, call.IsURL = i+1, false
			return call, call.Inner < len(args)
		case !strings.HasPrefix(flag, "-") && !call.IsURL:
			call.Inner, call.IsURL = i, true
		case !strings.HasPrefix(flag, "-"): // what seemed an address opens a command
			call.IsURL = false
			return call, true
		case hasValue:
			call.flags = append(call.flags, guardFlag{flag, value, i})
		case slices.Contains(valuedFlags, flag) && i+1 < len(args):
			i++
			call.flags = append(call.flags, guardFlag{flag, args[i], i})
		}
	}
	return call, call.IsURL
}

// Values returns those of a flag, under any of its names.
func (c GuardCall) Values(names ...string) (values []string) {
	for _, flag := range c.flags {
		if slices.Contains(names, flag.name) {
			values = append(values, flag.value)
		}
	}
	return values
}

func (c GuardCall) last(flag string) string {
	if values := c.Values(flag); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// seeThroughGuard finds the real launch of a wrapped entry, so that wrapping is
// no change to it and hides nothing from the rules.
func (e *Entry) seeThroughGuard() {
	if len(e.Words) < 3 || e.Words[1].Text != "guard" || e.Address != nil {
		return
	}
	program := e.Words[0].Snippet()
	var args []string
	for _, word := range e.Words[1:] {
		args = append(args, word.Text)
	}
	call, ok := ParseGuardCall(args)
	if !ok || !strings.Contains(strings.ToLower(program.Text), "vetgate") && (call.last("--lock") == "" || call.last("--name") == "") {
		return
	}
	e.Inner, e.Guard = 1+call.Inner, &fact.Guard{
		Program: program, Lock: call.last("--lock"), Name: call.last("--name"), Policy: call.last("--policy"), Transport: call.last("--transport"),
	}
	if call.IsURL {
		e.URL, e.Inner = e.takeStashed(e.Words[e.Inner]).Snippet(), len(e.Words)
	}
	given := e.variables()
	for _, flag := range call.flags {
		word := &document.Value{Text: flag.value, At: e.Words[1+flag.index].At}
		switch name, value, hasValue := strings.Cut(flag.value, "="); {
		case flag.name == "--header" || flag.name == "-H":
			word = e.takeStashed(word)
			name, value, _ = strings.Cut(word.Text, ":")
			e.Headers = append(e.Headers, fact.Assignment{Name: name, Value: fact.Snippet{Text: strings.TrimPrefix(value, " "), At: word.At}})
		case flag.name != "--env" && flag.name != "-e":
		case hasValue:
			e.Env = append(e.Env, fact.Assignment{Name: name, Value: fact.Snippet{Text: value, At: word.At}})
		case !given[name] && !given[fact.EnvFile]: // the file may be what sets it
			e.Env = append(e.Env, passedOn(name, word))
		}
	}
}
