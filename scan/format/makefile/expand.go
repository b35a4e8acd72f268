package makefile

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

const tooMuch = "its variables expand too far to be followed"

var (
	workLimit  = fact.NewLimit(8<<20, tooMuch)
	waysLimit  = fact.NewLimit(4096, tooMuch)
	depthLimit = fact.NewLimit(64, tooMuch)
)

// spend reports whether so many more bytes may be handled. If not, there is a gap.
func (r *reader) spend(bytes int) bool {
	r.work += bytes + 1
	return !r.Exceeds(workLimit, r.work, r.at)
}

// A choice is a variable with several values, or a condition, and the way that is being taken.
type choice struct {
	name        string
	taken, ways int
}

// choose returns the way to take at a choice. One that comes up twice in a line goes the same way.
func (r *reader) choose(name string, ways int) int {
	for _, c := range r.choices {
		if c.name == name {
			return min(c.taken, ways-1)
		}
	}
	if ways > 1 && r.spend(len(r.choices)) {
		r.choices = append(r.choices, choice{name: name, ways: ways})
	}
	return 0
}

// expandAll expands text in every way that its choices allow.
func (r *reader) expandAll(s string) []string {
	defer func(outer []choice) { r.choices = outer }(r.choices)
	r.choices = nil
	var all []string
	seen := map[string]bool{}
	for tried := 1; !r.Exceeds(waysLimit, tried, r.at); tried++ {
		if expanded := r.expand(s); !seen[expanded] {
			all, seen[expanded] = append(all, expanded), true
		}
		last := len(r.choices) - 1
		for last >= 0 && r.choices[last].taken+1 == r.choices[last].ways {
			last--
		}
		if r.choices = r.choices[:last+1]; last < 0 {
			break
		}
		r.choices[last].taken++
	}
	return all
}

func (r *reader) expand(s string) string {
	r.depth++
	defer func() { r.depth-- }()
	if !r.spend(len(s)) || r.Exceeds(depthLimit, r.depth, r.at) {
		return ""
	}
	var b strings.Builder
	for {
		start := strings.IndexByte(s, '$')
		if start < 0 || start+1 == len(s) {
			return b.String() + s
		}
		end := referenceEnd(s, start)
		b.WriteString(s[:start])
		switch reference := s[start+1 : end]; {
		case reference == "$":
			b.WriteByte('$')
		case len(reference) == 1:
			b.WriteString(r.value(reference))
		default:
			b.WriteString(r.reference(reference[1 : len(reference)-1]))
		}
		s = s[end:]
	}
}

// referenceEnd returns the offset after the reference whose "$" is at start.
func referenceEnd(s string, start int) int {
	if s[start+1] != '(' && s[start+1] != '{' {
		return start + 2
	}
	return cmp.Or(text.AfterCloser(s, start+1), len(s))
}

