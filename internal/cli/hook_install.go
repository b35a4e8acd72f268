package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/internal/client/hooksettings"
	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/reporters"
)

// editSettings does "hook install" and "hook uninstall".
func (h *hooking) editSettings(args []string) error {
	if len(args) != 2 || args[0] != "install" && args[0] != "uninstall" {
		return errors.New(`hook takes "install CLIENT", "uninstall CLIENT" or "status", or else a client's call on standard input`)
	}
	client, err := hooksettings.Find(args[1])
	if err != nil {
		return err
	}
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	path, err := client.File(h.getenv, folder, h.project)
	if err != nil {
		return err
	}
	program, err := lastingPath()
	if err != nil {
		return err
	}
	where := client.Title + "'s settings, " + reporters.Escape(path)
	if args[0] == "uninstall" {
		changed, err := client.Uninstall(path, program)
		return h.tell(changed, err, "Removed the hook from "+where, "The hook is not in "+where)
	}
	flags, err := h.carriedFlags()
	if err != nil {
		return err
	}
	changed, err := client.Install(path, hooksettings.Hook{Program: program, Flags: flags, Deadline: h.timeout})
	where += "\n" + client.NextStep
	if err := h.tell(changed, err, "Added the hook to "+where, "The hook is already in "+where); err != nil {
		return err
	}
	for _, i := range client.Status(h.getenv, folder, program) {
		for _, advice := range slices.Concat(i.Obstacles, i.Notes) {
			if i.Path == path && advice != client.NextStep {
				h.warn(advice)
			}
		}
	}
	return nil
}

func (h *hooking) tell(changed bool, err error, ifChanged, otherwise string) error {
	if err != nil {
		return err
	}
	if !changed {
		ifChanged = otherwise
	}
	_, err = fmt.Fprintln(h.Out, ifChanged)
	return err
}

// carriedFlags are those that the installed hook is to run with, from any folder.
func (h *hooking) carriedFlags() (flags []string, err error) {
	if h.policyFile != "" {
		// A hook with a broken policy blocks every install.
		if _, err := policy.Find(h.policyFile, h.getenv); err != nil {
			return nil, err
		}
	}
	for _, flag := range [][2]string{{"--policy", h.policyFile}, {"--audit-log", h.auditLog}} {
		if flag[1] == "" {
			continue
		}
		path, err := filepath.Abs(flag[1])
		if err != nil {
			return nil, err
		}
		flags = append(flags, flag[0], path)
	}
	if h.flags.Changed("timeout") {
		flags = append(flags, "--timeout", h.timeout.String())
	}
	return flags, nil
}

// lastingPath prefers this program's link on the PATH, which outlives an upgrade, to the file behind it.
func lastingPath() (string, error) {
	self, err := os.Executable()
	link, _ := exec.LookPath("vetgate")
	if target, _ := filepath.EvalSymlinks(link); filepath.IsAbs(link) && target == self {
		return link, nil
	}
	return self, err
}
