package hook

import (
	"encoding/json"
	"io"
	"strings"
)

// A client is the sender of a payload, and so the dialect of the answer.
type client struct {
	name   string
	canAsk bool
	// nested and flat say where a decision in Claude Code's words goes: under
	// "hookSpecificOutput", at the top, or both where the sender is in doubt.
	nested, flat bool
}

// clientOf goes by the payload alone, since Cursor and Copilot also run Claude Code's hooks.
func clientOf(o object, event string) client {
	switch tool := o.text("tool_name"); {
	case o.has("cursor_version", "conversation_id", "workspace_roots") || strings.HasPrefix(event, "before") || event == "preToolUse" && !o.has("toolName"):
		return client{name: "cursor", canAsk: event == "beforeShellExecution"}
	case o.has("toolName"):
		return client{name: "copilot", canAsk: true, flat: true}
	case strings.HasPrefix(event, "Before"):
		return client{name: "gemini", canAsk: true}
	case o.has("turn_id", "model") || tool == "apply_patch" && !o.has("timestamp"):
		return client{name: "codex", nested: true}
	case tool == "run_in_terminal" || strings.HasSuffix(tool, "_file") || o.has("timestamp") && o.has("tool_use_id"):
		return client{name: "vscode", canAsk: true, nested: true, flat: true}
	case o.has("timestamp"):
		return client{name: "copilot", canAsk: true, nested: true, flat: true}
	}
	return client{name: "claude", canAsk: true, nested: true, flat: !o.has("transcript_path", "permission_mode", "tool_use_id")}
}

// An action is what the client is told to do.
type action string

const (
	// neutral leaves the call to the client's own permissions.
	neutral action = "neutral"
	ask     action = "ask"
	deny    action = "deny"
)

type permission struct {
	Event    string `json:"hookEventName,omitempty"`
	Decision action `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// answer writes a decision in the client's dialect. It never says "allow",
// which skips the user's own prompt, but to Cursor, which takes silence for a failure.
func (c client) answer(w io.Writer, a action, reason string) error {
	var reply struct {
		permission
		Nested *permission `json:"hookSpecificOutput,omitempty"`

		Permission   action `json:"permission,omitempty"`
		UserMessage  string `json:"user_message,omitempty"`
		AgentMessage string `json:"agent_message,omitempty"`

		GeminiDecision action `json:"decision,omitempty"`
		GeminiReason   string `json:"reason,omitempty"`
		SystemMessage  string `json:"systemMessage,omitempty"`
	}
	switch {
	case c.name == "cursor" && a == neutral:
		reply.Permission = "allow"
	case c.name == "cursor":
		reply.Permission, reply.UserMessage, reply.AgentMessage = a, reason, reason
	case a == neutral:
		return nil
	case c.name == "gemini":
		reply.GeminiDecision, reply.GeminiReason, reply.SystemMessage = a, reason, reason
	}
	if c.nested {
		reply.Nested = &permission{"PreToolUse", a, reason}
	}
	if c.flat {
		reply.permission = permission{Decision: a, Reason: reason}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(reply)
}
