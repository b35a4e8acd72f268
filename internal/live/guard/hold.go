package guard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

const mostHeldBytes = 64 << 20

// A call is a request to use a tool or a prompt.
type call struct {
	jsonrpc.Message
	name string
	// request is nil if the call was sent as a notification.
	request *request
	// after is the last of the shelf's events before the call. A list must be as new as that.
	after int
}

// An ownList is a list that the guard asks for, because a call came when it had none.
type ownList struct {
	walk *walk
	// params are the members that a request needs in the client's era.
	params []string
	since  time.Time
}

// admit returns the call if it may go to the server now. Otherwise it refuses the call, or holds it.
func (p *proxy) admit(s *shelf, m jsonrpc.Message, r *request) jsonrpc.Value {
	params, err := m.Params.Pick("name")
	c := call{Message: m, name: params["name"].Text(), request: r}
	if err != nil || !params["name"].IsString() {
		p.refuseCall(s, c, "the call does not give one plain name")
		return nil
	}
	p.mu.Lock()
	current, isFirst := s.current, len(s.held) == 0
	mustWait, hasRoom := current == nil || !isFirst, s.heldBytes < mostHeldBytes && len(s.held) < mostPending
	if mustWait && hasRoom {
		c.after = s.events
		s.held, s.heldBytes = append(s.held, c), s.heldBytes+len(c.Raw)
	}
	p.mu.Unlock()

	switch {
	case !mustWait:
		return p.decide(s, c, current.objectionTo(c.name))
	case !hasRoom:
		p.refuseCall(s, c, "too many calls are waiting for the server's list")
	case isFirst:
		go p.startList(s, c)
	}
	return nil
}

// decide returns the call if there is no objection, and else refuses it.
func (p *proxy) decide(s *shelf, c call, o objection) jsonrpc.Value {
	if o != "" {
		p.refuseCall(s, c, o)
		return nil
	}
	if c.request != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		c.request.isHeld = false
	}
	return c.Raw
}

func (p *proxy) refuseCall(s *shelf, c call, o objection) {
	if c.request != nil {
		p.mu.Lock()
		p.pending.remove(c.request)
		p.mu.Unlock()
	}
	p.toClient(p.refuse(c.ID, jsonrpc.InvalidParams, fmt.Sprintf("refused %s: %s", s.title(c.name), o)))
}

// startList asks for the first page as the client that made c would. In the
// 2026-07-28 revision each request says who is asking, and in which version.
func (p *proxy) startList(s *shelf, c call) {
	list := &ownList{walk: newWalk(true), since: time.Now()}
	var meta []string
	for key, member := range c.Params.Get("_meta").Members() {
		if name, ok := strings.CutPrefix(key, "io.modelcontextprotocol/"); ok && slices.Contains([]string{"protocolVersion", "clientCapabilities", "clientInfo"}, name) {
			meta = append(meta, fmt.Sprintf("%q:%s", key, member))
		}
	}
	if len(meta) > 0 {
		list.params = []string{`"_meta":{` + strings.Join(meta, ",") + "}"}
	}
	p.askForPage(s, list, list.params)
}

func (p *proxy) askForPage(s *shelf, list *ownList, params []string) {
	r := &request{id: jsonrpc.Quote("vetgate-" + rand.Text()), method: s.list, since: list.since, own: list}
	p.mu.Lock()
	p.pending[string(r.id)] = r
	p.mu.Unlock()
	p.upstream.Lock()
	defer p.upstream.Unlock()
	p.toServer(jsonrpc.Request(r.id, s.list, jsonrpc.Value("{"+strings.Join(params, ",")+"}")))
}

// continueList takes the reply to one of the guard's own requests. What follows is done
// aside, since a server may read nothing until all that it has written has been read.
func (p *proxy) continueList(s *shelf, list *ownList, m jsonrpc.Message) {
	got, err := page{}, m.Flaw
	switch {
	case err != nil:
	case !m.Result.IsGiven():
		err = errors.New("it answered with an error, which is in the guard's log")
		p.Log.Note(fmt.Sprintf("the answer to %s was %.400s", s.list, m.Error))
	default:
		got, err = p.readPage(s, list.walk, m.Result)
	}
	if err == nil && list.walk.next != nil {
		go p.askForPage(s, list, slices.Concat(list.params, []string{`"cursor":` + string(got.cursor)}))
	} else {
		go p.work(func() { p.release(s, list.walk, err) })
	}
}

// release settles the held calls that the walk is new enough for, in order, and lists again for the rest.
func (p *proxy) release(s *shelf, w *walk, err error) {
	p.upstream.Lock()
	defer p.upstream.Unlock()
	p.mu.Lock()
	var due []call
	for len(s.held) > 0 && (err != nil || s.held[0].after <= w.through) {
		c := s.held[0]
		s.held[0] = call{}
		s.held, s.heldBytes = s.held[1:], s.heldBytes-len(c.Raw)
		if c.request != nil && c.request.isAbandoned {
			p.pending.remove(c.request)
		} else {
			due = append(due, c)
		}
	}
	if len(s.held) > 0 {
		go p.startList(s, s.held[0])
	}
	p.mu.Unlock()
	for _, c := range due {
		o := w.objectionTo(c.name)
		if err != nil {
			o = objection(fmt.Sprintf("the server's list of %s could not be checked: %v", s.key, err))
		}
		p.toServer(p.decide(s, c, o))
	}
}
