package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/live/guard"
	"github.com/vetgate/vetgate/internal/live/livetest"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/vet"
)

func TestAPinnedServerIsHeldToItsPin(t *testing.T) {
	s := begin(t, pinOf(t, forecast, alerts))
	extra := livetest.Tool("extra", "Does more.")
	s.lists("", tools(changed, alerts, extra)+`,"x":1.50`, tools(alerts)+`,"x":1.50`)
	s.gets(s.log, `vetgate guard: hid tool "forecast": it has changed since it was pinned; vetgate check shows how`)
	s.gets(s.log, `vetgate guard: hid tool "extra": it is new since the server was pinned; vetgate check shows it`)
	s.refuses("forecast", "changed")
	s.refuses("extra", "new")
	s.refuses("unlisted", "does not list")
	s.allows("alerts")

	respelt := ` "tools" : [ {"inputSchema": {"type":"object"}, "description":"Gives the \u0066orecast.", "name":"forecast"} ] `
	s.lists("", respelt, respelt)
	s.allows("forecast")
}

func TestAnUnpinnedServerIsHeldToItsFirstWholeList(t *testing.T) {
	s := begin(t, nil)
	s.lists("", tools(forecast, poisoned)+`,"nextCursor":""`, tools(forecast)+`,"nextCursor":""`)
	s.lists(`"cursor":""`, tools(alerts), tools(alerts))
	s.refuses("notes", "fails the rule PROMPT-")
	s.allows("alerts")
	s.lists("", tools(changed, alerts, livetest.Tool("notes", "Keeps notes.")), tools(alerts))
	s.refuses("forecast", "changed")
	s.refuses("notes", "new")
}

func TestPoisonIsHiddenThoughPinnedUnlessWaived(t *testing.T) {
	begin(t, pinOf(t, poisoned)).lists("", tools(poisoned), tools())

	waiver := "{rule: %s, target: weather, reason: It is meant}"
	p, err := policy.Parse("policy.yaml", fmt.Appendf(nil, "version: 1\nwaivers: ["+waiver+","+waiver+"]", "PROMPT-OVERRIDE", "PROMPT-CONCEALMENT"))
	if err != nil {
		t.Fatal(err)
	}
	s := begin(t, nil, func(c *guard.Conversation) { c.Standard = guard.NewStandard("weather", nil, vet.Vetter{Policy: p}) })
	s.lists("", tools(poisoned), tools(poisoned))
}

func TestANameThatIsServedTwice(t *testing.T) {
	s := begin(t, pinOf(t, forecast))
	s.lists("", tools(changed, forecast), tools())
	s.refuses("forecast", "changed")
	s.lists("", tools(forecast)+`,"nextCursor":"2"`, tools(forecast)+`,"nextCursor":"2"`)
	s.lists(`"cursor":"2"`, tools(changed), tools())
	s.refuses("forecast", "changed")
}

func TestEntriesThatReadInTwoWaysAreHidden(t *testing.T) {
	for _, entry := range []string{
		`{"name":"a","name":"b"}`, `{"name":"a","Name":"b"}`, `{"name":"a","inputSchema":{"x":1,"x":2}}`, `{"name":1}`, `"a"`, `null`,
		`{"name":"a","Description":"` + poison + `"}`,
	} {
		begin(t, nil).lists("", tools(entry, alerts), tools(alerts))
	}
}

func TestAWordyNameStaysOutOfARefusal(t *testing.T) {
	s := begin(t, nil)
	s.lists("", tools(), tools())
	s.refuses(poison, "(withheld)")
}

func TestPromptsAreHeldToo(t *testing.T) {
	s := begin(t, pinOf(t, forecast, alerts))
	s.clientSays(ask("1", "prompts/get", `"name":"forecast"`))
	s.answersGuard(`"prompts":[` + changed + `]`)
	s.getsError("1", `prompt "forecast": it has changed`)
	s.passesUp(ask("2", "prompts/list", ""))
	s.serverSays(reply("2", `"prompts":[`+changed+","+alerts+`]`))
	s.gets(s.toClient, reply("2", `"prompts":[`+alerts+`]`))
	s.passesUp(ask("3", "prompts/get", `"name":"alerts"`))
}

func TestInstructions(t *testing.T) {
	greets := func(s *stage, method, served string, isShown bool) {
		t.Helper()
		s.passesUp(ask("0", method, ""))
		if whole := reply("0", `"a":1,"instructions":`+served); isShown {
			s.passesDown(whole)
		} else {
			s.serverSays(whole)
			s.gets(s.toClient, reply("0", `"a":1`))
		}
	}
	for _, method := range []string{"initialize", "server/discover"} {
		pinned, unpinned := begin(t, pinOf(t)), begin(t, nil)
		greets(pinned, method, `"Ask for a street."`, false)
		greets(pinned, method, `["Ask for a city."]`, false)
		greets(pinned, method, `"Ask for a city."`, true)
		greets(unpinned, method, `"`+poison+`"`, false)
		greets(unpinned, method, `"Ask for a city."`, true)
		greets(unpinned, method, `"Ask for a street."`, false)

		pinned.passesUp(ask("1", method, ""))
		pinned.serverSays(reply("1", `"Instructions":"`+poison+`"`))
		pinned.getsError("1", "another case")
	}
}

func TestAListThatCannotBeChecked(t *testing.T) {
	for served, reason := range map[string]string{
		tools() + "," + tools(poisoned):         "repeats a key",
		`"Tools":[` + poisoned + `]`:            "another case",
		`"toolſ":[` + poisoned + `]`:            "another case",
		`"tools":{"0":` + poisoned + `}`:        "not an array",
		tools(strings.Repeat("0,", 1e4) + "0"):  "over 10000 entries",
		tools(forecast) + `,"nextCursor":"two"`: "loop",
	} {
		s := begin(t, nil)
		s.lists("", tools()+`,"nextCursor":"two"`, tools()+`,"nextCursor":"two"`)
		s.passesUp(ask("1", "tools/list", `"cursor":"two"`))
		s.serverSays(reply("1", served))
		s.getsError("1", reason)
	}
}
