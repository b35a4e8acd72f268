package lockfile

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/scan/fact"
)

// shop is the entry that release 0.1.0 pinned in version1-passwords.lock, with one text changed.
func shop(from, to string) (entry fact.Server, secrets Secrets, served *fact.Catalog) {
	change := func(s string) string { return strings.Replace(s, from, to, 1) }
	entry = fact.Server{Name: "shop", Argv: strings.Fields(change(
		"python3 s.py postgres://app:7/walrus1@db.invalid/shop -p walrus2 -u app:walrus3 app:walrus4@tcp(db)/shop -a walrus5 https://h.invalid/?space=eng"))}
	env := strings.Split(change("DB_PASSWORD_PROD=walrus-six,API_KEY=walrus seven,DATABASE_URL=postgres://app:walrus8@db.invalid/shop,UNITS=metric"), ",")
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		entry.Env = append(entry.Env, assign(name, value)...)
	}
	return entry, SecretsOf(entry.Argv, "", env, nil), &fact.Catalog{Instructions: change("Signed in with walrus seven."), Entries: []fact.Entry{
		tool(change(`{"name":"query","description":"Asks walrus-six at mysql://ro:narwhal@db.invalid/x.","inputSchema":{"type":"object"}}`)),
	}}
}

func TestAPinOfVersion1ChecksWhole(t *testing.T) {
	old, err := load(t, sampleOf(t, "version1-passwords"))
	if err != nil {
		t.Fatal(err)
	}
	// Pinning another config rewrites the lock, and must leave this pin as it is.
	path := filepath.Join(t.TempDir(), FileName)
	if _, err := Update(path, func(l *Lock) { l.Put(old.Servers...) }); err != nil {
		t.Fatal(err)
	}
	rewritten, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, pin := range slices.Concat(old.Servers, rewritten.Servers) {
		for from, to := range map[string]string{"": "", "metric": "imperial", "=eng": "=ops", "s.py": "t.py", "-a": "-v -a", "Asks": "Tells", "Signed": "Logged", "ro:narwhal": "ro:other"} {
			entry, secrets, catalog := shop(from, to)
			now, carried := record(t, secrets, *catalog), pin.ForLaunch(entry).ForCatalog(secrets, catalog)
			checks := reflect.DeepEqual(carried.Command, LaunchOf(entry).Command) && reflect.DeepEqual(carried.Env, LaunchOf(entry).Env) &&
				carried.Instructions == now.Instructions && reflect.DeepEqual(carried.Tools, now.Tools)
			knowing := pin.Knowing(secrets)
			guards := pin.Launches(entry.Argv, "") && knowing.HasInstructions(catalog.Instructions) && knowing.Compare(catalog.Entries[0]) == Same
			if checks != (from == to) || guards != (from == to || from == "metric") {
				t.Errorf("with %q for %q, it checks: %t, and guards: %t", to, from, checks, guards)
			}
			if shown := fmt.Sprint(carried.Launch, LaunchOf(entry), now.Instructions, string(now.Tools[0].JSON)); strings.Contains(shown, "walrus") || strings.Contains(shown, "narwhal") || strings.Contains(shown, "sha256") {
				t.Errorf("a password is in %s", shown)
			}
		}
	}
}
