// Sorting and filtering. Only the rows on show are in the page, so a long table stays quick.
document.querySelectorAll(".ranking").forEach((ranking) => {
  "use strict";
  const { figures } = window;
  const table = ranking.querySelector("table");
  const body = table.tBodies[0];
  const filter = ranking.querySelector(".filter");
  const rows = [...body.rows];
  const footRows = table.tFoot ? [...table.tFoot.rows] : [];
  const more = Object.assign(document.createElement("button"), { type: "button", className: "button more" });
  const FURTHER_ROWS = 500;
  let limit = filter ? 15 : 10;
  let sortHead = table.querySelector("th.share");
  let reversed = false;
  let heads = null; // Until the figures change, the rows are right as they were written.

  const knows = (row, event) => row.dataset.known & event.bit;
  const inclusiveOf = (row, event) =>
    figures.count(event, knows(row, event) ? row.dataset.inclusive : row.dataset.counts);
  const perCall = (row, event) => (row.dataset.calls ? inclusiveOf(row, event) / row.dataset.calls : 0);

  function sortKey(row) {
    const event = figures.chosen();
    const column = figures.events.get(sortHead.dataset.event);
    switch (sortHead.dataset.sort) {
      case "self": return Math.abs(figures.count(event, row.dataset.counts));
      case "inclusive": return inclusiveOf(row, event);
      case "calls": return Number(row.dataset.calls || 0);
      case "per-call": return perCall(row, event);
      case "name": return row.querySelector(".name").textContent;
      default: return column ? figures.count(column, row.dataset.counts)
        : parseFloat(row.cells[sortHead.cellIndex].textContent.replace(">", "")) || 0;
    }
  }

  function paintInclusive(row, event) {
    const cell = row.querySelector(".inclusive");
    const part = knows(row, event) ? figures.share(event, row.dataset.inclusive) : 0;
    const estimated = part >= 0.0005 && (event.mark === "≥" ||
      (row.dataset.estimated & event.bit && part !== figures.share(event, row.dataset.counts)));
    cell.textContent = (estimated ? event.mark : "") + figures.percentText(part);
    figures.setBar(cell, part);
  }

  function paint(row) {
    const event = figures.chosen();
    figures.paintRow(row, heads);
    if ("known" in row.dataset) paintInclusive(row, event);
    const cell = row.querySelector(".per-call");
    const each = perCall(row, event) / 10 ** event.scale;
    const seconds = event.unit === "seconds";
    if (cell) cell.textContent = each ? figures.numberText(seconds ? each * 1e9 : each, seconds ? "ns" : event.unit) : "";
  }

  function searchText(row) {
    const name = row.querySelector(".name");
    return `${name.textContent} ${name.firstElementChild.title} ${row.lastElementChild.textContent}`.toLowerCase();
  }

  function show() {
    const words = filter ? filter.value.toLowerCase().split(/\s+/).filter(Boolean) : [];
    const matching = words.length ? rows.filter((row) => words.every((word) => searchText(row).includes(word))) : rows;
    const shown = matching.slice(0, limit);
    if (heads) [...shown, ...footRows].forEach(paint);
    body.replaceChildren(...shown);
    const hidden = matching.length - shown.length;
    more.hidden = !hidden;
    more.textContent = `Show ${hidden > FURTHER_ROWS ? `${FURTHER_ROWS} of ` : ""}${hidden.toLocaleString("en-US")} more`;
    footRows.forEach((row) => { row.hidden = hidden > 0 || words.length > 0; });
  }

  function markHeads() {
    const ascending = (sortHead.dataset.sort === "name") !== reversed;
    table.querySelectorAll("th[data-sort], th[data-event]").forEach((head) => {
      head.removeAttribute("aria-sort");
      if (head.querySelector("button")) return;
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(...head.childNodes);
      head.append(button);
    });
    sortHead.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  }

  function sort() {
    const keys = new Map(rows.map((row) => [row, sortKey(row)]));
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    const order = sortHead.dataset.sort === "name" ? byName : (a, b) => b - a;
    rows.sort((a, b) => order(keys.get(a), keys.get(b)) * (reversed ? -1 : 1));
    markHeads();
    show();
  }

  table.tHead.addEventListener("click", (click) => {
    const head = click.target.closest("th[data-sort], th[data-event]");
    if (!head) return;
    reversed = head === sortHead && !reversed;
    sortHead = head;
    sort();
  });
  if (filter) filter.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit += FURTHER_ROWS;
    show();
  });
  let event = [...figures.events.values()].find((each) => each.first);
  document.addEventListener("figures", () => {
    heads = figures.prepare(table, [...rows, ...footRows]);
    if (event !== figures.chosen() && "event" in sortHead.dataset) sortHead = table.querySelector("th.share");
    event = figures.chosen();
    sort();
  });

  ranking.append(more);
  markHeads();
  show();
  ranking.classList.add("ready");
});
