// Sorting and filtering. Only the rows on show are in the page, so a long table stays quick.
document.querySelectorAll(".ranking").forEach((ranking) => {
  "use strict";
  const { figures, pageState } = window;
  const table = ranking.querySelector("table");
  const body = table.tBodies[0];
  const filter = ranking.querySelector(".filter");
  const rows = [...body.rows];
  const footRows = table.tFoot ? [...table.tFoot.rows] : [];
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const more = create("button", { type: "button", className: "button more" });
  const status = create("p", { className: "status", role: "status" });
  const unprinted = create("p", { className: "printed faint" });
  const FIRST_ROWS = filter ? 15 : 10;
  const FURTHER_ROWS = 500;
  const SORTABLE = "th[data-sort], th[data-event]";
  const key = ranking.dataset.key || ranking.classList[1];
  const get = (name) => pageState.get(`${key}.${name}`);
  const set = (name, value) => pageState.set(`${key}.${name}`, value);
  let sorted = rows;
  let sortRemark = "";
  let heads = null; // Until the figures change, the rows are right as they were written.

  const knows = (row, event) => row.dataset.known & event.bit;
  const inclusiveOf = (row, event) => (knows(row, event) ? figures.count(event, row.dataset.inclusive) : 0);
  const perCall = (row, event) => (row.dataset.calls
    ? figures.count(event, knows(row, event) ? row.dataset.inclusive : row.dataset.counts) / row.dataset.calls : 0);
  const nameOf = (head) => head.dataset.sort || `${head.dataset.tool} ${head.textContent}`;

  function sortKey(row, head) {
    const event = figures.chosen();
    const column = figures.events.get(head.dataset.event);
    switch (head.dataset.sort) {
      case "self": return Math.abs(figures.count(event, row.dataset.counts));
      case "inclusive": return inclusiveOf(row, event);
      case "calls": return Number(row.dataset.calls || 0);
      case "per-call": return perCall(row, event);
      case "name": return row.querySelector(".name").textContent;
      default: return column ? figures.count(column, row.dataset.counts)
        : parseFloat(row.cells[head.cellIndex].textContent.replace(/[>,]/g, "").replace("<0.1", "0.01")) || 0;
    }
  }

  function paintInclusive(cell, row, event) {
    const part = knows(row, event) ? figures.share(event, row.dataset.inclusive) : 0;
    const estimated = part >= 0.0005 && (event.mark === "≥" ||
      (row.dataset.estimated & event.bit && part !== figures.share(event, row.dataset.counts)));
    cell.textContent = (estimated ? event.mark : "") + figures.percentText(part);
    figures.setBar(cell, part);
  }

  function perCallText(row, event) {
    const seconds = event.unit === "seconds";
    const each = (perCall(row, event) / 10 ** event.scale) * (seconds ? 1e9 : 1);
    const unit = seconds ? "ns" : event.unit;
    if (Math.abs(each) >= 100) return figures.numberText(Math.round(each), unit);
    return each ? `${Number(each.toPrecision(3))}${unit === "ns" ? " ns" : ""}` : "";
  }

  function paint(row) {
    const event = figures.chosen();
    const perCallCell = row.querySelector(".per-call");
    figures.paintRow(row, heads);
    if ("known" in row.dataset) figures.repaint(row.querySelector(".inclusive"), (cell) => paintInclusive(cell, row, event));
    if (perCallCell) figures.repaint(perCallCell, (cell) => cell.replaceChildren(perCallText(row, event)));
  }

  function searchText(row) {
    const name = row.querySelector(".name");
    return `${name.textContent} ${name.firstElementChild.title} ${row.lastElementChild.textContent}`.toLowerCase();
  }

  function show() {
    const wanted = get("filter").trim();
    const words = wanted.toLowerCase().split(/\s+/);
    const matching = wanted ? sorted.filter((row) => words.every((word) => searchText(row).includes(word))) : sorted;
    const shown = matching.slice(0, Number(get("rows")) || FIRST_ROWS);
    if (heads) [...shown, ...footRows].forEach(paint);
    body.replaceChildren(...shown);
    const hidden = matching.length - shown.length;
    const count = figures.numberText(hidden);
    more.hidden = !hidden;
    more.textContent = `Show ${hidden > FURTHER_ROWS ? `${FURTHER_ROWS} of ` : ""}${count} more`;
    footRows.forEach((row) => { row.hidden = hidden > 0 || Boolean(wanted); });
    status.textContent = matching.length || !wanted ? sortRemark
      : `No ${ranking.dataset.noun} ${footRows.length ? `among these ${figures.numberText(rows.length)} ` : ""}matches \u201c${wanted}\u201d.`;
    unprinted.textContent = (wanted ? `Only rows that match \u201c${wanted}\u201d. ` : "") + (hidden ? `${count} more not printed.` : "");
  }

  function markHeads(sortHead, ascending) {
    table.querySelectorAll(SORTABLE).forEach((head) => {
      head.removeAttribute("aria-sort");
      if (head.querySelector("button")) return;
      const button = create("button", { type: "button" });
      button.append(...head.childNodes);
      head.append(button);
    });
    sortHead.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  }

  function sort() {
    const self = table.querySelector("th.share");
    let reversed = get("sort").startsWith("-");
    let head = [...table.querySelectorAll(SORTABLE)].find((each) => nameOf(each) === get("sort").replace(/^-/, "")) || self;
    sortRemark = "";
    if (head !== self && !rows.some((row) => sortKey(row, head))) {
      const { tool, knowsCalls } = figures.chosen();
      const why = head.dataset.sort === "inclusive" && !knowsCalls ? `, as the ${tool} profile has no call data` : "";
      sortRemark = `The ${head.textContent} column is empty${why}. The rows are sorted by ${self.textContent}.`;
      [head, reversed] = [self, false];
    }
    const byName = head.dataset.sort === "name";
    const order = byName ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => b - a;
    const keys = new Map(rows.map((row) => [row, sortKey(row, head)]));
    sorted = [...rows].sort((a, b) => order(keys.get(a), keys.get(b)) * (reversed ? -1 : 1));
    markHeads(head, byName !== reversed);
    show();
  }

  table.tHead.addEventListener("click", (click) => {
    const head = click.target.closest(SORTABLE);
    if (!head) return;
    const name = (head.hasAttribute("aria-sort") && !sortRemark && !get("sort").startsWith("-") ? "-" : "") + nameOf(head);
    set("sort", name === "self" ? "" : name);
    sort();
  });
  filter?.addEventListener("input", () => {
    set("filter", filter.value);
    show();
  });
  more.addEventListener("click", () => {
    const count = body.rows.length;
    set("rows", String(count + FURTHER_ROWS));
    show();
    // The button may be gone, and the reader goes on from the first new row in any case.
    Object.assign(body.rows[count], { tabIndex: -1 }).focus();
  });
  // Rows that are sorted by one event's column would hide that another has been chosen.
  document.getElementById("event").addEventListener("input", () => {
    if (table.querySelector("th[data-event][aria-sort]")) set("sort", "");
  });

  table.parentElement.before(status);
  ranking.append(more, unprinted);
  figures.watch(() => {
    heads = figures.prepare(table, [...rows, ...footRows]);
    sort();
  });
  pageState.watch(() => {
    if (filter) filter.value = get("filter");
    sort();
  });
  ranking.classList.add("ready");
});
