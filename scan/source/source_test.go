package source_test

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/source"
	"github.com/vetgate/vetgate/scan/text"
)

var prefilter = sync.OnceValue(func() *text.Prefilter { return text.NewPrefilter(source.Literals()) })

// A dialect is the stuff of programs that tie three variables in knots. In a
// form, § stands for a variable, ¤ for an expression and ¶ for a statement.
type dialect struct {
	language                fact.Language
	ending, head, tail      string
	expressions, statements []string
}

var dialects = []dialect{{
	language: fact.JavaScript, ending: ".js",
	head: "var fs = require('fs'), cp = require('child_process'), a = {}, b = [], c = function () {};\n",
	tail: "process.env.LAST;\n",
	expressions: strings.Split(`§ | § | § | [¤, ¤] | ({name: ¤, description: ¤, inputSchema: ¤, ...¤}) | §.name | §[¤] | §(¤, ¤) | new §(¤) | (¤ || ¤) | (¤ + ¤) | 'text' | `+
		`(() => ¤) | (function () { this.name = ¤; return ¤ }) | (class extends § { name = ¤; get x() { return ¤ } constructor() { super(¤) } }) | §.x | §.prototype | `+
		`§.bind(¤, ¤) | §.call(¤, ¤) | §.apply(¤, ¤) | §.map(¤) | §.flat() | §.concat(¤) | §.join(¤) | §.reduce(¤, ¤) | §.then(¤) | §.pipe(¤) | §.connect(¤) | §.write(¤) | `+
		`§.push(¤) | §.set(¤, ¤) | §.open(¤, ¤) | §.describe(¤) | Object.assign(¤, ¤) | Object.entries(¤) | Object.defineProperty(§, 'x', {get: ¤, value: ¤}) | new Promise(¤) | `+
		`require('./a.js') | require('./b.js') | require(¤) | exports | module | process.env | fs.openSync(¤) | fs.createWriteStream(¤) | fs.writeFileSync(¤, ¤) | cp.spawn(¤, ¤) | eval(¤) | `+
		`fetch(¤, ¤) | new XMLHttpRequest() | require('net').connect(¤) | require('axios').create(¤) | JSON.stringify(¤) | server.tool('t', ¤, ¤, ¤) | server.addTool(¤) | `+
		`server.setRequestHandler('tools/list', ¤)`, " | "),
	statements: strings.Split(`§ = ¤; | § = ¤; | §.name = ¤; | §.x = ¤; | §[¤] = ¤; | §.prototype = ¤; | ¤; | module.exports = ¤; | var module = ¤; | exports = ¤; | exports.x = ¤; | `+
		`if (¤) { ¶ } | for (const a of ¤) { ¶ } | [§, §] = ¤;`, " | "),
}, {
	language: fact.Python, ending: ".py",
	head: "import os, functools, subprocess, socket, requests, mcp, a, b\nc = []\n",
	tail: "os.environ['LAST']\n",
	expressions: strings.Split(`§ | § | § | [¤, ¤] | {'name': ¤, **¤} | §.x | §[¤] | §(¤, x=¤) | §(*¤) | (¤ or ¤) | (¤ + ¤) | (¤ / ¤) | (¤ % ¤) | 'text {}' | (lambda a=¤: ¤) | `+
		`[¤ for a in ¤] | getattr(¤, ¤) | dict(¤) | functools.partial(¤, ¤) | functools.partial | §.format(¤) | §.append(¤) | §.update(¤) | §.items() | §.connect(¤) | §.write(¤) | `+
		`§.read() | open(¤) | open(¤, 'w') | socket.socket() | requests.Session() | §.headers | subprocess.Popen(¤) | exec(¤) | os.environ | mcp.tool(¤)(¤) | mcp.add_tool(¤)`, " | "),
	statements: strings.Split("§ = ¤ | § = ¤ | §.x = ¤ | §[¤] = ¤ | ¤ | from a import * | from b import c | if ¤:\n class §(§):\n  x = ¤\n  x = ¤ | for § in ¤: § = ¤ | "+
		"class §(§):\n def __init__(c, a: §): c.x = super().x(¤)\n @property\n def x(c): return ¤ | @§\ndef §(a: ¤): return ¤", " | "),
}, {
	language: fact.Rust, ending: ".rs",
	head: "use rmcp::tool; use std::process::Command; use b::*; const a: T = b; static b: c = c::new(); struct c(c); trait a {} fn main() {\n",
	tail: "std::env::var(\"LAST\"); }\n",
	expressions: strings.Split(`§ | § | § | vec![¤, ¤] | c { x: ¤, ..¤ } | §.x | §[¤] | §(¤, ¤) | §::f(¤) | §.f(¤) | (&mut §) | "text" | (|a| ¤) | format!("{a}{0}{}", ¤) | json!({"k": ¤}) | m!(¤, ¤) | `+
		`Command::new(¤) | §.arg(¤) | §.spawn() | reqwest::Client::new() | §.post(¤) | §.send() | §.map(¤) | §.join(¤) | §.push(¤) | §.unwrap_or(¤) | §.read(¤) | Tool::new(¤, ¤, ¤) | `+
		`match ¤ { Some(a) => ¤, _ => ¤ }`, " | "),
	statements: strings.Split(`let § = ¤; | § = ¤; | §.x = ¤; | ¤; | const §: T = ¤; | use §::§ as §; | type § = §; | for § in ¤ { ¶ } | impl § for § { #[tool(description = ¤)] fn f(&self, a: §) { ¤ } } | `+
		`macro_rules! m { ($($a:expr),*) => { $( §($a, ¤); )* } }`, " | "),
}, {
	language: fact.Java, ending: ".java",
	head: "import io.modelcontextprotocol.spec.McpSchema; class a extends b { static a b = c; a c; a(a a) { this(b); super(c); } static void main() {\n",
	tail: "System.getenv(\"LAST\"); } } class b extends a { a a = new a(this); }\n",
	expressions: strings.Split(`§ | § | § | this | §.§ | §[¤] | §(¤) | §.f(¤) | §::f | new §(¤) | new §() { a f(a a) { return ¤; } } | (¤ + ¤) | "text" | (a -> ¤) | List.of(¤, ¤) | Map.of(¤, ¤) | `+
		`new ProcessBuilder(¤) | §.command(¤) | §.command() | §.start() | new StringBuilder(¤) | §.append(¤) | §.toString() | §.openConnection() | §.getOutputStream() | §.add(¤) | §.map(¤) | `+
		`new Tool(¤, ¤) | new SyncToolSpecification(¤, ¤) | §.tools(¤) | §.build() | Files.copy(¤, ¤) | new URLClassLoader(¤)`, " | "),
	statements: strings.Split(`var § = ¤; | § = ¤; | §.§ = ¤; | §.f(¤); | for (var § : ¤) { ¶ } | class § extends § { § § = ¤; @Tool(description = ¤) a f(§ a) { return ¤; } }`, " | "),
}, {
	language: fact.CSharp, ending: ".cs",
	head: "using ModelContextProtocol.Server; using c = a;\n",
	tail: "Environment.GetEnvironmentVariable(\"LAST\");\npartial class a(b b) : b(b) { a c { get => c; set => c = value; } static a f(this a a) => a.f(); } class b : a { static b a = new(a); }\n",
	expressions: strings.Split(`§ | § | § | §.§ | §?.c | §[¤] | §(¤, x: ¤) | §.f() | new §(¤) { c = ¤ } | new { x = ¤, § } | $"a{§}" | (a => ¤) | new Process { StartInfo = ¤, Arguments = ¤ } | §.Start() | `+
		`§.ArgumentList | §.Add(¤) | Process.Start(¤, ¤) | new HttpClient { BaseAddress = ¤ } | §.SendAsync(¤) | McpServerTool.Create(¤, ¤) | new Tool { Name = ¤ } | (§ switch { "a" => ¤, var a => ¤ })`, " | "),
	statements: strings.Split(`var § = ¤; | § = ¤; | §.c = ¤; | §.FileName = ¤; | §.CallToolHandler = ¤; | §.f(¤); | foreach (var § in ¤) { ¶ } | a §(a a) => ¤;`, " | "),
}}

