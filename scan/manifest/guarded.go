package manifest

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
)

// guardFlags are the flags of "vetgate guard" that take a value.
var guardFlags = []string{"--lock", "--name", "--env", "--header", "-H", "--transport", "--policy", "--timeout"}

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

// A guardCall is the words of "vetgate guard", sorted out.
type guardCall struct {
	flags map[string][]*document.Value
	// inner is where the server's command starts, or with isURL where its address stands.
	inner int
	isURL bool
}

func parseGuardCall(words []*document.Value) (call guardCall, ok bool) {
	call.flags = map[string][]*document.Value{}
	for i := 2; i < len(words); i++ {
		flag, value, hasValue := strings.Cut(words[i].Text, "=")
		switch {
		case words[i].Text == "--" && !call.isURL:
			call.inner = i + 1
			return call, call.inner < len(words)
		case !strings.HasPrefix(flag, "-") && !call.isURL:
			call.inner, call.isURL = i, true
		case !strings.HasPrefix(flag, "-"): // what seemed an address opens a command
			call.isURL = false
			return call, true
		case hasValue:
			call.flags[flag] = append(call.flags[flag], &document.Value{Text: value, At: words[i].At})
		case slices.Contains(guardFlags, flag) && i+1 < len(words):
			i++
			call.flags[flag] = append(call.flags[flag], words[i])
		}
	}
	return call, call.isURL
}

func (c guardCall) last(flag string) string {
	if values := c.flags[flag]; len(values) > 0 {
		return values[len(values)-1].Text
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
	call, ok := parseGuardCall(e.Words)
	if !ok || !strings.Contains(strings.ToLower(program.Text), "vetgate") && (call.last("--lock") == "" || call.last("--name") == "") {
		return
	}
	e.Inner, e.Guard = call.inner, &fact.Guard{
		Program: program, Lock: call.last("--lock"), Name: call.last("--name"), Policy: call.last("--policy"), Transport: call.last("--transport"),
	}
	if call.isURL {
		e.URL, e.Inner = e.takeStashed(e.Words[call.inner]).Snippet(), len(e.Words)
	}
	for _, header := range slices.Concat(call.flags["--header"], call.flags["-H"]) {
		header = e.takeStashed(header)
		name, value, _ := strings.Cut(header.Text, ":")
		e.Headers = append(e.Headers, fact.Assignment{Name: name, Value: fact.Snippet{Text: strings.TrimPrefix(value, " "), At: header.At}})
	}
	given := e.variables()
	for _, variable := range call.flags["--env"] {
		if name, value, hasValue := strings.Cut(variable.Text, "="); hasValue {
			e.Env = append(e.Env, fact.Assignment{Name: name, Value: fact.Snippet{Text: value, At: variable.At}})
		} else if !given[name] && !given[fact.EnvFile] { // the file may be what sets it
			e.Env = append(e.Env, passedOn(name, variable))
		}
	}
}
