package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/reporters"
)

// status does "hook status", for the clients named or else for all.
func (h *hooking) status(names []string) (int, error) {
	clients := hooksettings.Clients()
	if len(names) > 0 {
		clients = nil
	}
	for _, name := range names {
		client, err := hooksettings.Find(name)
		if err != nil {
			return 0, err
		}
		clients = append(clients, client)
	}
	folder, lost := os.Getwd()
	self, err := os.Executable()
	if err := errors.Join(lost, err); err != nil {
		return 0, err
	}
	var b strings.Builder
	line := func(client, state, detail string) {
		fmt.Fprintf(&b, "%-12s  %-13s  %s\n", client, state, reporters.Escape(detail))
	}
	code := exitNotVetted
	for _, client := range clients {
		found := client.Status(h.getenv, folder, self)
		if found == nil {
			line(client.Title, "not installed", "Run: vetgate hook install "+client.Name)
		}
		for _, i := range found {
			state := "will not run"
			if i.WillRun() {
				state, code = "will run", exitOK
			}
			line(client.Title, state, i.Path)
			for _, advice := range slices.Concat(i.Obstacles, i.Notes) {
				line("", "", advice)
			}
		}
	}
	_, err = io.WriteString(h.Out, b.String())
	return code, err
}
