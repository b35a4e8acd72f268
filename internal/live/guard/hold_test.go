package guard_test

import (
	"fmt"
	"testing"

	"github.com/vetgate/vetgate/internal/live/livetest"
)

func TestACallBeforeAnyListWaitsForTheGuardsOwn(t *testing.T) {
	s := begin(t, pinOf(t, forecast, alerts))
	s.clientSays(call("1", "alerts"))
	s.clientSays(call("2", "forecast"))
	s.clientSays(call("3", "alerts"))
	first := s.toServer.next(t)
	s.isQuiet() // other traffic does not wait
	s.serverSays(reply("1", `"content":[]`))
	s.isQuiet() // nor can the server answer what it has not been asked
	s.serverSays(reply(livetest.Member(first, "id"), tools(alerts)+`,"nextCursor":""`))
	if second := s.answersGuard(tools(changed)); livetest.Member(second, "params") != `{"cursor":""}` {
		t.Errorf("asked with %s", second)
	}
	s.gets(s.toServer, call("1", "alerts"))
	s.gets(s.toServer, call("3", "alerts"))
	s.getsError("2", "changed")
	s.isQuiet()
}

func TestTheGuardAsksInTheClientsEra(t *testing.T) {
	const era = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}`
	s := begin(t, nil)
	s.clientSays(ask("1", "tools/call", `"name":"alerts","_meta":{"progressToken":5,`+era+`}`))
	if got := livetest.Member(s.answersGuard(tools(alerts)), "params"); got != `{"_meta":{`+era+`}}` {
		t.Errorf("asked with %s", got)
	}
}

func TestANoticeOutdatesTheList(t *testing.T) {
	s := begin(t, nil)
	s.lists("", tools(forecast), tools(forecast))
	s.passesDown(notice)
	s.clientSays(call("1", "forecast"))
	s.answersGuard(tools(changed))
	s.getsError("1", "changed")

	s.passesDown(notice)
	s.clientSays(call("2", "forecast"))
	s.answersGuard(tools(forecast))
	s.gets(s.toServer, call("2", "forecast"))
}

func TestANoticeBetweenPagesOutdatesTheList(t *testing.T) {
	s := begin(t, pinOf(t, forecast))
	s.clientSays(call("1", "forecast"))
	s.answersGuard(tools(forecast) + `,"nextCursor":"2"`)
	second := s.toServer.next(t)
	s.passesDown(notice)
	s.clientSays(call("2", "forecast"))
	s.isQuiet()
	s.serverSays(reply(livetest.Member(second, "id"), tools()))
	s.gets(s.toServer, call("1", "forecast"))
	s.answersGuard(tools(changed))
	s.getsError("2", "changed")
}

func TestPartOfAListIsNotEnoughForACall(t *testing.T) {
	s := begin(t, pinOf(t, forecast))
	s.lists("", tools(forecast), tools(forecast))
	s.lists(`"cursor":"stray"`, tools(forecast), tools(forecast))
	s.clientSays(call("1", "forecast"))
	s.answersGuard(tools(forecast, changed))
	s.getsError("1", "changed")
}

func TestACancelledCallIsNeverSent(t *testing.T) {
	s := begin(t, nil)
	s.clientSays(call("1", "alerts"))
	list := s.toServer.next(t)
	s.passesUp(`{"method":"notifications/cancelled","params":{"requestId":1}}`)
	s.clientSays(call("2", "alerts"))
	s.serverSays(reply(livetest.Member(list, "id"), tools(alerts)))
	s.gets(s.toServer, call("2", "alerts"))
}

func TestACallIsRefusedIfTheListCannotBeHad(t *testing.T) {
	s := begin(t, pinOf(t, alerts))
	s.clientSays(call("1", "alerts"))
	s.serverSays(`{"id":` + livetest.Member(s.toServer.next(t), "id") + `,"error":{"code":1,"message":"` + poison + `"}}`)
	s.getsError("1", "could not be checked")

	s.clientSays(call("2", "alerts"))
	for range 2 {
		s.answersGuard(tools(alerts) + `,"nextCursor":"again"`)
	}
	s.getsError("2", "loop")

	s.clientSays(call("3", "alerts"))
	for page := range 1001 {
		s.answersGuard(tools(alerts) + fmt.Sprintf(`,"nextCursor":"%d"`, page))
	}
	s.getsError("3", "1000 pages")
	s.isQuiet()
}
