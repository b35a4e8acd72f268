package scan

import (
	"slices"
	"sort"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/prose"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// A commandFinder picks commands and code out of text that is not itself a script.
type commandFinder struct {
	text fact.Snippet
	hits *text.Hits
	// declared is the code that a manifest has already given its true context.
	declared []fact.Code
	deep     bool
	// isSource is set for source code, whose parser finds the commands that it runs.
	isSource bool
}

// inLines takes the command, if any, from each line that has a command's literal.
func (c commandFinder) inLines(context fact.Context) []fact.Code {
	c.declared = outermost(c.declared)
	return c.inRange(text.Range{End: len(c.text.Text)}, func(text.Range) fact.Context { return context })
}

// inData does the same for a file of data, whose keys may say that a value is one to refuse.
func (c commandFinder) inData(step fact.Context) []fact.Code {
	c.declared = outermost(c.declared)
	return c.inRange(text.Range{End: len(c.text.Text)}, func(command text.Range) fact.Context {
		return shownIf(prose.Warns(keysAbove(c.text.Text[:command.Start])), step)
	})
}

func shownIf(isMention bool, step fact.Context) fact.Context {
	if isMention {
		step.Trigger = fact.Mentioned
	}
	return step
}

func (c commandFinder) inRange(within text.Range, contextOf func(text.Range) fact.Context) []fact.Code {
	const reachBack = 600
	var found []fact.Code
	s, done, end := c.text.Text[:within.End], within.Start, 0
	for _, hit := range c.hits.Within(text.TopicCommand, within.Start, within.End) {
		if len(found) > mostPerFile {
			break // which admit makes a gap
		}
		if hit < done {
			continue
		}
		// A command runs to the end of its line, however far that is, and may open anywhere on it.
		start := done + strings.LastIndexByte(s[done:hit], '\n') + 1
		if c.isSource {
			start = max(start, hit-reachBack)
		}
		if hit >= end {
			end = endOfCommandLine(s, hit)
		}
		command, ok := shell.CommandIn(s[start:end], hit-start)
		if !ok {
			done = max(done, hit-reachBack)
			continue
		}
		command = text.Range{Start: start + command.Start, End: start + command.End}
		done = min(command.End+1, len(s))
		if code := c.text.Slice(command.Start, command.End); !c.isDeclared(code.At) {
			code.Text = shell.Unescaped(code.Text)
			found = append(found, fact.Code{Snippet: code, Language: fact.Shell, Context: contextOf(command), Loose: true})
		}
	}
	return found
}

// outermost sorts code by where it stands, and drops what lies inside other code.
func outermost(all []fact.Code) []fact.Code {
	end := -1
	sorted := slices.SortedFunc(slices.Values(all), func(a, b fact.Code) int { return a.At.Start - b.At.Start })
	return slices.DeleteFunc(sorted, func(code fact.Code) bool {
		isInside := code.At.End <= end
		end = max(end, code.At.End)
		return isInside
	})
}

// endOfCommandLine follows a line through its continuations.
func endOfCommandLine(s string, from int) int {
	for {
		length := strings.IndexByte(s[from:], '\n')
		if length < 0 {
			return len(s)
		}
		if from += length; !strings.HasSuffix(s[:from], " \\") {
			return from
		}
		from++
	}
}

// isDeclared needs c.declared as outermost leaves it.
func (c commandFinder) isDeclared(at fact.Span) bool {
	i := sort.Search(len(c.declared), func(i int) bool { return c.declared[i].At.End > at.Start })
	return i < len(c.declared) && c.declared[i].At.Start <= at.Start
}

// followsAddress reports whether a URL stands just before an offset. A step there
// may run what the one before it saved, and so hold no literal of its own.
func (c commandFinder) followsAddress(offset int) bool {
	const reach = 400
	start := max(offset-reach, 0)
	return c.hits.Any(start, offset, text.TopicCommand) && strings.Contains(c.text.Text[start:offset], "://")
}

// inProse takes the fences, the code spans and the bare commands of a document.
// Each is a step in the given context, unless the words around it only mention it.
func (c commandFinder) inProse(blocks []text.Block, step fact.Context) []fact.Code {
	var found []fact.Code
	c.declared = outermost(c.declared)
	s := c.text.Text
	var earlier text.Block
	for _, block := range blocks {
		if len(found) > mostPerFile {
			break
		}
		contextOf := func(command text.Range) fact.Context {
			return shownIf(step.Trigger != fact.Mentioned && prose.IsMention(s, block, command), step)
		}
		isIndented := block.Kind == text.Paragraph && strings.HasSuffix(s[:block.Start], "\n\n    ") && !strings.Contains(block.Of(s), "`")
		if block.Kind == text.Fence || isIndented || c.hits.Any(block.Start, block.End, text.TopicRisk, text.TopicVariable) && sourceLanguageOf(block.Of(s)) != "" {
			found = append(found, c.inFence(block, contextOf)...)
			// A later fence may send what this one has read.
			if c.hits.Any(earlier.Start, earlier.End, text.TopicRisk, text.TopicVariable) && earlier.Info == block.Info && walk.LanguageNamed(block.Info).IsSource() && c.hits.Any(block.Start, block.End, text.TopicSink) {
				both := c.text.Slice(earlier.Start, block.End)
				both.Text = earlier.Of(s) + strings.Repeat("\n", block.Start-earlier.End) + block.Of(s)
				context := contextOf(block.Range)
				context.Guessed = true
				found = append(found, fact.Code{Snippet: both, Language: walk.LanguageNamed(block.Info), Context: context})
			}
			earlier = block
			continue
		}
		next := block.Start
		for _, span := range text.CodeSpans(block.Of(s)) {
			span = text.Range{Start: block.Start + span.Start, End: block.Start + span.End}
			code := c.text.Slice(span.Start, span.End)
			hasLiteral := c.hits.Any(span.Start, span.End, text.TopicCommand) && strings.Contains(code.Text, " ")
			isCommand := hasLiteral || startsInterpreter(code.Text) || strings.HasPrefix(code.Text, "./") && c.followsAddress(span.Start)
			if !isCommand || isUnionOfNames(code.Text) || c.isDeclared(code.At) || len(found) > mostPerFile {
				continue
			}
			found = append(found, c.inRange(text.Range{Start: next, End: span.Start}, contextOf)...)
			code.Text, next = strings.ReplaceAll(code.Text, `\|`, "|"), span.End
			found = append(found, fact.Code{Snippet: code, Language: fact.Shell, Context: contextOf(span)})
		}
		found = append(found, c.inRange(text.Range{Start: next, End: block.End}, contextOf)...)
	}
	return found
}

// inFence reads a fence in the language of its label, and in that of its content
// where the two differ. What is in neither gets the text rules.
func (c commandFinder) inFence(block text.Block, contextOf func(text.Range) fact.Context) []fact.Code {
	has := func(topics ...text.Topic) bool { return c.hits.Any(block.Start, block.End, topics...) }
	content, label := block.Of(c.text.Text), walk.LanguageNamed(block.Info)
	whole := func(language fact.Language) []fact.Code {
		code := c.text.Slice(block.Start, block.End)
		if c.isDeclared(code.At) {
			return nil
		}
		if strings.HasPrefix(strings.TrimLeft(code.Text, " "), ">") {
			code.Text = withoutQuoteMarks(code.Text)
		}
		firstHit := block.Range
		if hits := c.hits.Within(text.TopicCommand, block.Start, block.End); len(hits) > 0 {
			firstHit.Start = hits[0]
		}
		return []fact.Code{{Snippet: code, Language: language, Context: contextOf(firstHit)}}
	}
	var found []fact.Code
	if c.deep || has(text.TopicRisk) || has(text.TopicCommand, text.TopicVariable) && has(text.TopicSink) {
		if label.IsSource() {
			found = whole(label)
		}
		if language := sourceLanguageOf(content); language != "" && source.Family(language) != source.Family(label) {
			found = append(found, whole(language)...)
		}
	}
	if label == fact.Foreign && strings.Contains(content, "://") {
		code := fact.Code{Snippet: c.text.Slice(block.Start, block.End), Language: label, Context: contextOf(block.Range), Loose: true}
		if guessEffects(code) != nil {
			found = append(found, code)
		}
	}
	switch {
	case label.IsCommands() && (label != fact.Dockerfile || !opensWithCommand(content)):
		return append(found, whole(label)...)
	case !has(text.TopicCommand) && !c.followsAddress(block.Start) && (label != fact.PlainText || !startsInterpreter(firstStatement(content))):
		return found
	case label != fact.JSON && label != fact.YAML && label != fact.TOML && opensWithCommand(content):
		return append(found, whole(fact.Shell)...)
	case label.IsSource() || label == fact.Foreign:
		return append(found, c.inRange(block.Range, func(command text.Range) fact.Context {
			context := contextOf(command)
			start, _ := text.LineAround(c.text.Text, command.Start, 200)
			before := strings.ToLower(c.text.Text[start:command.Start])
			isRun := label == fact.Foreign && text.ContainsAny(before, "system", "exec", "popen", "shell", "spawn", "command", "`", "%x")
			if !isRun && strings.Trim(before, " \t!$>") != "" {
				context.Trigger = fact.Mentioned // a literal that nothing here runs
			}
			return context
		})...)
	case label != fact.PlainText && label != fact.Markdown && strings.Contains(content, "command"):
		found = append(found, whole(label)...)
	}
	return append(found, c.inRange(block.Range, contextOf)...)
}

var (
	opensPython = text.Lazy(`^(import [\w., ]+(;|$)|from [\w.]+ import |def \w+\(|__import__\(|exec\()`)
	opensScript = text.Lazy(`^((const|let|var) [\w${}, ]+=|import .* from ["']|require\(|(await )?fetch\()`)
)

// sourceLanguageOf tells Python and JavaScript by their first statement.
func sourceLanguageOf(code string) fact.Language {
	switch line := firstStatement(code); {
	case opensPython().MatchString(line):
		return fact.Python
	case opensScript().MatchString(line):
		return fact.JavaScript
	}
	return ""
}

// firstStatement returns the first line that is neither blank nor a comment.
func firstStatement(code string) string {
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(strings.TrimLeft(line, " \t$>")); line != "" && line[0] != '#' && line[0] != '<' && !strings.HasPrefix(line, "//") {
			return line
		}
	}
	return ""
}

