"use strict";
{
  const [form, command, archive, token, status, result] =
    ["ask", "command", "archive", "token", "status", "result"].map((id) => document.getElementById(id));

  const say = (state, words) => {
    status.textContent = words;
    status.className = state;
  };

  // A new request ends the one before, so a verdict is never shown under another's input.
  let current;
  const ask = async (path, body, headers = {}) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    result.replaceChildren();
    say("waiting", "Checking…");
    if (token.value) headers.Authorization = `Bearer ${token.value.trim()}`;
    try {
      const reply = await fetch(path, { method: "POST", body, signal, headers: { ...headers, Accept: "text/html" } });
      if (reply.status === 401) {
        token.focus();
        throw new Error("the token is missing or wrong");
      }
      if (!reply.ok) throw new Error((await reply.json()).error);
      // The server escapes a target's text, and its policy lets no inline script or style apply.
      result.innerHTML = await reply.text();
      say("answered", `Verdict: ${result.querySelector(".card").dataset.verdict}`);
    } catch (error) {
      if (!signal.aborted) say("failed", `No verdict: ${error.message}`);
    }
  };

  const upload = (files) => {
    if (files.length === 0) return;
    const body = new FormData();
    for (const file of files) body.append("archive", file);
    command.value = archive.value = "";
    ask("scan", body);
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = command.value.trim();
    const [path, request] = /^(npm|pypi):\S+$/.test(text) ? ["scan", { target: text }] : ["check", { command: text }];
    ask(path, JSON.stringify(request), { "Content-Type": "application/json" });
  });
  command.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  archive.addEventListener("change", () => upload(archive.files));

  // The whole page takes a file, so that a near miss does not open it instead.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") upload(event.dataTransfer.files);
    });
  }
}
