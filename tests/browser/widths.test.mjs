// Source stays readable at every width.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PHONE, choose, flame, folder, frame, hash, linelight, report, setUp, visit } from "./setup.mjs";

const COMMAND = "./interpreter --library /opt/interpreter/lib --quiet --heap=HEAP --no-cache --script benchmarks/of/strings/NAME";

setUp("browser/interpreter.py", () => {
  report("site/");
  report("all/", "--event", "all");
  const profile = fs.readFileSync(path.join(folder, "callgrind.out"), "utf8");
  fs.writeFileSync(path.join(folder, "new.out"), profile.replaceAll(" 8000 16000\n", " 18000 36000\n").replace(/totals:.*/, "totals: 120000 240000"));
  linelight("diff", "callgrind.out", "new.out", "-o", "diff.html");
  const labels = ["big", "tiny"].flatMap((heap) => ["find", "join"].map((name) => COMMAND.replace("HEAP", heap).replace("NAME", name)));
  fs.writeFileSync(path.join(folder, "times.csv"), `label,time_ms\n${labels.map((label, at) => `${label},${10 + at}\n`).join("")}`);
  linelight("timings", "times.csv", "-o", "timings.html");
});

const STRINGS = "source/src-library-of-the-standard-string-functions-strings.c.html";
const eventHeads = (page) => page.locator(".source th.c:visible").allInnerTexts();
const pageWidth = (page) => page.evaluate("document.documentElement.scrollWidth");

test("an event has a column only while it is chosen", () => visit(`site/${STRINGS}`, async (page) => {
  const written = await eventHeads(page);
  for (const event of ["I1mr", "DLmw", "Bc"]) await choose(page, `cachegrind ${event}`);
  assert.deepEqual((await page.locator(".source th.c").allTextContents()).filter((name) => !written.includes(name)), ["Bc"]);
  assert.equal(await page.innerText("#L506 .on"), "1,600");
  await choose(page, "callgrind Ir");
  assert.deepEqual(await eventHeads(page), written);
}));

test("columns give way to the source, and come back on request", () => visit(`all/${STRINGS}`, async (page) => {
  for (const width of [1200, 900, 800, 641]) {
    await page.setViewportSize({ width, height: 700 });
    await page.waitForFunction(`document.documentElement.scrollWidth === ${width} && innerWidth === ${width}`);
    assert.ok((await page.locator("#L506 .code").boundingBox()).width > width / 2, `at ${width}`);
    assert.equal(await page.innerText("#L506 .on:visible"), "8,000");
  }
  await page.click(".spare-columns");
  assert.equal((await eventHeads(page)).length, await page.locator(".source th.c").count());
}));

test("a phone has the buttons for hot lines, and the file's name", () => visit(`site/${STRINGS}`, async (page) => {
  await page.tap("[data-step='0']");
  assert.equal(await hash(page), "#L506");
  assert.equal(await pageWidth(page), 360);
  assert.ok(await page.locator(".listing h2").evaluate((title) => {
    const [range, text] = [document.createRange(), title.firstChild];
    range.setStart(text, text.length - "strings.c".length);
    range.setEnd(text, text.length);
    const [name, room] = [range, title].map((each) => each.getBoundingClientRect());
    return title.scrollWidth > title.clientWidth && name.left > room.left && name.right <= room.right + 1;
  }));
}, PHONE));

test("on a phone, a tap leaves the flame graph in place, and the call graph opens at main", () => visit("site/index.html", async (page) => {
  const top = () => flame(page).locator(".frames").evaluate((svg) => svg.getBoundingClientRect().top + scrollY);
  const before = Math.round(await top());
  await frame(page, "sort").tap();
  assert.match(await flame(page).locator("output").innerText(), /^sort: 38\.0%/);
  assert.equal(Math.round(await top()), before);
  const main = await page.locator("div.graph:visible .node", { hasText: "main" }).boundingBox();
  assert.ok(main.x >= 0 && main.x + main.width <= 360);
  assert.equal(await pageWidth(page), 360);
}, PHONE));

test("on a phone, a diff's totals stand under no other heading", () => visit("diff.html", async (page) => {
  const header = page.locator(".sheet header").first();
  const [totals, heading] = await Promise.all(["h3 small", ".titles .cost.new"].map((what) => header.locator(what).evaluate((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getBoundingClientRect().toJSON();
  })));
  assert.ok(totals.right < heading.left);
  const table = page.locator(".diff-table:visible").last();
  assert.deepEqual(await table.locator("th:visible").allInnerTexts(), ["old", "new", "change", "%"]);
  const cells = table.locator("tbody tr").first().locator("td:visible");
  assert.deepEqual(await cells.allInnerTexts(), ["100,000", "120,000", "+20,000", "+20.0%", "Ir"]);
  const edges = (some) => some.evaluateAll((all) => all.slice(0, 4).map((cell) => Math.round(cell.getBoundingClientRect().right)));
  assert.deepEqual(await edges(cells), await edges(table.locator("th:visible")));
  assert.ok((await edges(cells))[3] <= 360);
  const colour = (at) => cells.nth(at).evaluate((cell) => getComputedStyle(cell).color);
  assert.notEqual(await colour(2), await colour(1));
}, PHONE));

test("on a phone, callees' names keep their room", () => visit("site/source/src-vm.c.html?calls=fn-execute", async (page) => {
  assert.equal(await page.locator("#fn-execute td a", { hasText: "compare" }).first().evaluate((link) => link.getClientRects().length), 1);
  assert.equal(await pageWidth(page), 360);
}, PHONE));

test("at 700 px, a function's place is not split, and its callees are in sight", () => visit("site/index.html", async (page) => {
  assert.equal(await page.locator("#functions .place", { hasText: "tables.c:400" }).evaluate((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  }), 1);
  await page.locator("#functions .name a", { hasText: "execute" }).click();
  await page.click("#fn-execute summary");
  const diagram = await page.locator("#fn-execute .diagram").boundingBox();
  assert.ok(diagram.x + diagram.width <= 700);
}, { viewport: { width: 700, height: 700 } }));

for (const [name, options] of [["a desktop", {}], ["a phone", PHONE]]) {
  test(`a chart's labels keep the words in which they differ, on ${name}`, () => visit("timings.html", async (page) => {
    const labels = page.locator(".timings-chart .label:visible");
    assert.deepEqual((await labels.allTextContents()).map((text) => text.match(/big|tiny|find|join/g).join(" ")),
      ["big find", "big join", "tiny find", "tiny join"]);
    const last = await labels.last().boundingBox();
    assert.ok(last.x + last.width < page.viewportSize().width * 0.7);
  }, options));
}
