// The diff page leads with the edit, and keeps its event; a history's jump leads to its edit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PHONE, choose, chosen, folder, href, linelight, setUp, visit } from "./setup.mjs";

function edit(name, change) {
  fs.writeFileSync(path.join(folder, name), change(fs.readFileSync(path.join(folder, name), "utf8")));
}

setUp("browser/interpreter.py", () => {
  linelight("archive", "callgrind.out", "-o", "old.tar.gz");
  edit("src/vm.c", (text) => text.split("\n").map((line, at) => (at === 905 ? `${line} again();` : line)).join("\n"));
  edit("callgrind.out", (text) => text.replaceAll(" 8000 16000\n", " 18000 36000\n").replace(/totals:.*/, "totals: 120000 240000"));
  linelight("archive", "callgrind.out", "-o", "new.tar.gz");
  linelight("diff", "old.tar.gz", "new.tar.gz", "-o", "diff.html");
  linelight("history", "old.tar.gz", "new.tar.gz", "-o", "history.html");
});

const headline = (page) => page.locator(".headline:visible").innerText();

// Whether its middle is on the screen, with nothing over it.
const isInView = (locator) => locator.evaluate((element) => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
});

for (const [name, options] of [["a desktop", {}], ["a phone", PHONE]]) {
  test(`the edit is on the first screen, and leads to its line, on ${name}`, () => visit("diff.html", async (page) => {
    const row = page.locator(".edits:visible .new");
    assert.match(await row.innerText(), /vm\.c:906[^]*again\(\);/);
    assert.ok(await isInView(row));
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), page.viewportSize().width);
    await row.locator("a").click();
    assert.ok(await isInView(page.locator(".pair.changed:target")));
    await page.locator(".sections:visible").getByText("Functions").click();
    assert.ok(await isInView(page.locator("#functions")));
    await page.locator("#functions + .scroll td:nth-child(6) a").first().click();
    assert.ok(await isInView(page.locator(".pair:target")));
  }, options));
}

test("the event is kept in the address", () => visit("diff.html", async (page) => {
  assert.match(await headline(page), /100,000 to 120,000/);
  const second = await page.locator("#event option").nth(1).innerText();
  await page.locator(".sections:visible").getByText("Functions").click();
  await choose(page, second);
  assert.ok(await isInView(page.locator("#e1-functions")));
  await page.locator(".edits:visible .new a").click();
  const address = await href(page);
  await page.goto("about:blank");
  await page.goto(address);
  assert.equal(await chosen(page), second);
  assert.match(await headline(page), /200,000 to 240,000/);
  assert.ok(await isInView(page.locator(".pair.changed:target")));
}));

test("without scripts, the page has its first event and no dead control", () => visit("diff.html", async (page) => {
  assert.match(await headline(page), /100,000 to 120,000/);
  assert.equal(await page.locator("#event:visible").count(), 0);
}, { javaScriptEnabled: false }));

test("a jump leads to its edit inside the folded step", () => visit("history.html", async (page) => {
  await page.locator(".jumps .edits .new a").click();
  assert.ok(await isInView(page.locator(".pair.changed:target")));
}));
