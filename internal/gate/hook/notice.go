package hook

import (
	"io"
	"strings"

	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// warn leaves the call to the client's own permissions, and has the user told the reason.
const warn action = "warn"

// tell writes a message for the user that stops nothing.
func (s sender) tell(w io.Writer, message string) error {
	var members []string
	for _, name := range s.answers {
		members = append(members, listOf("notices").row(name)...)
	}
	_, err := io.WriteString(w, strings.ReplaceAll("{"+strings.Join(members, ",")+"}\n", "$reason", rawjson.Quote(message)))
	return err
}