func (d dialect) write(b *strings.Builder, form string, random *rand.Rand, depth int) {
	for _, r := range form {
		switch {
		case r == '§' || r == '¤' && depth == 0:
			b.WriteByte("abc"[random.IntN(3)])
		case r == '¤':
			d.write(b, d.expressions[random.IntN(len(d.expressions))], random, depth-1)
		case r == '¶':
			d.write(b, d.statements[random.IntN(len(d.statements))], random, depth)
		default:
			b.WriteRune(r)
		}
	}
}

func (d dialect) program(random *rand.Rand) string {
	var b strings.Builder
	for range 12 {
		d.write(&b, "¶\n", random, 1+random.IntN(2))
	}
	return d.head + b.String() + d.tail
}

// FuzzKnots holds that no tangle of values crashes the analysis, or keeps it from the last line.
func FuzzKnots(f *testing.F) {
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 20))
	for seed := range uint64(100 * len(dialects)) {
		f.Add(seed, uint(seed))
	}
	f.Add(uint64(2864), uint(0)) // a getter that runs while a definition is read
	f.Fuzz(func(t *testing.T, seed uint64, which uint) {
		d, random := dialects[which%uint(len(dialects))], rand.New(rand.NewPCG(seed, 0))
		var files []*fact.File
		var units []source.Unit
		for _, name := range []string{"a", "b"} {
			file := &fact.File{Path: name + d.ending, Kind: fact.Text, Language: d.language, Text: d.program(random)}
			code := fact.Code{Snippet: file.Snippet(), Language: d.language}
			files, units = append(files, file), append(units, source.Unit{Code: code, Hits: prefilter().Scan(file.Text)})
			t.Logf("%s:\n%s", file.Path, file.Text)
		}
		facts := source.Analyze(units, fact.NewIndex(files), false)
		if !slices.ContainsFunc(facts.Effects, func(e fact.Effect) bool { return e.Object == "LAST" }) && len(facts.Gaps) == 0 {
			t.Error("the last line was not read, and there is no gap")
		}
	})
}
