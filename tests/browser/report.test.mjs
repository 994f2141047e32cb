// The parts of a report, as a site and as a single page. The profiles come from
// tests/cli/orchard.py, where every figure is known.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { choose, functions, hash, linelight, report, setUp, visit } from "./setup.mjs";

setUp("cli/orchard.py", () => {
  report("site/");
  report("one.html");
  linelight("report", "library.out", "-o", "library.html");
});

const forms = [
  { name: "a site", overview: "site/index.html", listing: "site/source/src-orchard.c.html", prefix: "L" },
  { name: "a single page", overview: "one.html", listing: "one.html", prefix: "src-orchard.c:" },
];

for (const { name, overview, listing, prefix } of forms) {
  const line = (page, number) => page.locator(`[id="${prefix}${number}"]`);

  describe(name, () => {
    test("has the hottest line on its first screen", () => visit(overview, async (page) => {
      const hottest = page.locator(".ranking.lines tbody tr").first();
      assert.match(await hottest.innerText(), /40\.0%[^]*orchard\.c:12[^]*sum \+= weigh/);
      assert.ok((await hottest.boundingBox()).y < 700);
    }));

    test("sorts by a column, by mouse or keyboard, and back", () => visit(overview, async (page) => {
      assert.deepEqual(await functions(page), ["pick", "weigh", "memset", "main"]);
      await page.click("#functions th[data-sort=inclusive]");
      assert.deepEqual(await functions(page), ["main", "pick", "weigh", "memset"]);
      await page.locator("#functions th[data-sort=name] button").press("Enter");
      assert.deepEqual(await functions(page), ["main", "memset", "pick", "weigh"]);
      await page.keyboard.press("Enter");
      assert.deepEqual(await functions(page), ["weigh", "pick", "memset", "main"]);
    }));

    test("filters rows", () => visit(overview, async (page) => {
      await page.fill("#functions .filter", "WEI");
      assert.deepEqual(await functions(page), ["weigh"]);
    }));

    test("orders by the chosen event, and adds its column", () => visit(overview, async (page) => {
      await choose(page, "cachegrind Dr");
      const first = page.locator("#functions tbody tr").first();
      assert.match(await first.locator(".share").innerText(), /^54\.5%$/); // 120 of 220
      assert.equal(await first.locator(".on").innerText(), "120");
      await choose(page, "perf samples");
      assert.equal((await functions(page))[0], "weigh");
      assert.equal(await first.locator(".share").innerText(), "96.8% n=60");
    }));

    test("moves the heat with the event, and shows percentages", () => visit(listing, async (page) => {
      assert.match(await line(page, 12).getAttribute("class"), /heat-5/);
      await choose(page, "cachegrind D1mr");
      assert.match(await line(page, 5).getAttribute("class"), /heat-5/);
      assert.match(await line(page, 11).getAttribute("class"), /heat-0/);
      await page.check("#percent");
      assert.equal(await line(page, 5).locator(".c").first().innerText(), "20.0%");
      await page.uncheck("#percent");
      assert.equal(await line(page, 5).locator(".c").first().innerText(), "200");
    }));

    test("expands a line's instructions", () => visit(listing, async (page) => {
      const instruction = page.locator(".instruction", { hasText: "0x1150" });
      assert.equal(await instruction.isVisible(), false);
      await line(page, 12).locator("summary").click();
      assert.match(await instruction.innerText(), /30\.0%\s+300\s/);
      assert.equal(await instruction.isVisible(), true);
      await page.waitForFunction("location.search.includes('asm=')");
      await page.reload();
      assert.equal(await instruction.isVisible(), true);
    }));

    test("follows a call to the callee and its callers", () => visit(listing, async (page) => {
      await page.locator(".call a", { hasText: "weigh" }).click();
      assert.equal(await hash(page), "#fn-weigh");
      await page.click("#fn-weigh summary");
      assert.match(await page.innerText("#fn-weigh table"), /pick\s+25\.0%\s+250\s+100 calls/);
      assert.equal(await page.locator("#fn-weigh svg").isVisible(), true);
    }));

    test("unfolds cold lines on a click, or for a link", () => visit(listing, async (page) => {
      assert.equal(await line(page, 24).isVisible(), false);
      await page.click(".fold button");
      assert.equal(await line(page, 24).isVisible(), true);
      await page.click(".fold button");
      await page.goto(`${page.url()}#${prefix}24`);
      await line(page, 24).waitFor({ state: "visible" });
    }));

    test("steps through hot lines by key", () => visit(listing, async (page) => {
      const visited = [];
      for (const key of ["h", "p", "p", "n"]) {
        await page.keyboard.press(key);
        visited.push(await hash(page));
      }
      assert.deepEqual(visited, [12, 11, 9, 11].map((number) => `#${prefix}${number}`));
    }));

    test("zooms, searches and opens the flame graph", () => visit(overview, async (page) => {
      const flame = page.locator(".flame:visible");
      const weigh = flame.locator(".frames > a", { hasText: "weigh" });
      assert.equal(await weigh.locator("svg").getAttribute("width"), "25%");
      await flame.locator("input").fill("mem");
      assert.equal(await flame.locator("output").innerText(), "Matched: 4.0%");
      await weigh.click();
      assert.equal(await weigh.locator("svg").getAttribute("width"), "100%");
      assert.equal(await flame.locator(".frames > a", { hasText: "memset" }).isVisible(), false);
      await flame.locator("output a").click();
      await page.waitForURL(/#fn-weigh$/);
    }));

    test("is readable without scripts", () => visit(listing, async (page) => {
      assert.equal(await line(page, 24).isVisible(), true);
      assert.equal(await page.locator("#event").isVisible(), false);
      await line(page, 12).locator("summary").click();
      assert.equal(await page.locator(".instruction", { hasText: "0x1150" }).isVisible(), true);
    }, { javaScriptEnabled: false }));

    test("fits a phone, in the dark too", async () => {
      for (const address of [overview, listing]) {
        await visit(address, async (page) => {
          assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
          const paper = await page.evaluate("getComputedStyle(document.body).backgroundColor");
          assert.ok(paper.match(/\d+/g).every((channel) => channel < 64), paper);
        }, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
      }
    });

    test("prints without its controls", () => visit(listing, async (page) => {
      await page.emulateMedia({ media: "print" });
      assert.equal(await page.locator("nav").isVisible(), false);
      assert.equal(await page.locator("#fn-memset").isVisible(), false);
      assert.equal(await line(page, 12).isVisible(), true);
      assert.equal((await page.pdf()).subarray(0, 4).toString(), "%PDF");
    }));
  });
}

test("a recursive call stays marked as an estimate", () => visit("library.html", async (page) => {
  const figures = () => page.locator(".call", { hasText: "recursive" }).locator(".share, .c").allInnerTexts();
  const marks = async () => (await figures()).map((text) => text[0]);
  assert.deepEqual(await marks(), ["~", "~"]);
  await page.check("#percent");
  assert.deepEqual(await marks(), ["~", "~"]);
  assert.match((await figures())[1], /%$/);
}));
