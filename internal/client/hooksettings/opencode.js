// Written by "vetgate hook install opencode". Installing again replaces this file, and "vetgate hook uninstall opencode" removes it.
const argv = $argv;
const tools = $tools;
const timeout = $milliseconds;

import { execFile } from "node:child_process";

// ask gives vetgate an event, and resolves to its answer. It rejects if there is none.
const ask = (event) =>
  new Promise((resolve, reject) => {
    const child = execFile(argv[0], argv.slice(1), { timeout, windowsHide: true }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || `vetgate did not answer (${error.message}). The user can run: vetgate hook status`)) : resolve(stdout),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify({ client: "opencode", ...event }));
  }).then((stdout) => JSON.parse(stdout || "{}"));

export const Vetgate = async ({ client, directory: cwd }) => {
  const tell = async (message) => {
    if (!message) return;
    if (process.argv[2] === "run") console.error(message); // which shows no toasts
    await client.tui.showToast({ body: { message, variant: "warning", duration: 60_000 } }).catch(() => {});
  };
  let started;
  return {
    // Nothing is on the screen yet when a plugin loads, so the start is the first message.
    "chat.message": () =>
      (started ??= ask({ hook_event_name: "SessionStart", cwd }).then(
        (answer) => tell(answer.systemMessage),
        (error) => tell(error.message),
      )),
    // What it throws stops the call, and goes to the model.
    "tool.execute.before": async ({ tool }, { args }) => {
      if (!tools.includes(tool)) return;
      const answer = await ask({ hook_event_name: "PreToolUse", cwd, tool_name: tool, tool_input: args });
      if (answer.hookSpecificOutput?.permissionDecision) throw new Error(answer.hookSpecificOutput.permissionDecisionReason);
      await tell(answer.systemMessage);
    },
  };
};
