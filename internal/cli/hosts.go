package cli

import (
	"strings"

	"github.com/vetgate/vetgate/internal/sys/reach"
)

// hosts are the value of a flag that may be repeated, or take a list with commas.
type hosts []string

func (h *hosts) String() string { return strings.Join(*h, ",") }
func (h *hosts) Type() string   { return "HOST" }

func (h *hosts) Set(list string) error {
	for entry := range strings.SplitSeq(list, ",") {
		if err := reach.CheckHost(entry); err != nil {
			return err
		}
		*h = append(*h, entry)
	}
	return nil
}
