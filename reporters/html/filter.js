{
  const [filters, verdict, decision, severity, text, shown, nothing] =
    ["filters", "verdict", "decision", "severity", "text", "shown", "nothing"].map((id) => document.getElementById(id));
  const controls = [verdict, decision, severity, text];
  const defaults = controls.map((control) => control.value);
  const wordsOf = (element) => element.textContent.toLowerCase();

  const cards = Array.from(document.querySelectorAll(".card"), (element) => ({
    element,
    title: wordsOf(element.querySelector("h2")),
    // The reason in the summary repeats a finding, and is searched there.
    rest: Array.from(element.querySelectorAll(":scope > :not(summary, h3, .finding, .decisions)"), wordsOf).join("\n"),
    findings: Array.from(element.querySelectorAll(".finding"), (finding) => ({
      element: finding,
      severity: Number(finding.dataset.severity),
      words: wordsOf(finding),
    })),
    openedByFilter: false,
  }));

  const mostHighlights = 2000;
  const highlight = (query, visible) => {
    const matches = new Highlight();
    const pattern = new RegExp(query.replace(/[^\w\s]/g, "\\$&"), "gi");
    for (const card of query ? visible : []) {
      const walker = document.createTreeWalker(card.element, NodeFilter.SHOW_TEXT);
      while (matches.size < mostHighlights && walker.nextNode()) {
        const node = walker.currentNode;
        for (const { index, 0: found } of node.data.matchAll(pattern)) {
          matches.add(new StaticRange({ startContainer: node, startOffset: index, endContainer: node, endOffset: index + found.length }));
        }
      }
    }
    CSS.highlights.set("match", matches);
  };

  // Text chooses among the cards, and opens those in which it lies. Only the severity hides a finding.
  const apply = () => {
    const least = Number(severity.value);
    const query = text.value.trim().toLowerCase();
    for (const card of cards) {
      for (const finding of card.findings) finding.element.hidden = finding.severity < least;
      const kept = card.findings.filter((finding) => !finding.element.hidden);
      const isInside = query !== "" && (card.rest.includes(query) || kept.some((finding) => finding.words.includes(query)));
      card.element.hidden = !(isInside || card.title.includes(query)) ||
        (least > 0 && kept.length === 0) ||
        (decision.value !== "" && card.element.dataset.decision !== decision.value) ||
        (verdict.value !== "" && card.element.dataset.verdict !== verdict.value);
      if (isInside ? !card.element.open : card.openedByFilter) card.element.open = card.openedByFilter = isInside;
    }
    const visible = cards.filter((card) => !card.element.hidden);
    shown.value = `${visible.length} of ${cards.length} shown`;
    nothing.hidden = visible.length > 0;
    if (window.Highlight) highlight(query, visible);
  };

  // The filters live in the address, so Back, a reload and a shared link all show the same.
  const restore = () => {
    const saved = new URLSearchParams(location.hash.slice(1));
    controls.forEach((control, i) => {
      control.value = saved.get(control.id) ?? defaults[i];
      if (control.selectedIndex < 0) control.value = defaults[i];
    });
    apply();
  };
  filters.addEventListener("input", () => {
    apply();
    const changed = controls.filter((control, i) => control.value !== defaults[i]);
    history.replaceState(null, "", `#${new URLSearchParams(changed.map((control) => [control.id, control.value]))}`);
  });
  addEventListener("pageshow", restore);
  addEventListener("hashchange", restore);
  filters.hidden = false;
}
