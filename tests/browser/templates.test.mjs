// A user's templates replace single files, and the rest of the page goes on working.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { choose, flame, folder, functions, hash, report, setUp, visit } from "./setup.mjs";

function reportWith(name, file, text) {
  fs.mkdirSync(path.join(folder, name, "html"), { recursive: true });
  fs.writeFileSync(path.join(folder, name, "html", file), text);
  report(`${name}.html`, "--templates", name);
}

setUp("cli/orchard.py", () => {
  // Users have copies of this list, so these four names must stay enough.
  reportWith("added", "report-script.mustache",
    "{{> figures.js}}\n{{> tables.js}}\n{{> listings.js}}\n{{> flame.js}}\ndocument.title = 'mine';\n");
  reportWith("replaced", "flame.js", "document.title = `{{mine}} ${typeof figures.prepare}`;\n");
});

test("a script can be added to the list", () => visit("added.html", async (page) => {
  assert.equal(await page.title(), "mine");
  await choose(page, "cachegrind D1mr");
  assert.match(await flame(page).locator(".status").innerText(), /no call data/);
  await page.keyboard.press("h");
  assert.match(await hash(page), /\.c:\d+$/);
  await page.fill(".functions .filter", "no such function");
  assert.deepEqual(await functions(page), []);
}));

test("a script replaces all that its name gathers, and is inserted as it is", () => visit("replaced.html", async (page) => {
  assert.equal(await page.title(), "{{mine}} function");
  assert.equal(await page.evaluate("typeof flameFrames"), "undefined");
}));
