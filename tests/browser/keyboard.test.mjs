// Keys, focus and the strip, and what the single page has room for.
import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, chosen, flame, frame, hash, report, setUp, visit } from "./setup.mjs";

setUp("browser/interpreter.py", () => {
  report("site/");
  report("one.html");
});

const focusIsInSight = (page) => page.evaluate(() => {
  const { left, top, width, height } = document.activeElement.getBoundingClientRect();
  return document.activeElement !== document.body &&
    document.activeElement.contains(document.elementFromPoint(left + width / 2, top + height / 2));
});

test("the single page holds what is hot, and links all that it holds", () => visit("one.html", async (page) => {
  for (const id of ["src-vm.c:906", "src-vm.c:2006", "src-tables.c:406"]) assert.ok(await page.isVisible(`[id="${id}"]`), id);
  assert.equal(await page.locator(".listing:not(:has(.omitted))").count(), 0);
  assert.equal(await page.locator("#file-src-vm\\.c .omitted").first().innerText(), "96 lines left out of this page. A site or --full has them.");
  assert.equal(await page.locator(".omitted button").count(), 0);
  const unlinked = await page.locator(".neighbours td:last-child:not(:has(a))").allTextContents();
  assert.deepEqual(await page.evaluate((places) => places.filter((place) => document.getElementById(`src-${place.replace("src/", "")}`)), unlinked), []);
  await page.fill("#functions .filter", "helper");
  await page.click("#functions .more");
  // A function whose lines are there is linked: to its heading, or to those if it has none.
  const links = await page.locator("#functions tbody tr").evaluateAll((rows) => rows.map((row) => {
    const [file, start] = row.lastElementChild.textContent.replace("src/", "").split(":");
    const held = Array.from({ length: 15 }, (_, at) => document.getElementById(`src-${file}:${Number(start) + at}`)).some(Boolean);
    return held ? row.querySelector("a")?.hash.startsWith("#fn-") ?? "none" : null;
  }));
  assert.ok(links.includes(true) && links.includes(false) && !links.includes("none"));
}));

test("keys act on the listing in view", () => visit("one.html#file-src-tables.c", async (page) => {
  const visited = [];
  for (const key of ["h", "n", "n", "p"]) {
    await page.keyboard.press(key);
    visited.push(await hash(page));
  }
  assert.deepEqual(visited, [406, 706, 406, 706].map((number) => `#src-tables.c:${number}`));
}));

test("keys work after choosing an event, and the strip leads to the hottest line", () => visit("site/source/src-vm.c.html", async (page) => {
  // The marks of lines 905 to 912 lie on top of each other.
  const mark = await page.locator(".strip .hottest").boundingBox();
  await page.mouse.click(mark.x + mark.width + 1, mark.y + mark.height - 2);
  assert.equal(await hash(page), "#L906");
  await page.focus("#event");
  await choose(page, "perf cycles:u");
  await page.keyboard.press("h");
  assert.equal(await hash(page), "#L2006");
  assert.equal(await page.getAttribute(".strip .hottest", "href"), "#L2006");
  await page.focus("#event");
  await page.keyboard.press("p");
  assert.deepEqual([await hash(page), await chosen(page)], ["#L912", "perf cycles:u"]);
}));

test("the focus is never under the header", () => visit("site/source/src-vm.c.html", async (page) => {
  await page.keyboard.press("h");
  for (let press = 0; press < 25; press++) {
    assert.ok(await focusIsInSight(page), `after ${press} presses`);
    await page.keyboard.press("Shift+Tab");
  }
}));

test("the focus is not dropped, and an empty filter says so", () => visit("site/index.html", async (page) => {
  await page.locator("#functions .more").press("Enter");
  assert.ok(await focusIsInSight(page));
  await frame(page, "sort").click();
  await flame(page).locator(".reset").press("Enter");
  assert.ok(await focusIsInSight(page));
  await page.fill("#functions .filter", "absent");
  assert.equal(await page.innerText("#functions .status"), "No function matches \u201cabsent\u201d.");
}));
