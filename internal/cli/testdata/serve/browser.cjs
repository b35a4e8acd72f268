// Opens the browser that CHROMIUM names. Screenshots are left in the folder that SCREENSHOTS names, if any.
const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

// faults gathers script errors, what the content policy refuses, and requests for anything outside home.
exports.open = async (t, home) => {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, permissions: ["clipboard-read", "clipboard-write"] });
  const faults = [];
  page.on("request", (request) => request.url().startsWith(home) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().startsWith("Failed to load resource") || faults.push(message.text()));

  const looksRight = async (name) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than the window`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
  };
  const isCut = (selector) =>
    page.locator(selector).first().evaluate((e) => e.scrollWidth > e.clientWidth && getComputedStyle(e).textOverflow === "ellipsis");
  return { page, faults, looksRight, isCut };
};
