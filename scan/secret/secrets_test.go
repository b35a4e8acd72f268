package secret

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/text"
)

const random = "q7Zp2Lm9Xw4Rt8Kv3Nb6Hs5Jd1Fg0YcUeAoI"

const keyHeader = "-----BEGIN " + "PRIVATE KEY-----"

func TestAt(t *testing.T) {
	p := text.NewPrefilter(map[text.Topic][]string{text.TopicSecret: Literals()})
	for token, want := range map[string]string{
		"ghp_" + random:                    "GitHub token",
		"sk-" + random:                     "model API key",
		"sk-ant-" + random + random:        "Anthropic key",
		keyHeader + "\n" + random + random: "private key",
		"ghp_" + random[:20]:               "",
		"ghp_" + random + "EXAMPLE":        "",
		"ghp_" + strings.Repeat("ab", 18):  "",
		keyHeader + "\n...":                "",
	} {
		kind, length := At(token + `" rest`)
		if kind != want || want != "" && length != len(token) || !p.Finds(token) {
			t.Errorf("%q: got %q of length %d, want %q; the prefilter finds it: %t", token, kind, length, want, p.Finds(token))
		}
	}
}

func TestMask(t *testing.T) {
	// What stands between « and » must turn to stars, and nothing else.
	for _, marked := range []string{
		"é ghp_«" + random + "» and ghp_«" + random + "»",
		"sk-ant-«" + random + "--" + random + "»",
		keyHeader + `«\n` + random + random + `\n` + random + `\nQq==»\n-----END`,
		`API_KEY="q7Zp«2Lm9Xw4R»"`,
		`["--token", "q7Zp«2Lm9Xw4R»"]`,
		"Authorization: Bearer q7Zp«2Lm9Xw4R»",
		"postgres://app:«hunter»@db.example/app",
		"curl -u me:q7Zp«2Lm9Xw4R» https://api.example",
		"git clone https://q7Zp«2Lm9Xw4R»@git.example/a",
		"docker run -u 1000:1000 a; open https://login.bank.example@other.example",
		"token = process.env.TOKEN_2",
		"the password is required for task-runner",
		"https://db.example:5432/a@b",
	} {
		var plain, want string
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if plain += part; i%2 == 1 {
				part = strings.Repeat("*", len(part))
			}
			want += part
		}
		if got := Mask(plain); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}
