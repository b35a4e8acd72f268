package scan

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/text"
)

// dataToken matches a key with its colon, a string, a bracket or a comma.
var dataToken = text.Lazy(`["']?([\w -]+)["']?\s*[:=]|"(?:[^"\\]|\\.)*"?|[\[\]{},]`)

// keysAbove returns the words of the keys under which data ends, whether they nest by indentation or by brackets.
func keysAbove(data string) string {
	const reach = 4000
	var keys []string
	indent := reach
	for _, line := range slices.Backward(strings.Split(data[max(len(data)-reach, 0):], "\n")) {
		if own := len(line) - len(strings.TrimLeft(line, " \t-")); own < indent && (line != "" || indent == reach) {
			keys, indent = append(openKeys(line), keys...), own
		}
	}
	return strings.Join(text.Words(strings.Join(keys, " ")), " ")
}

// openKeys returns those of a line whose values go on past its end.
func openKeys(line string) []string {
	open := []string{""}
	for _, token := range dataToken().FindAllStringSubmatch(line, -1) {
		switch last := len(open) - 1; token[0] {
		case "[", "{":
			open = append(open, "")
		case "]", "}":
			open = open[:max(last, 1)]
		case ",":
			open[last] = ""
		default:
			if open[last] == "" {
				open[last] = token[1]
			}
		}
	}
	return open
}
