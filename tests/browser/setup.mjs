// What the browser tests share: a folder with a program's profiles, reports of it, and Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "linelight-"));
export const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };
let browser;

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter)
    .flatMap((directory) => ["chromium", "chromium-browser"].map((name) => path.join(directory, name)));
  const found = process.env.CHROMIUM || candidates.find((file) => fs.existsSync(file));
  assert.ok(found, "chromium is not on PATH; set CHROMIUM");
  return found;
}

export function linelight(...words) {
  execFileSync(process.env.LINELIGHT || path.join(root, "build/linelight"), words, { cwd: folder, stdio: "pipe" });
}

export const report = (output, ...words) =>
  linelight("report", "callgrind.out", "cachegrind.out", "perf.txt", "-o", output, "--event", "Ir", ...words);

// `program` is a script that writes sources and profiles. `write` makes the pages to be tested.
export function setUp(program, write) {
  before(async () => {
    execFileSync("python3", ["-B", path.join(root, "tests", program), folder]);
    await write();
    browser = await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
        "--disable-component-update", "--disable-sync"],
    });
  });
  after(async () => {
    await browser?.close();
    fs.rmSync(folder, { recursive: true });
  });
}

// Runs `steps` on a page, and fails on any console error or any request that leaves the report.
export async function visit(address, steps, { base = `${pathToFileURL(folder)}/`, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 700 }, ...options });
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => request.url().startsWith(base) || faults.push(request.url()));
  try {
    const page = await context.newPage();
    await page.goto(base + address);
    await steps(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(faults, []);
}

// The text of each sheet of paper.
export async function print(page, options) {
  const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(options), encoding: "utf8" });
  return text.split("\f").slice(0, -1);
}

// These ask the page. page.url() is Playwright's copy, which a later message from the browser
// updates, so just after a key or a click it may still hold the earlier address.
export const hash = (page) => page.evaluate("location.hash");
export const href = (page) => page.evaluate("location.href");

export const choose = (page, label) => page.selectOption("#event", { label });
export const chosen = (page) => page.locator("#event option:checked").innerText();
export const functions = (page) => page.locator("#functions tbody .name").allInnerTexts();
export const flame = (page) => page.locator(".flame:visible");
export const frame = (page, name) => flame(page).locator(".frames > a").filter({ has: page.locator(`text:text-is("${name}")`) });
