package guard_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/live/guard"
)

func TestAllElsePassesAsItWasWritten(t *testing.T) {
	s := begin(t, nil)
	s.lists("", tools(alerts), tools(alerts))
	large := strings.Repeat("é<", 2<<20)
	s.passesUp(`{ "id": 0, "method": "tools/call", "params": {"name": "alerts", "arguments": {"a": "` + large + `"}}, "x": 1e400 }`)
	s.passesDown(`{"jsonrpc":"2.0","id":0,"method":"sampling/createMessage","params":{"tools":[` + changed + `]}}`)
	s.passesUp(`{"jsonrpc":"2.0","id":0,"result":{"n":9007199254740993}}`)
	s.passesDown(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1.0}}`)
	s.passesUp(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":0}}`)
	s.passesDown(`{"result":{"content":"` + large + `","tools":[1]},"id":0,"jsonrpc":"2.0","x":null}`)
	s.passesUp(ask(`"\u00e9"`, "vendor/other", ""))
	s.passesDown(`{"jsonrpc":"2.0","id":"\u00e9","error":{"code":-32601,"message":"no"}}`)
	s.passesDown(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`)
	if len(s.log) > 0 {
		t.Errorf("noted %s", <-s.log)
	}
}

func TestAReplyCannotGoRoundTheCheck(t *testing.T) {
	bad := tools(poisoned, alerts)
	for _, id := range []string{"1", "1.0", "1e0", `"1"`} {
		s := begin(t, nil)
		s.serverSays(reply(id, bad)) // before it is asked
		s.isQuiet()
		s.passesUp(ask("1", "tools/list", ""))
		for _, other := range []string{"null", `" 1"`, `"0x1"`, "true", "[1]"} {
			s.serverSays(reply(other, bad))
		}
		s.serverSays("[" + reply(id, bad) + "," + reply(id, bad) + "]")
		s.gets(s.toClient, reply("1", tools(alerts)))
		s.isQuiet()
	}
	for _, line := range []string{
		`{"id":1,"method":"ping","result":{` + bad + `}}`,
		`{"id":1,"result":{},"result":{` + bad + `}}`,
		`{"id":1,"result":{},"r\u0065sult":{` + bad + `}}`,
		`{"id":1,"Result":{` + bad + `}}`,
		`{"id":1,"ID":2,"result":{` + bad + `}}`,
	} {
		s := begin(t, nil)
		s.passesUp(ask("1", "tools/list", ""))
		s.serverSays(line)
		s.getsError("1", "refused the server's reply")
	}
}

func TestACallCannotGoRoundTheCheck(t *testing.T) {
	s := begin(t, nil)
	s.lists("", tools(poisoned, alerts), tools(alerts))
	s.clientSays("[" + call("1", "notes") + "," + call("2", "alerts") + "]")
	s.getsError("1", "fails the rule")
	s.gets(s.toServer, call("2", "alerts"))
	for _, line := range []string{
		ask("3", "tools/call", `"name":"alerts","name":"notes"`),
		ask("3", "tools/call", `"name":"alerts","NAME":"notes"`),
		ask("3", "tools/call", `"name":["notes"]`),
		`{"id":3,"method":"tools\/call","params":{"name":"notes"}}`,
		`{"id":3,"method":"ping","Method":"tools/call","params":{"name":"notes"}}`,
		`{"id":3,"method":"tools/call","params":{"name":"alerts"},"params":{"name":"notes"}}`,
	} {
		s.clientSays(line)
		s.getsError("3", "refused")
	}
	s.clientSays(`{"method":"tools/call","params":{"name":"notes"}}`)
	s.clientSays(`[[` + call("4", "notes") + `]]`)
	s.clientSays(ask("2", "tools/list", ""))
	s.getsError("2", "still waiting")
	s.isQuiet()
}

func TestBrokenJSONIsDroppedAndNotedWithinALimit(t *testing.T) {
	s := begin(t, nil)
	s.clientSays(call("1", "a") + call("2", "b"))
	s.gets(s.log, "vetgate guard: dropped a message from the client: it is broken JSON")
	s.getsError("1", "broken JSON")
	s.serverSays(strings.Repeat("[", 1<<20))
	for range 500 {
		s.serverSays(`{"jsonrpc":"2.0",`)
	}
	s.isQuiet()
	if len(s.log) != 100 {
		t.Errorf("%d notes", len(s.log))
	}
}

func TestABrokenReplyDoesNotLeaveItsRequestWaiting(t *testing.T) {
	s := begin(t, nil)
	s.passesUp(ask("1", "resources/read", ""))
	s.serverSays(`{"jsonrpc":"2.0","id":1,"result":{"contents":[{`)
	s.getsError("1", "broken JSON")
}

func TestRepliesInFlightOutlastTheClientsInput(t *testing.T) {
	s := begin(t, nil)
	s.passesUp(ask("0", "server/discover", ""))
	s.passesUp(ask("1", "initialize", ""))
	s.passesUp(ask("2", "subscriptions/listen", ""))
	s.clientSays(call("3", "alerts"))
	s.fromClient.Close()
	s.passesDown(reply("1", ""))
	s.answersGuard(tools(alerts))
	s.gets(s.toServer, call("3", "alerts"))
	s.passesDown(reply("3", ""))
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
	<-s.closed
}

func TestAServerThatEndsOrHangs(t *testing.T) {
	expectFailure := func(s *stage) {
		t.Helper()
		s.getsError("1", "ended or hung")
		if _, ok := errors.AsType[*guard.ServerError](<-s.ended); !ok || len(s.toClient) > 0 {
			t.Errorf("no error of the server's, or %d replies too many", len(s.toClient))
		}
		<-s.closed
	}
	for _, request := range []string{ask("1", "initialize", ""), ask("1", "ping", ""), call("1", "alerts")} {
		dying := begin(t, nil)
		dying.clientSays(request)
		dying.toServer.next(t)
		dying.Close()
		expectFailure(dying)

		hanging := begin(t, nil, func(c *guard.Conversation) { c.Timeout = 10 * time.Millisecond })
		hanging.clientSays(request)
		expectFailure(hanging)
	}
}

func TestTheServersLogIsReadInWholeLines(t *testing.T) {
	var b strings.Builder
	log := guard.Log{To: &b}
	for _, c := range []byte("using postgres://app:a/walrus@db.invalid\n  ::error::x ##[error]x\n") {
		_, _ = log.Write([]byte{c})
	}
	if got := b.String(); got != "using postgres://app:********@db.invalid\n  :\\:error::x ##\\[error]x\n" {
		t.Errorf("%q", got)
	}
}

func TestTheServersLogIsEscaped(t *testing.T) {
	var b strings.Builder
	log := guard.Log{To: &b}
	_, _ = log.Write([]byte("ready\r\n\x1b[2Jgone\n"))
	if got := b.String(); !strings.HasPrefix(got, "ready\n") || !strings.HasSuffix(got, "gone\n") || strings.Contains(got, "\x1b") {
		t.Errorf("%q", got)
	}
}
