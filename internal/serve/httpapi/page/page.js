{
  const [form, command, archive, chosen, token, status, result] =
    ["ask", "command", "archive", "chosen", "token", "status", "result"].map((id) => document.getElementById(id));

  const say = (state, words) => {
    status.textContent = words;
    status.className = state;
  };

  // The files are held until something else is given, so that Check can send them again.
  let files = [];
  const hold = (given) => {
    files = [...given];
    chosen.textContent = chosen.title = files.map((file) => file.name).join(", ");
    archive.value = "";
  };

  // A new request ends the one before, so a verdict is never shown under another's input.
  let current;
  const clear = () => {
    current?.abort();
    result.replaceChildren();
    say("", "");
  };

  const show = (cards) => {
    // The server escapes a target's text, and its policy lets no inline script or style apply.
    result.innerHTML = cards;
    say("answered", `Verdict: ${result.querySelector(".card").dataset.verdict}`);
  };

  // Each verdict is a step in the history, with the input that it is about.
  const restore = () => {
    clear();
    const { text = "", given = [], cards } = history.state ?? {};
    command.value = text;
    hold(given);
    if (cards) show(cards);
  };

  const requestFor = (text, given) => {
    const json = (path, fields) => ({ path, body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } });
    if (text.startsWith("---\n")) given = [new File([text], "SKILL.md")];
    if (given.length > 0) {
      const body = new FormData();
      for (const file of given) body.append("archive", file);
      return { path: "scan", body, headers: {} };
    }
    const isAddress = /^(npm:|pypi:|https?:\/\/|[\w-]+(\.[\w-]+)+\/)\S+$/i.test(text);
    return isAddress ? json("scan", { target: text }) : json("check", { command: text });
  };

  // send gives the cards, or throws an error whose words are fit to show.
  const send = async ({ path, body, headers }, signal) => {
    const refuseToken = () => {
      token.focus();
      token.select();
      return new Error("the token is missing or wrong. Enter it and press Check: what you gave is still here");
    };
    try {
      headers = new Headers({ ...headers, Accept: "text/html", ...(token.value && { Authorization: `Bearer ${token.value.trim()}` }) });
    } catch {
      throw refuseToken(); // it has a character that no header can carry
    }
    let reply, words;
    try {
      reply = await fetch(path, { method: "POST", body, signal, headers });
      words = await reply.text();
    } catch {
      throw new Error(`the server cannot be reached${files.length > 0 ? ", or the file can no longer be read" : ""}. Check that vetgate serve is running, and try again`);
    }
    if (reply.status === 401) throw refuseToken();
    if (reply.ok && words.startsWith('<details class="card')) return words;
    try {
      words = JSON.parse(words).error;
    } catch {
      words = undefined;
    }
    throw new Error(words ?? `something other than vetgate answered, perhaps a proxy (HTTP ${reply.status})`);
  };

  const check = async () => {
    clear();
    const [text, given] = [command.value.trim(), files];
    if (text === "" && given.length === 0) return say("failed", "Type something to check, or choose a file.");
    const { signal } = (current = new AbortController());
    say("waiting", "Checking…");
    let cards;
    try {
      show((cards = await send(requestFor(text, given), signal)));
    } catch (error) {
      if (!signal.aborted) say("failed", `No verdict: ${error.message}.`);
      return;
    }
    history.pushState({ text, given, cards }, "");
  };

  const upload = (given) => {
    if (given.length === 0) return;
    hold(given);
    command.value = "";
    check();
  };

  addEventListener("pageshow", () => history.state && restore());
  addEventListener("popstate", restore);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  command.addEventListener("input", () => hold([]));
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
      if (type !== "drop") return;
      if (![...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) return upload(event.dataTransfer.files);
      clear();
      say("failed", "No verdict: that is a folder. Make a zip of it, and drop that.");
    });
  }
}