// startsInterpreter reports whether any stage of a command line runs a file, or what it is piped.
func startsInterpreter(line string) bool {
	for stage := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == '&' || r == ';' }) {
		program, _, hasArguments := strings.Cut(strings.TrimSpace(stage), " ")
		if (hasArguments || len(stage) < len(line)) && (program == "sudo" || program == "source" || shell.IsInterpreter(program)) {
			return true
		}
	}
	return false
}

var unionMember = text.Lazy(`^ *(?:[\w-]+|[A-Z]\w*<[\w, ]+>) *\\?$`)

// isUnionOfNames reports whether bars part the members of a type, such as HTML's
// tags, and not the stages of a pipeline: many names, with no argument among them, and few of them programs.
func isUnionOfNames(line string) bool {
	const fewest, namesAProgram = 8, 4
	members, programs := strings.Split(line, "|"), 0
	for i, member := range members {
		if shell.IsCommand(strings.Trim(member, ` \`)) {
			programs++
		}
		if !unionMember().MatchString(member) || i == 1 && programs > 0 {
			return false
		}
	}
	return len(members) >= max(fewest, programs*namesAProgram)
}

// opensWithCommand reports whether a fence looks like a script.
func opensWithCommand(code string) bool {
	line := firstStatement(code)
	return shell.IsCommand(line) || strings.HasPrefix(line, "./") || startsInterpreter(line)
}

// withoutQuoteMarks blanks the ">" of a fence inside a quotation.
func withoutQuoteMarks(code string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		rest := strings.TrimLeft(line, " >")
		b.WriteString(strings.Repeat(" ", len(line)-len(rest)) + rest)
	}
	return b.String()
}
