package secret

import "strings"

// A block is the variables or the headers of a config, in which a value of any name may be a secret.

// blockEnd returns where the block that a pair opens ends, or 0 if it opens none.
func (f *finder) blockEnd(p pair) int {
	switch f.at(p.next) {
	case '{', '[':
		return f.bracketEnd(p.next)
	case '\n':
		if p.sign == ':' {
			return f.indentedEnd(p)
		}
	}
	return 0
}

func (f *finder) bracketEnd(i int) int {
	for depth := 0; i < len(f.s); i++ {
		switch c := f.s[i]; {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i
			}
		case f.quoteAt(i) != "":
			i = f.valueAt(i, "").after() - 1
		}
	}
	return len(f.s)
}

// indentedEnd returns the end of the lines that YAML puts under a pair.
func (f *finder) indentedEnd(p pair) int {
	const deepest = 200
	before := f.s[max(p.start-deepest, 0):p.start]
	indent := len(before) - strings.LastIndexByte(before, '\n') - 1
	end := f.until(p.next, "\n")
	for limit := min(end+4*longestValue, len(f.s)); end < limit; {
		first := f.skip(end+1, " \t")
		if depth := first - end - 1; f.at(first) != '\n' && (depth < indent || depth == indent && f.at(first) != '-') {
			break
		}
		end = f.until(first, "\n")
	}
	return min(end, len(f.s))
}

// tableEnd returns the end of the TOML table whose header closes at i, or 0 if that is no block.
func (f *finder) tableEnd(i int) int {
	const longestName = 20
	before := f.s[max(i-longestName, 0):i]
	if f.at(i+1) != '\n' || !lists().blocks.has(before[strings.LastIndexAny(before, ".[")+1:]) {
		return 0
	}
	if n := strings.Index(f.s[i:], "\n["); n >= 0 {
		return i + n
	}
	return len(f.s)
}
