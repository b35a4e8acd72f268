package frozen

import (
	"testing"

	"github.com/vetgate/vetgate/scan/secret/secrettest"
)

const (
	random    = "q7Zp2Lm9Xw4Rt8Kv3Nb6Hs5Jd1Fg0YcUeAoI"
	keyHeader = "-----BEGIN " + "PRIVATE KEY-----"
)

func TestMaskHasNotChanged(t *testing.T) {
	secrettest.Expect(t, Mask, []string{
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
	})
}

func TestMaskCommandHasNotChanged(t *testing.T) {
	secrettest.Expect(t, MaskCommand, []string{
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
	})
}
