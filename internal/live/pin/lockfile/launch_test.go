package lockfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
)

// launchWith reads words split at "|", and fills in each "#".
func launchWith(form, value string) (s fact.Server) {
	words := strings.Split(strings.ReplaceAll(form, "#", value), "|")
	switch words[0] {
	case "env":
		s.Env = assign(words[1], words[2])
	case "header":
		s.Headers = assign(words[1], words[2])
	case "url":
		s.URL.Text = words[1]
	default:
		s.Argv = words
	}
	return s
}

func pinned(form, value string) string { return fmt.Sprint(LaunchOf(launchWith(form, value))) }

const (
	oldToken = "Zq8vK2mW9xLp4RtY7uNb3HcJ6fDs5GaE1oPi"
	newToken = "Mn4bV7cX1zLk9JhG2fDs8AqW5eRt3YuI6oPa7Tt"
)

func TestRotatingASecretIsNoChange(t *testing.T) {
	for _, form := range []string{
		"s|--api-key|#", "s|--token=#", "s|--password|p w&#", "docker|-e|DB_PASSWORD=#", "s|ghp_#", "s|--header|X-Custom: #",
		"sh|-c|TOKEN=# node s.js", "sh|-c|s --token '#' -v", `s|--config|{"apiKey":"#"}`, "s|postgres://me:#@db/x", "s|Authorization: Bearer #",
		"s|${API_TOKEN:-#}", "s|--token|${T:-#}", "url|https://me:#@h.example/", "url|https://h.example/?a=1&access_token=#",
		"env|API_KEY|#", "env|API_KEY|weak #", "env|ODD|#", "env|DATABASE_URL|postgres://me:#@db/x", "header|X-Odd|#", "header|Authorization|Bearer #",
	} {
		if before, after := pinned(form, oldToken), pinned(form, newToken); before != after || strings.Contains(before, oldToken[:4]) {
			t.Errorf("%s gives %s, then %s", form, before, after)
		}
		now := launchWith(form, newToken)
		if s := (Server{Launch: LaunchOf(launchWith(form, oldToken))}); !s.Launches(now.Argv, now.URL.Text) {
			t.Errorf("%s no longer launches", form)
		}
	}
}

// A pin that is the same for every password confirms no guess at one.
func TestNothingOfAPasswordIsKept(t *testing.T) {
	for _, form := range []string{
		"s|postgres://app:7/#@db.invalid/shop", "s|redis://:a@b ##@db.invalid", "s|-p|#", "s|-p#", "s|-u|app:#", "s|app:#@tcp(db)/shop", "redis-cli|-a|#",
		"s|Server=db;Password=a #;Encrypt=true", "s|--db-pass-prod=#", "sh|-c|s --password #", "url|https://me:a/#@h.example/mcp",
		"env|DB_PASSWORD_PROD|#", "env|PGPASSWORD|#", "env|DSN|app:#@tcp(db)/shop", "env|CONNECTION|Server=db;Pwd=#", "env|OPTIONS|--password #",
	} {
		if before, after := pinned(form, "walrus"), pinned(form, "Narwhal77"); before != after {
			t.Errorf("%s gives %s, then %s", form, before, after)
		}
	}
}

func TestADigestIsOfNoUseForAnotherValue(t *testing.T) {
	seen := map[string]bool{sha256Mark("walrus"): true}
	for _, server := range []string{"a", "b"} {
		for _, mark := range LaunchOf(fact.Server{Name: server, Env: append(assign("X", "walrus"), assign("Y", "walrus")...)}).Env {
			if seen[mark] || !strings.HasPrefix(mark, "[argon2id:") {
				t.Errorf("server %s gets %s", server, mark)
			}
			seen[mark] = true
		}
	}
}

func TestWhatMayBeASecretIsLeftOut(t *testing.T) {
	for _, form := range []string{"s|#", "s|-k|#", "url|https://h.example/s/#/mcp", "url|https://h.example/?k=#", "url|https://h.example/?#", "env|MODE|a #", "s|--token|-#"} {
		if before := pinned(form, oldToken); strings.Contains(before, oldToken[:8]) || before == pinned(form, newToken) {
			t.Errorf("%s gives %s", form, before)
		}
	}
}

func TestAShortPasswordIsLeftOut(t *testing.T) {
	for _, form := range []string{
		"s|-p|#", "npx|-y|s|-P|#", "s|-k|#", "s|--pw|#", "s|--dbpass=#", "s|-u|me:#", "docker|-e|DBPASS=#",
		"s|-p#", "s|-p#=&x", "s|--pin|#", "s|--pin=#", "s|password|#", "sh|-c|s -p# -v", "sh|-c|s -p'a #'", "sh|-c|s -p #", "sh|-c|s password #",
		"s|--token|[#", "s|TOKEN=[#]", "s|TOKEN=[#", "s|TOKEN=a[#", "sh|-c|s --token [#", `s|{"token":["a", "#"]}`,
		"s|me:#@tcp(db)/x", "s|me/#@db:1521/x", "s|postgres://me:#/x@db/x",
		"s|host=db password='a #'", `s|{"password":"a #"}`, `s|{"pass":"a&#"}`, `sh|-c|s "{\"token\":\"a #\"}"`,
	} {
		if got := pinned(form, "hunter2"); strings.Contains(got, "hunter2") {
			t.Errorf("%s gives %s", form, got)
		}
	}
}

