package shell

import (
	"slices"
	"strings"
)

type option struct {
	name  string
	value data
}

// arguments are a command's words, sorted into options and operands.
type arguments struct {
	options  []option
	operands []data
}

// get returns the value of the first option with one of the names.
func (a arguments) get(names ...string) (data, bool) {
	for _, o := range a.options {
		if slices.Contains(names, o.name) {
			return o.value, true
		}
	}
	return data{}, false
}

// all joins the values of every option with one of the names, a line each.
func (a arguments) all(names ...string) (data, bool) {
	var values []data
	for _, o := range a.options {
		if slices.Contains(names, o.name) {
			values = append(values, o.value)
		}
	}
	return joinedBy("\n", values), values != nil
}

// prepend makes the value of an option, if it is given, the first operand.
func (a *arguments) prepend(names ...string) {
	if value, ok := a.get(names...); ok {
		a.operands = append([]data{value}, a.operands...)
	}
}

// first returns the first operand, if there is one.
func (a arguments) first() []data { return a.operands[:min(1, len(a.operands))] }

func (a arguments) has(names ...string) bool {
	_, ok := a.get(names...)
	return ok
}

// parse sorts all of a command's arguments.
func (c *command) parse() arguments { return parseArguments(c.args, c.valued(), false) }

// parseLeading stops at the first operand, for a program that hands the rest on.
func (c *command) parseLeading() arguments { return parseArguments(c.args, c.valued(), true) }

func (c *command) valued() []string {
	if own, ok := tables().valued[c.name]; ok {
		return own
	}
	return tables().valued[tables().roles[c.name]]
}

func parseArguments(args []data, valued []string, leadingOnly bool) arguments {
	var a arguments
	for i := 0; i < len(args); i++ {
		word := args[i].text
		switch {
		case word == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case len(word) > 1 && word[0] == '-':
			options, open := splitOptions(args[i], valued)
			if open && i+1 < len(args) {
				i++
				options[len(options)-1].value = args[i]
			}
			a.options = append(a.options, options...)
		case leadingOnly:
			a.operands = args[i:]
			return a
		default:
			a.operands = append(a.operands, args[i])
		}
	}
	return a
}

// splitOptions reads "--name=value", "-OutFile" or a cluster such as "-fsSLo".
// It reports whether the last option still needs its value.
func splitOptions(word data, valued []string) (options []option, open bool) {
	name, value, hasValue := strings.Cut(word.text, "=")
	if strings.HasPrefix(name, "--") {
		return []option{{name, data{value, word.origins}}}, !hasValue && slices.Contains(valued, name)
	}
	// PowerShell's options may be cut short.
	if lower := strings.ToLower(word.text); len(lower) > 2 {
		if i := slices.IndexFunc(valued, func(name string) bool { return name == lower || len(lower) > 3 && strings.HasPrefix(name, lower) }); i >= 0 {
			return []option{{name: valued[i]}}, true
		}
	}
	if isCmdletOption(word.text) {
		return []option{{name: strings.ToLower(word.text)}}, false
	}
	for i := 1; i < len(word.text); i++ {
		letter := "-" + word.text[i:i+1]
		if slices.Contains(valued, letter) {
			return append(options, option{letter, data{word.text[i+1:], word.origins}}), i+1 == len(word.text)
		}
		options = append(options, option{name: letter})
	}
	return options, false
}

// isCmdletOption tells "-UseBasicParsing" and "-useb" from a cluster of letters.
func isCmdletOption(word string) bool {
	const longestCluster = 7
	return len(word) > longestCluster && strings.Trim(strings.ToLower(word[1:]), "abcdefghijklmnopqrstuvwxyz") == "" || strings.EqualFold(word, "-useb")
}
