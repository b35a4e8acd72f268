package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/vetgate/vetgate/internal/sys/userdirs"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/secret"
)

// A log that passes largestLog is renamed with the ending rotated, in place of the one before.
const (
	largestLog = 8 << 20
	rotated    = ".1"
)

// AuditLogPath gives the file that flag names, else the one that VETGATE_AUDIT_LOG
// names, else the one in the user's state folder. It is empty if there is no such folder.
func AuditLogPath(flag string, getenv func(string) string) string {
	if named := cmp.Or(flag, getenv("VETGATE_AUDIT_LOG")); named != "" {
		return named
	}
	if dir := userdirs.State(getenv); dir != "" {
		return filepath.Join(dir, "audit.jsonl")
	}
	return ""
}

// A record is one line of the audit log.
type record struct {
	Time     time.Time       `json:"time"`
	Client   string          `json:"client"`
	Tool     string          `json:"tool,omitempty"`
	Cwd      string          `json:"cwd,omitempty"`
	Command  string          `json:"command,omitempty"`
	Path     string          `json:"path,omitempty"`
	Verdict  finding.Verdict `json:"verdict,omitempty"`
	Decision action          `json:"decision"`
	Rules    []string        `json:"rules"`
	Reason   string          `json:"reason,omitempty"`
}

// audit logs a decision. A log that cannot be written must not change one, so errors are dropped.
func (h *Hook) audit(c call, d decision) {
	if h.AuditLog == "" {
		return
	}
	var paths []string
	for _, change := range c.changes {
		paths = append(paths, change.path)
	}
	line, _ := rawjson.Encode(record{
		Time: time.Now().UTC(), Client: cmp.Or(c.sender.name, "unknown"), Tool: masked(c.tool), Cwd: masked(c.cwd),
		Command: masked(c.command), Path: masked(strings.Join(paths, ", ")),
		Verdict: d.verdict, Decision: d.action, Rules: append([]string{}, d.rules...), Reason: masked(d.reason),
	}, "")
	appendLine(h.AuditLog, line)
}

// masked cuts after it has masked, since half a secret no longer looks like one.
func masked(s string) string {
	const longest = 4096
	return cut(secret.MaskCommand(cut(s, 2*longest)), longest)
}

func cut(s string, longest int) string {
	if len(s) <= longest {
		return s
	}
	return strings.ToValidUTF8(s[:longest], "") + "…"
}

// appendLine makes one write in append mode, which keeps the lines of hooks that run side by side whole.
func appendLine(path string, line []byte) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return
	}
	_, _ = log.Write(line)
	written, err := log.Stat()
	log.Close()
	if err != nil || written.Size() <= largestLog {
		return
	}
	// Another hook may have rotated it since.
	if current, err := os.Stat(path); err == nil && os.SameFile(written, current) {
		_ = os.Rename(path, path+rotated)
	}
}
