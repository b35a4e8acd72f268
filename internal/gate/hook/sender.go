package hook

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/fingerprints/clients"
	"github.com/vetgate/vetgate/internal/gate/planner/fileop"
	"github.com/vetgate/vetgate/internal/sys/process"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// A sender is the client that a payload comes from, and the ways in which it is answered.
type sender struct {
	name    string
	answers []string
	record  clients.Record
}

// canAsk reports whether a question would be put to the user, or at least be taken for a no.
func (h *Hook) canAsk(s sender) bool {
	signs := s.record.Words("headless")
	if asks := slices.Contains(s.answers, "ask"); !asks || signs == nil {
		return asks
	}
	caller := h.Caller()
	return caller.InTerminal && !h.showsAny(signs, caller)
}

// canTell reports whether a message that stops nothing would reach the user.
func (h *Hook) canTell(s sender) bool {
	signs := s.record.Words("mute")
	return signs == nil || !h.showsAny(signs, h.Caller())
}

// showsAny looks for signs of how a client was started: a glob of an argument, or $VARIABLE=VALUE.
func (h *Hook) showsAny(signs []string, caller process.Caller) bool {
	return slices.ContainsFunc(signs, func(sign string) bool {
		if variable, ok := strings.CutPrefix(sign, "$"); ok {
			name, value, _ := strings.Cut(variable, "=")
			return h.Getenv(name) == value
		}
		return fileop.IsGiven(sign, caller.Args)
	})
}

// senderOf goes by the payload alone, since some clients also run another's hooks.
func senderOf(o rawjson.Object, event string) (best sender) {
	passes := func(test string) bool {
		key, glob, hasGlob := strings.Cut(strings.TrimPrefix(test, "!"), "=")
		switch {
		case key == "event":
			return fileop.IsGiven(glob, []string{event})
		case hasGlob:
			return fileop.IsGiven(glob, []string{o.Text(key)})
		}
		return o.Has(key) != (test[0] == '!')
	}
	fails := func(tests string) bool { return !slices.ContainsFunc(strings.Split(tests, "|"), passes) }
	var lowest int
	for _, record := range clients.Each() {
		for _, row := range record.Rows("payload") {
			if rank, _ := strconv.Atoi(row[0]); (best.name == "" || rank < lowest) && !slices.ContainsFunc(row[2:], fails) {
				best, lowest = sender{append(record.Words("names"), record.Name)[0], strings.Split(row[1], ","), record}, rank
			}
		}
	}
	return best
}

// answer writes a decision in the sender's dialect.
func (s sender) answer(w io.Writer, a action, reason string) error {
	forms := map[action]string{neutral: "neutral-answers", warn: "notices", ask: "answers", deny: "answers"}[a]
	var members []string
	for _, name := range s.answers {
		members = append(members, listOf(forms).row(name)...)
	}
	if members == nil {
		return nil
	}
	filler := strings.NewReplacer("$action", rawjson.Quote(string(a)), "$reason", rawjson.Quote(reason))
	_, err := io.WriteString(w, filler.Replace("{"+strings.Join(members, ",")+"}\n"))
	return err
}
