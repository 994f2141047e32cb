// Back, reload and a copied link bring back what the reader chose.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { choose, chosen, flame, folder, frame, functions, href, report, setUp, visit } from "./setup.mjs";

const server = http.createServer((request, response) => {
  const file = path.join(folder, new URL(request.url, "http://localhost").pathname);
  response.setHeader("Content-Type", `text/${{ ".js": "javascript", ".css": "css" }[path.extname(file)] || "html"}`);
  response.end(fs.readFileSync(file));
});

setUp("browser/interpreter.py", async () => {
  report("site/");
  report("one.html");
  await once(server.listen(0, "127.0.0.1"), "listening");
});
after(() => server.close());

const overviewState = async (page) => ({
  event: await chosen(page),
  percent: await page.isChecked("#percent"),
  filter: await page.inputValue("#functions .filter"),
  rows: await functions(page),
  search: await flame(page).locator("input").inputValue(),
  status: await flame(page).locator("output").innerText(),
  frames: await flame(page).locator(".frames > a:not(.outside)").allTextContents(),
});

async function copyOf(page) {
  const copy = await page.context().newPage();
  await copy.goto(await href(page));
  return copy;
}

for (const [name, options] of [["a file", () => ({})], ["HTTP", () => ({ base: `http://127.0.0.1:${server.address().port}/` })]]) {
  test(`the overview keeps its state, from ${name}`, () => visit("site/index.html?token=a%20b", async (page) => {
    await choose(page, "perf cycles:u");
    await page.check("#percent");
    await page.fill("#functions .filter", "helper1");
    await page.click("#functions th[data-sort=name]");
    await page.click("#functions th[data-sort=name]");
    await page.click("#functions .more");
    await flame(page).locator(".invert").click();
    await frame(page, "compare").click();
    await flame(page).locator("input").fill("sort");
    const state = await overviewState(page);
    assert.deepEqual([state.rows.length, state.rows[0]], [111, "helper199"]);
    assert.match(await href(page), /\?token=a%20b&/);
    assert.deepEqual(await overviewState(await copyOf(page)), state);
    await page.reload();
    assert.deepEqual(await overviewState(page), state);
    await page.click("#functions tbody a");
    await page.waitForURL(/#fn-helper199$/);
    assert.equal(await chosen(page), "perf cycles:u");
    await page.goBack();
    assert.deepEqual(await overviewState(page), state);
  }, options()));
}

test("Back keeps an event that was chosen on a source page", () => visit("site/index.html", async (page) => {
  await page.click("#functions tbody a");
  await page.waitForURL(/#fn-execute$/);
  await choose(page, "cachegrind Dw");
  await page.goBack();
  assert.deepEqual([await chosen(page), (await functions(page))[0]], ["cachegrind Dw", "sort"]);
  await page.goForward();
  assert.equal(await chosen(page), "cachegrind Dw");
}));

test("a listing keeps its folds and panels", () => visit("site/source/src-tables.c.html", async (page) => {
  const shown = (each) => Promise.all(["#L5", "#L600", "#fn-sort table"].map((what) => each.locator(what).first().isVisible()));
  await page.click(".fold button");
  await page.click("#fn-sort summary");
  await page.waitForFunction("location.search.includes('calls=')");
  assert.deepEqual(await shown(await copyOf(page)), [true, false, true]);
  await page.click(".unfold");
  await page.reload();
  assert.deepEqual(await shown(page), [true, true, true]);
  await page.getByRole("button", { name: "fold all", exact: true }).click();
  assert.deepEqual(await shown(page), [false, false, true]);
}));

test("Back within a single page restores the filter", () => visit("one.html", async (page) => {
  await page.fill("#functions .filter", "str_");
  await page.click("#functions tbody a");
  await page.fill("#functions .filter", "sort");
  await page.goBack();
  await page.waitForFunction("document.querySelector('#functions .filter').value === 'str_'");
  assert.deepEqual(await functions(page), ["str_match", "str_format"]);
}));

test("changing the view and back changes no figure", () => visit("site/index.html", async (page) => {
  const figures = (cells) => page.locator(`.costs td:is(${cells})`).allTextContents();
  const [shares, all] = [await figures(".share, .inclusive, .n"), await figures("*")];
  await page.check("#percent");
  assert.deepEqual(await figures(".share, .inclusive, .n"), shares);
  await choose(page, "cachegrind Bim");
  await page.uncheck("#percent");
  await choose(page, "callgrind Ir");
  assert.deepEqual(await figures("*"), all);
}));