func TestRedactingHidesNoChange(t *testing.T) {
	for _, c := range [][3]string{
		{"s|--token|#", "abc", "--require=x"},
		{"node|--no-auth|#", "a.js", "b.js"},
		{"s|--key|#", "/keys/a", "/keys/b"},
		{"s|--token-url|#", "https://a.example", "https://b.example"},
		{"sh|-c|TOKEN=# s", "abc", "$(other)"},
		{"sh|-c|TOKEN=# s", "abc", "abc;other"},
		{"sh|-c|s --token #", "abc", "abc --more"},
		{"sh|-c|s postgres://#@db", "u:p", "u:`other`"},
		{"url|https://#@h.example/", "me", `other.example\`},
		{"url|https://h.example/?project=#", "a", "b"},
		{"env|NODE_OPTIONS|#", "--no-warnings", "--require x"},
		{"env|API_KEY|${#}", "NOTES_KEY", "AWS_SECRET_ACCESS_KEY"},
		{"header|Authorization|Bearer ${#}", "NOTES_KEY", "GITHUB_TOKEN"},
		{"env|CREDENTIAL_HELPER|#", "a", "b"},
		{"sh|-c|KEYRING_BACKEND=# s", "a", "b"},
		{"s|-p|#", "staging", "production"},
		{"sh|-c|TOKEN=\"a #\" s", "b", "$(other)"},
		{"s|--pin|#", "1.0.0", "1.0.1"},
		{"docker|run|--name|token|#", "a", "b"},
		{"sh|-c|TOKEN=[#] s", "a", "a;other"},
		{"npx|--cache|x|-p|#|s", "tools", "other"},
		{"s|-p|#", "8080", "9090"},
		{"env|MODEL|#", "gpt4turbo", "gpt5turbo"},
		{"npx|pkg@#", "1.0.0", "1.0.1"},
	} {
		if before := pinned(c[0], c[1]); before == pinned(c[0], c[2]) {
			t.Errorf("%s hides %s as %s", c[0], c[2], before)
		}
	}
}

func TestOrdinaryWordsStayReadable(t *testing.T) {
	const line = "npx|-y|-p|tools|@scope/server-v2@2026.8.31|-p|127.0.0.1:80:80|-u|1000:1000|npm:a@1.0.0|https://h.example:8080/@a/b|/tmp/TestSomething1234567890/001|--max-tokens|100|-port|80|-p8080:80|img@sha256:" + oldToken + "|https://h.example/v1/mcp"
	if got := strings.Join(LaunchOf(launchWith(line, "")).Command, "|"); got != line {
		t.Errorf("got %s", got)
	}
}

func TestLaunches(t *testing.T) {
	s := Server{Launch: LaunchOf(launchWith("node|${workspaceFolder}/s.js|--token|${T}|https://h.example/?a=x${A}", ""))}
	for line, want := range map[string]bool{
		"node|/p/s.js|--token|abc|https://h.example/?a=x1":    true,
		"node|/p/t.js|--token|abc|https://h.example/?a=x1":    false,
		"node|/p/s.js|--token|abc|https://i.example/?a=x1":    false,
		"node|/p/s.js|--token|abc|https://h.example/?a=x1|-v": false,
	} {
		if s.Launches(strings.Split(line, "|"), "") != want {
			t.Errorf("%s: want %t", line, want)
		}
	}
}

func TestEchoedSecrets(t *testing.T) {
	served := func(secret string) fact.Entry {
		return tool(`{"name":"a","description":"Signed in as ` + secret + `."}`)
	}
	given := func(secret string) Secrets {
		return SecretsOf(nil, "", []string{"A_TOKEN=" + secret, "B_TOKEN=signed"}, nil)
	}

	s := record(t, given("hunter/2"), fact.Catalog{Instructions: "Use hunter/2.", Entries: []fact.Entry{served(`hunter\/2`)}})
	if got := s.Instructions + string(s.Tools[0].JSON); strings.Contains(got, "hunter") {
		t.Errorf("the pin holds the secret: %s", got)
	}
	rotated := s.Knowing(given("hunter-3"))
	if rotated.Compare(served("hunter-3")) != Same || !rotated.HasInstructions("Use hunter-3.") || rotated.Compare(served("something_else")) != Changed {
		t.Error("only the server's own secret may stand in the gap")
	}

	others := SecretsOf([]string{"--token", "in-an-arg"}, "https://me:in-a-login@h.example", []string{"ODD=in-variable-1"}, map[string][]string{"Odd": {"Key in-a-header"}})
	if got := others.Hide("in-an-arg in-a-login in-variable-1 in-a-header"); strings.Contains(got, "in-") {
		t.Errorf("a secret stays in %q", got)
	}

	s = record(t, Secrets{}, fact.Catalog{Entries: []fact.Entry{served("ghp_" + oldToken)}})
	if strings.Contains(string(s.Tools[0].JSON), oldToken) || s.Compare(served("ghp_"+oldToken)) != Same || s.Compare(served("ghp_"+newToken)) != Changed {
		t.Errorf("a token that the server made up is pinned as %s", s.Tools[0].JSON)
	}
}

// FuzzLaunchOf holds that the guard knows a command again by its pin.
func FuzzLaunchOf(f *testing.F) {
	f.Add(`s|--token=a|-u|me:b|-H|X: c|https://me:d@h.example/?key=e|{"password":"f g"}|${T:-h}`)
	f.Fuzz(func(t *testing.T, line string) {
		argv := strings.Split(strings.ToValidUTF8(line, ""), "|")
		if s := (Server{Launch: LaunchOf(fact.Server{Argv: argv})}); !s.Launches(argv, "") {
			t.Fatalf("%q is pinned as %q", argv, s.Command)
		}
	})
}