var (
	functionCall = text.Lazy(`^([a-z-]+)\s+`)
	shellName    = text.Lazy(`^[A-Za-z_]\w*$`)
	builtIn      = map[string]string{"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "c++", "AR": "ar", "SHELL": "/bin/sh", "CURDIR": "."}
)

func (r *reader) reference(inside string) string {
	if found := functionCall().FindStringSubmatch(inside); found != nil {
		return r.call(found[1], inside[len(found[0]):])
	}
	name, substitution, _ := strings.Cut(r.expand(inside), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	if !substitutes {
		return r.value(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return r.apply("patsubst", []string{from, to, r.value(name)})
}

func (r *reader) value(name string) string {
	values := r.variables[name]
	switch {
	case r.expanding[name]: // make refuses a variable that holds itself
	case len(values) > 0:
		r.expanding[name] = true
		defer delete(r.expanding, name)
		return r.expand(values[r.choose(name, len(values))])
	case builtIn[name] != "":
		return builtIn[name]
	case shellName().MatchString(name):
		return "${" + name + "}"
	}
	return ""
}

// call handles the functions that choose what to expand, or have an effect.
func (r *reader) call(name, inside string) string {
	var args []string
	for rest := inside; ; {
		comma := indexOutside(rest, ",")
		if comma < 0 {
			args = append(args, rest, "", "")
			break
		}
		args, rest = append(args, rest[:comma]), rest[comma+1:]
	}
	switch name {
	case "shell":
		line := r.expand(inside)
		r.run(line)
		return "$(" + line + "\n)"
	case "eval":
		r.evaluate(r.expand(inside))
		return ""
	case "guile":
		r.Unread(r.at, "it runs Scheme inside make")
		return ""
	case "foreach":
		var results []string
		for word := range strings.FieldsSeq(r.expand(args[1])) {
			results = append(results, r.with(map[string]string{strings.TrimSpace(args[0]): word}, strings.Join(args[2:max(len(args)-2, 2)], ",")))
		}
		return strings.Join(results, " ")
	}
	for i, arg := range args {
		args[i] = r.expand(arg)
	}
	switch name {
	case "call":
		parameters := map[string]string{}
		for i, arg := range args {
			parameters[strconv.Itoa(i)] = arg
		}
		return r.with(parameters, "$("+strings.TrimSpace(args[0])+")")
	case "if", "or", "and":
		if args = args[:len(args)-2]; name == "if" {
			args = append(args[1:], "", "")[:2]
		}
		return args[r.choose(inside, len(args))]
	case "file":
		if file, reads := strings.CutPrefix(args[0], "<"); reads {
			return "$(cat " + file + ")"
		}
		r.run("echo '" + strings.ReplaceAll(strings.Join(args[1:], ""), "'", `'\''`) + "' " + args[0])
		return ""
	}
	return r.apply(name, args)
}

// with expands s while some variables have other values.
func (r *reader) with(values map[string]string, s string) string {
	for name, value := range values {
		defer func(outer []string) { r.variables[name] = outer }(r.variables[name])
		r.variables[name] = []string{strings.ReplaceAll(value, "$", "$$")}
	}
	return r.expand(s)
}

// evaluate reads text as more of the Makefile.
func (r *reader) evaluate(more string) {
	if r.depth++; !r.Exceeds(depthLimit, r.depth, r.at) {
		current := r.current
		r.current = nil
		r.read(fact.Snippet{Text: more, At: r.at})
		r.current = current
	}
	r.depth--
}

// apply handles the functions on text. One that is not known gives back its last argument,
// as a filter that lets everything through would.
func (r *reader) apply(name string, args []string) string {
	eachWord := func(list string, change func(string) string) string {
		words := strings.Fields(list)
		for i := 0; i < len(words) && r.spend(len(args[0])+len(args[1])); i++ {
			words[i] = change(words[i])
		}
		return strings.Join(words, " ")
	}
	switch name {
	case "info", "warning", "error":
		return ""
	case "subst":
		if args[0] != "" && r.spend(strings.Count(args[2], args[0])*len(args[1])) {
			return strings.ReplaceAll(args[2], args[0], args[1])
		}
		return args[2] + args[1]
	case "patsubst":
		prefix, suffix, isPattern := strings.Cut(args[0], "%")
		return eachWord(args[2], func(word string) string {
			stem, hasPrefix := strings.CutPrefix(word, prefix)
			if stem, hasSuffix := strings.CutSuffix(stem, suffix); hasPrefix && hasSuffix && (isPattern || stem == "") {
				return strings.Replace(args[1], "%", stem, 1)
			}
			return word
		})
	case "addprefix":
		return eachWord(args[1], func(word string) string { return args[0] + word })
	case "addsuffix":
		return eachWord(args[1], func(word string) string { return word + args[0] })
	case "join":
		return args[0] + args[1]
	case "notdir":
		return eachWord(args[0], path.Base)
	case "strip":
		return strings.TrimSpace(args[0])
	case "value":
		return strings.Join(r.variables[args[0]], " ")
	case "firstword", "lastword", "word":
		return chosenWord(name, args)
	}
	return args[max(len(args)-3, 0)]
}

func chosenWord(function string, args []string) string {
	list, n := args[0], 1
	if function == "word" {
		list = args[1]
		n, _ = strconv.Atoi(strings.TrimSpace(args[0]))
	}
	words := strings.Fields(list)
	if function == "lastword" {
		n = len(words)
	}
	if n < 1 || n > len(words) || strings.Contains(list, "$(") {
		return list
	}
	return words[n-1]
}
