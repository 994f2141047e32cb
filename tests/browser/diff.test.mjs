// The diff page leads with the edit, and keeps its event; a history's jump leads to its edit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PHONE, choose, chosen, folder, href, linelight, print, setUp, visit } from "./setup.mjs";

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

async function copyLink(page) {
  const address = await href(page);
  await page.goto("about:blank");
  await page.goto(address);
}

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
  await copyLink(page);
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

test("after a choice of event, a copied link leads to the section in view", () => visit("diff.html", async (page) => {
  await page.locator(".sections:visible").getByText("Source").click();
  await page.selectOption("#event", { index: 1 });
  await copyLink(page);
  assert.ok(await isInView(page.locator("#e1-source")));
}));

for (const name of ["diff", "history"]) {
  test(`a copied link to a ${name} has its open folds`, () => visit(`${name}.html`, async (page) => {
    const folded = page.locator(".sheet details, .step").first();
    await folded.locator("summary").first().click();
    await page.waitForFunction("location.search");
    await copyLink(page);
    assert.ok(await folded.evaluate((details) => details.open));
    assert.equal(await page.locator("details[open]").count(), 1);
  }));
}

test("the focus on a fold is not under its file's heading", () => visit("diff.html", async (page) => {
  const folds = page.locator("summary.fold:visible");
  await folds.nth(1).evaluate((fold) => {
    scrollBy(0, fold.getBoundingClientRect().top - 50);
    fold.scrollIntoView({ block: "nearest" });
  });
  assert.ok(await isInView(folds.nth(1)));
}));

test("on paper, each sheet of source names its file, and folds say that they are cut", () => visit("diff.html", async (page) => {
  const sheets = (await print(page, { width: "210mm", height: "110mm" })).filter((sheet) => /\d+ +for \(int at/.test(sheet));
  assert.ok(sheets.length > 1);
  sheets.forEach((sheet) => assert.match(sheet, /\.c .*→[^]*old +new +change/));
  assert.match(sheets.join(""), /unchanged lines, not printed/);
}));
