// Package buildkit_test holds the Dockerfile reader to BuildKit's parser. It is a module
// of its own, so that BuildKit is no dependency of vetgate's.
package buildkit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/dockerfile"
	"github.com/vetgate/vetgate/scan/text"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated files")

// describe writes an instruction so that the spaces between words, and the quotes of flags, make no difference.
func describe(keyword string, flags, args, documents []string) string {
	plain := strings.NewReplacer(`"`, "", "'", "", `\`, "", "`", "").Replace(strings.Join(flags, " "))
	return fmt.Sprintf("%s %q %q %q", strings.ToUpper(keyword), strings.Fields(plain), strings.Fields(strings.Join(args, " | ")), documents)
}

func ours(t *testing.T, saved string) []string {
	t.Helper()
	file := &fact.File{Text: text.Decode([]byte(saved))}
	var all []string
	for in := range dockerfile.Open(file.Snippet()).Instructions() {
		if len(in.Script.Text) != len(in.Script.At.Text()) {
			t.Errorf("in %q, %q is not as long as its place", saved, in.Script.Text)
		}
		var args, documents []string
		switch argv, isJSON := in.JSON(); in.Keyword {
		case "ENV", "ARG":
			for _, v := range in.Variables() {
				args = append(args, strings.TrimSuffix(v.Name+"="+v.Value, "="))
			}
		case "FROM", "COPY", "ADD":
			args = in.Operands()
		case "RUN", "CMD", "ENTRYPOINT", "SHELL":
			if args = argv; !isJSON {
				args = []string{in.Args.Text}
			}
		}
		for _, d := range in.Heredocs {
			documents = append(documents, d.Name, d.Body.Text)
		}
		all = append(all, describe(in.Keyword, in.Flags, args, documents))
	}
	return all
}

func theirs(saved string) ([]string, error) {
	result, err := parser.Parse(strings.NewReader(saved))
	if err != nil {
		return nil, err
	}
	var all []string
	for _, node := range result.AST.Children {
		if node.Value == "" {
			continue // a continuation and nothing more
		}
		var args, documents []string
		for _, d := range node.Heredocs {
			documents = append(documents, d.Name, strings.ReplaceAll(d.Content, "\r\n", "\n"))
		}
		for strings.EqualFold(node.Value, "ONBUILD") && node.Next != nil {
			node = node.Next.Children[0]
		}
		for next := node.Next; next != nil; next = next.Next {
			switch strings.ToUpper(node.Value) {
			case "ENV":
				args, next = append(args, strings.TrimSuffix(next.Value+"="+next.Next.Value, "=")), next.Next.Next
			case "ARG":
				args = append(args, strings.TrimSuffix(next.Value, "="))
			case "FROM", "COPY", "ADD", "RUN", "CMD", "ENTRYPOINT", "SHELL":
				args = append(args, next.Value)
			}
		}
		all = append(all, describe(node.Value, node.Flags, args, documents))
	}
	return all, nil
}

// compare reports whether BuildKit takes the file. One that it refuses builds nothing.
func compare(t *testing.T, saved string) bool {
	t.Helper()
	want, err := theirs(saved)
	if got := ours(t, saved); err == nil && !slices.Equal(got, want) {
		t.Fatalf("%q\n got: %s\nwant: %s", saved, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
	}
	return err == nil
}

var instructions = []string{
	"FROM a:1 AS b", "from --platform=$P a", "RUN a | b", "rUn --mount=type=bind,source=\"a b\" --network=none c", "RUN -- --a",
	`RUN ["a", "b c"]`, `RUN ["a", 'b']`, `RUN [ -f a ] && b`, `CMD ["a\u0020b"]`, "ENTRYPOINT a b", `SHELL ["a", "-c"]`,
	"ONBUILD RUN --a b c", "onbuild copy a b", `COPY ["a b", "c"]`, "ADD --chmod=1 a b c", "HEALTHCHECK --interval=1s CMD a",
	"ENV A b c", `ENV A="b c" D='e f' G=h\ i`, "ENV A=", "ARG A", `ARG A=b C="d e"`, "LABEL a=b", "WORKDIR /a b", "RUN a # b",
	`RUN a\\`, "RUN a``", "# a", "# a \\", "", "  \t", "# escape=`", "UNKNOWN a",
	"RUN <<E\nRUN a \\\n# b\n\nE", "RUN <<-E\n\ta\n\tE", "RUN a <<E b 3<<'F'\na\n E\nE\nb\nF", "RUN cat << E\nRUN a\nE", `COPY <<"E" /a` + "\nFROM b\nE",
	"ONBUILD RUN <<E\nRUN a\nE", "RUN a '<<E'\nRUN b\nE", "RUN a<<E\nRUN b\nE", "RUN a <<<E\nRUN b\nE", "CMD <<E\nRUN a\nE", `RUN ["a", "<<E"]` + "\nRUN b\nE",
	"RUN a \\<<E\nRUN b\nE", "RUN <<E\\F\nRUN a\nEF", "RUN a \"b <<E c\"\nRUN b\nE", "RUN <<E>a\nRUN b\nE\nE>a", "RUN <<- E\nRUN b\nE", "RUN a $((1 <<E ))\nRUN b\nE",
	"RUN a ${B:- <<E }\nRUN b\nE", "RUN <<E it's\nRUN b\nE", "RUN <<E ${\nRUN b\nE", "RUN <<$E\nRUN b\n$E",
	"RUN <<E ${A:0:1}\nRUN b\nE", "RUN <<E ${A%b} ${A/b/c} ${A:-d}\nRUN b\nE", "RUN <<E ${A/b}\nRUN b\nE",
}

func TestWrittenFiles(t *testing.T) {
	for _, instruction := range instructions {
		for _, file := range []string{"FROM a\n" + instruction + "\nRUN z\n", instruction + "\nRUN y `\n z"} {
			if !compare(t, file) || !compare(t, "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n")) {
				t.Errorf("BuildKit refuses %q", file)
			}
		}
	}
}

func TestGeneratedFiles(t *testing.T) {
	const files = 20_000
	random, taken := rand.New(rand.NewPCG(*seed, 0)), 0
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range files {
		head := pick("", "", "# escape=`\n", "#ESCAPE = ` \n", "# syntax=a\n # escape=`\n", "# a\n# escape=`\n", "\n# escape=`\n", "# a=b\n# escape=`\n", "# escape=\\\n")
		file := head
		for range 1 + random.IntN(5) {
			line := pick(instructions...)
			for range random.IntN(3) {
				at := random.IntN(len(line) + 1)
				line = line[:at] + pick(`\`, `\`, "`") + pick("", " ", "\t ") + "\n" + pick("", "", "\n", " \n", "# a\n", "  # a \\\n", "\\\n") + line[at:]
			}
			file += pick("", "", " ", "\t") + line + "\n"
		}
		if random.IntN(4) == 0 {
			file = pick("", "\ufeff") + strings.ReplaceAll(file, "\n", "\r\n")
		}
		if compare(t, file) {
			taken++
		}
	}
	if taken < files/4 {
		t.Errorf("BuildKit took only %d files of %d", taken, files)
	}
}
