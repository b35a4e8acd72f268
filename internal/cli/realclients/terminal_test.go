//go:build integration && linux

package realclients_test

import (
	"fmt"
	"strings"
	"time"
)

// openTerminal starts the client in tmux, which keeps the screen as a person would see it.
func (u *user) openTerminal(args string) (closeIt func()) {
	u.Helper()
	u.terminal = fmt.Sprint(u.home, "/tmux-", time.Now().UnixNano())
	u.tmux(append(strings.Fields("start-server ; set -g remain-on-exit on ; new-session -d -x 200 -y 100 -- env"), u.argv(args)...)...)
	return func() { u.tmux("kill-server") }
}

func (u *user) tmux(args ...string) string {
	u.Helper()
	return u.run("tmux", append([]string{"-S", u.terminal}, args...)...)
}

// see waits until the screen holds all the texts at once.
func (u *user) see(texts ...string) {
	u.Helper()
	u.await(fmt.Sprintf("%q on the screen", texts), shows(texts...))
}

func shows(texts ...string) func(screen string) bool {
	return func(screen string) bool { return holdsAll(screen, texts) }
}

// press presses a key again and again until that has its effect, since a prompt that has just been drawn may not be listening yet.
func (u *user) press(key string, hasWorked func(screen string) bool) {
	u.Helper()
	u.await("an effect of the key "+key, func(screen string) bool {
		u.tmux("send-keys", key)
		return hasWorked(screen)
	})
}

func (u *user) await(what string, isDone func(screen string) bool) {
	u.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		screen := strings.TrimSpace(u.tmux("capture-pane", "-p", "-S", "-"))
		if isDone(screen) {
			return
		}
		if time.Now().After(deadline) || strings.Contains(screen, "Pane is dead") {
			u.Fatalf("want %s:\n%s", what, screen)
		}
	}
}
