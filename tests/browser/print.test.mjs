// What comes out on paper, as pdftotext reads it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { print, report, setUp, visit } from "./setup.mjs";

setUp("browser/interpreter.py", () => report("all/", "--event", "all"));

test("a table repeats its headings, and says what is cut", () => visit("all/index.html?functions.filter=helper&functions.rows=150", async (page) => {
  const sheets = await print(page);
  const withRows = sheets.filter((sheet) => /helper\d+ +unit/.test(sheet));
  assert.ok(withRows.length > 1);
  withRows.forEach((sheet) => assert.match(sheet, /self.*inclusive.*function/));
  assert.match(sheets.join(""), /Only rows that match .helper.\. 90 more not printed/);
  assert.match(sheets.join(""), /Columns not printed: .*Bim/);
}));

test("a hot line stays with its loop, wherever the pages break", () => visit("all/source/src-vm.c.html", async (page) => {
  for (const height of ["130mm", "145mm", "160mm"]) {
    const sheets = await print(page, { width: "210mm", height });
    sheets.filter((sheet) => /convert/.test(sheet)).forEach((sheet) => assert.match(sheet, /source of src\/vm\.c/));
    assert.match(sheets.find((sheet) => / 2012 +state/.test(sheet)), / 2002 +for/, height);
    assert.match(sheets.join(""), /lines without cost, not printed/);
  }
}));
