package secret_test

import (
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/secret"
)

func TestMaskCommand(t *testing.T) {
	// What stands between « and » is to be starred out.
	for _, marked := range []string{
		"pip install -i https://me:«p@ss»@index.example/simple flask",
		"git clone https://«abcdef»@git.example/a.git",
		"npx server --token «hunter» --api-key=«plain» --password '«two words»' --port 80",
		`API_KEY=«abc» DB_PASSWORD="«two words»" GITHUB_PAT=«x» AWS_SECRET_ACCESS_KEY=«a/b» npm start`,
		`claude mcp add -e "SLACK_TOKEN=«two words»" chat -- npx chat`,
		`curl -H "Authorization: Bearer «abc»" -H 'X-Api-Key: «def»' -u me:«pw» https://api.example/?token=«ghi»&page=2`,
		`claude mcp add-json a '{"env":{"API_KEY":"«abc»"}}'`,
		`{"args": ["server", "--token","«abc»", "--api-key", "«two words»", "--no-auth", "--port", "80"]}`,
		"npm config set //registry.example/:_authToken «abc»",
		"{args: [server, --token, «abc», --pin, «1234», -v], env: {API_KEY: «abc», MODE: fast}}",
		"npx server --pin «1234» --spin 3",
		"docker login -u me -p «abc» registry.example",
		"mysql -P3306 -p«abc» shop; mysql -p shop; sshpass -p «abc» ssh host.example",
		"aws configure set aws_secret_access_key «abc» && aws configure set region eu",
		`echo «abc» | docker login --password-stdin; curl -b "sid=«abc»" https://api.example`,
		`$env:API_KEY = '«abc»'`,
		"pip install keyring==25.0 oauth==1.0 'tiktoken==0.7' && npm i next-auth@4 jsonwebtoken express",
		`API_KEY=$API_KEY npx server --token "${TOKEN}" --no-auth --verbose`,
		"docker run -u 1000:1000 -p 80:80 example/auth:1.2 && git clone ssh://git@git.example/a",
	} {
		var command, want string
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if command += part; i%2 == 1 {
				part = strings.Repeat("*", len(part))
			}
			want += part
		}
		if got := secret.MaskCommand(command); got != want {
			t.Errorf("\n got: %s\nwant: %s", got, want)
		}
	}
}
