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
