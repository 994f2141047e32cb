// Graphs agree with the tables. interpreter.py gives the figures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, flame, frame, functions, report, setUp, visit } from "./setup.mjs";

setUp("browser/interpreter.py", () => report("site/"));

const widths = (page, name) => frame(page, name).locator("svg")
  .evaluateAll((boxes) => boxes.map((box) => Number(parseFloat(box.getAttribute("width")).toFixed(1))));

test("the flame graph follows the event or says why not, and inverts", () => visit("site/index.html", async (page) => {
  assert.deepEqual(await widths(page, "sort"), [38]);
  assert.deepEqual(await widths(page, "execute"), [98, 25]);
  await choose(page, "callgrind Dr");
  assert.equal(await frame(page, "sort").locator("title").textContent(), "sort: 38.0%, 76,000");
  await choose(page, "cachegrind Dr");
  assert.equal(await flame(page).locator(".status").innerText(), "The cachegrind profile has no call data, so this shows callgrind Ir.");
  await choose(page, "perf cycles:u");
  assert.deepEqual(await widths(page, "sort"), [69]);
  assert.equal(await flame(page).locator(".status").isVisible(), false);
  await flame(page).getByText("Invert", { exact: true }).click();
  assert.deepEqual(await widths(page, "compare"), [55]);
  assert.equal(await frame(page, "compare").locator("svg").getAttribute("y"), "20");
}));

test("search counts frames that are not drawn, and Enter goes to a match", () => visit("site/index.html", async (page) => {
  const search = async (text) => {
    await flame(page).locator("input").fill(text);
    return flame(page).locator("output").innerText();
  };
  assert.equal(await search("reserve"), "Matched: 6.0%, of which none is drawn (reserve)");
  assert.equal(await search("absent"), "No function with 0.1% or more matches.");
  assert.equal(await search("str_"), "Matched: 28.0% in 2 functions: str_match 20.0%, str_format 8.0%");
  await page.keyboard.press("Enter");
  assert.deepEqual(await widths(page, "str_match"), [100]);
  await page.keyboard.press("Enter");
  await page.waitForURL(/#fn-str_match$/);
}));

test("the call graph follows the event, and shows no inner names", () => visit("site/index.html", async (page) => {
  const graph = page.locator("div.graph:visible");
  assert.match(await graph.textContent(), /Shares of callgrind Ir[^]*~98\.0%/);
  assert.deepEqual(await graph.locator("title").allTextContents(), []);
  await choose(page, "perf cycles:u");
  assert.match(await graph.textContent(), /55\.0%, self 55\.0%/);
  await choose(page, "cachegrind Dr");
  assert.match(await page.innerText("#call-graph .status"), /cachegrind profile has no call data/);
  await choose(page, "callgrind Dr");
  assert.match(await page.innerText("#call-graph .status"), /shows callgrind Ir\. To keep the page small.*--event callgrind:Dr draws/);
}));

test("callers have figures, and follow the event", () => visit("site/source/src-vm.c.html", async (page) => {
  const card = page.locator("#fn-execute");
  const row = (name) => card.locator("tbody tr", { hasText: name }).first().innerText();
  await card.locator("summary").click();
  assert.match(await card.locator("table").first().innerText(), /call\s+~98\.0%\s+~98,000/);
  assert.match(await row("compare"), /10\.0%\s+10,000/);
  await choose(page, "perf cycles:u");
  assert.match(await row("compare"), /55\.0%\s+110,000/);
  assert.match(await card.locator(".diagram g", { hasText: "compare" }).textContent(), /55\.0%/);
  await choose(page, "cachegrind Dr");
  assert.match(await row("compare"), /10\.0%\s+10,000/);
  assert.match(await card.locator(".status").innerText(), /so this shows callgrind Ir/);
}));

test("sorting by an empty column says so", () => visit("site/index.html", async (page) => {
  await page.click("#functions th[data-sort=inclusive]");
  assert.equal((await functions(page))[0], "main");
  await choose(page, "cachegrind Ir");
  assert.match(await page.innerText("#functions .status"), /inclusive column is empty.*sorted by self/);
  assert.equal(await page.getAttribute("#functions th[aria-sort]", "data-sort"), "self");
  await choose(page, "callgrind Ir");
  assert.equal((await functions(page))[0], "main");
}));
