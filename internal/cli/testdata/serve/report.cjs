// Drives the HTML report of a small marketplace.
const assert = require("node:assert/strict");
const test = require("node:test");
const { pathToFileURL } = require("node:url");
const { open } = require("./browser.cjs");

test("the report", async (t) => {
  const home = pathToFileURL(".").href;
  const { page, faults, looksRight, isCut } = await open(t, home);
  const visible = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
  const [text, verdict, severity] = ["#text", "#verdict", "#severity"].map((id) => page.locator(id));
  await page.goto(`${home}/report.html`);

  await t.test("a long name is cut, and its source is not", async () => {
    assert.ok(await isCut(".vetted h2 bdi"));
    assert.ok(!(await isCut(".vetted h2 code")));
    await looksRight("report");
  });

  await t.test("a campaign lists its members", async () => {
    await page.getByText("2 targets share the host drop.invalid").click();
    assert.deepEqual(await visible(".campaign code"), ["market/other-twin", "market/twin"]);
    await looksRight("report-campaign");
  });

  await t.test("a text filter shows what it matched, and hides no finding", async () => {
    for (const query of ["~/.ZSHRC", "persistence", "get.example/s", "Read 2 files"]) {
      await text.fill(query);
      assert.deepEqual(await visible("h2 bdi"), ["dropper"], query);
      assert.deepEqual(await visible(".finding h4 code"), ["DOWNLOAD-EXEC", "PERSISTENCE"], query);
      assert.ok(await page.evaluate(() => CSS.highlights.get("match").size > 0), query);
    }
    await text.fill("zshrc");
    await looksRight("report-filtered");
    await text.fill("(nowhere");
    assert.deepEqual(await visible("#nothing"), ["No report matches these filters."]);
    await text.fill("");
    assert.equal(await page.locator(".card[open]").count(), 0);
  });

  await t.test("the decision chooses among the cards", async () => {
    await page.locator("#decision").selectOption("rejected");
    assert.deepEqual(await visible("h2 bdi"), []);
    await page.locator("#decision").selectOption("undecided");
    assert.ok((await visible("h2 bdi")).includes("bossy"));
    await page.locator("#decision").selectOption("");
  });

  await t.test("Back and a reload restore the controls and what they choose", async () => {
    await verdict.selectOption("REVIEW");
    await severity.selectOption("3");
    await text.fill("previous");
    for (const comeBack of [() => page.goto(`${home}/elsewhere.html`).then(() => page.goBack()), () => page.reload()]) {
      await comeBack();
      assert.deepEqual(await Promise.all([verdict, severity, text].map((control) => control.inputValue())), ["REVIEW", "3", "previous"]);
      assert.deepEqual(await visible("h2 bdi"), ["bossy"]);
    }
  });

  await t.test("an entry offers its commands, and a blocked one folds waive away", async () => {
    const [reject, waive] = await visible(".command pre");
    assert.match(reject, /^vetgate reject 'market\/it'"'"'s mine' --reason /);
    assert.match(waive, /^vetgate waive 'market\/it'"'"'s mine' --reason WHY --each --digest sha256:\w{64}$/);
    await page.locator(".review .copy").last().click();
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), waive);

    await page.goto(`${home}/report.html#text=zshrc`);
    await page.locator(".do-not-install .finding").filter({ visible: true }).first().waitFor();
    const verbs = async () => (await visible(".command pre")).map((line) => line.split(" ")[1]);
    assert.deepEqual(await verbs(), ["reject"]);
    await page.getByText("false alarms").filter({ visible: true }).click();
    assert.deepEqual(await verbs(), ["reject", "waive"]);
  });

  await t.test("it fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await page.emulateMedia({ colorScheme: "dark" });
    await text.fill("skill");
    await looksRight("report-narrow");
  });
  assert.deepEqual(faults, []);
});
