// The columns of events in tables and listings. The chosen event always has one, and the others
// give way where the source or the names would be left without room.
(() => {
  "use strict";
  const { figures, pageState } = window;
  const MOST_PRINTED = 7;
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const headsOf = (table) => [...table.tHead.querySelectorAll("[data-event]")];
  const hides = (table, head) => table.matches(`[data-hide~="${head.cellIndex + 1}"]`);

  function nameTools(table) {
    const row = table.tHead.rows[0];
    row.querySelectorAll("[data-tool]").forEach((cell) => cell.remove());
    let last = row.cells[0];
    for (const { dataset: { tool } } of headsOf(table).filter((head) => !hides(table, head))) {
      if (last.dataset.tool === tool) {
        last.colSpan++;
      } else {
        last.after(create("th", { textContent: tool }));
        last = last.nextElementSibling;
        last.dataset.tool = tool;
      }
    }
  }

  function removeColumn(head, rows) {
    for (const row of rows) {
      if (row.cells.length === 1) row.cells[0].colSpan--;
      else row.deleteCell(head.cellIndex);
    }
    head.remove();
  }

  function addColumn(table, rows, event) {
    const position = 1 + headsOf(table).filter((head) => Number(head.dataset.event) < Number(event.index)).length;
    const head = create("th", { scope: "col", className: "c added", textContent: event.name });
    Object.assign(head.dataset, { event: event.index, tool: event.tool });
    table.tHead.rows[1].cells[position - 1].after(head);
    for (const row of rows) {
      if (row.cells.length === 1) row.cells[0].colSpan++;
      else row.insertCell(position).className = "c";
    }
  }

  // Lends the chosen event a column, if the table was written without one, and returns the cells
  // that name events. `rows` are all but the head's, whether or not they are in the page just now.
  function prepare(table, rows) {
    const event = figures.chosen();
    const isChosen = (head) => head.dataset.event === event.index;
    const added = table.tHead.querySelector(".added");
    if (added && !isChosen(added)) removeColumn(added, rows);
    if (!headsOf(table).some(isChosen)) addColumn(table, rows, event);
    const heads = headsOf(table);
    heads.forEach((head) => head.classList.toggle("on", isChosen(head)));
    return heads;
  }

  const tables = [...document.querySelectorAll("table.costs")].map((table) => {
    const button = create("button", { type: "button", className: "button spare-columns", hidden: true });
    const unprinted = create("p", { className: "printed faint" });
    (table.closest(".scroll") || table).before(button, unprinted);
    button.addEventListener("click", () => {
      pageState.set("columns", pageState.get("columns") ? "" : "all");
      fit();
    });
    return { table, button, unprinted };
  });

  // From the right, but each tool's first column goes last.
  function dispensable(table) {
    const leads = (head) => head.previousElementSibling.dataset.tool !== head.dataset.tool;
    return headsOf(table).filter((head) => !head.matches(".on, [aria-sort]")).reverse()
      .sort((a, b) => leads(a) - leads(b));
  }

  function hide(table, heads) {
    table.dataset.hide = heads.map((head) => head.cellIndex + 1).join(" ");
    nameTools(table);
  }

  function tooMany(table) {
    let excess = table.offsetWidth - table.parentElement.clientWidth;
    return dispensable(table).filter((head) => {
      const goes = excess > 1 && head.offsetWidth > 0;
      excess -= head.offsetWidth;
      return goes;
    });
  }

  // All tables are measured before any is changed, as each round lays the page out again. A second
  // is needed where a tool's name is left over one narrow column, and widens it.
  function fit() {
    const spare = tables.map(() => []);
    tables.forEach(({ table }) => hide(table, []));
    for (let round = 0; round < 2; round++) {
      tables.map(({ table }) => tooMany(table)).forEach((heads, at) => {
        spare[at].push(...heads);
        if (heads.length) hide(tables[at].table, spare[at]);
      });
    }
    const all = Boolean(pageState.get("columns"));
    tables.forEach(({ table, button }, at) => {
      const count = spare[at].length;
      if (all) hide(table, []);
      button.hidden = !count;
      button.textContent = all ? "Fit the columns" : `Show ${count} more column${count > 1 ? "s" : ""}`;
    });
  }

  function fitPaper() {
    for (const { table, unprinted } of tables) {
      const spare = dispensable(table).slice(0, Math.max(headsOf(table).length - MOST_PRINTED, 0));
      hide(table, spare);
      unprinted.textContent = spare.length ? `Columns not printed: ${spare.map((head) => head.textContent).reverse().join(", ")}.` : "";
    }
  }

  const most = Math.max(0, ...tables.map(({ table }) => headsOf(table).length)) + 2;
  document.head.append(create("style", {
    textContent: Array.from({ length: most }, (_, at) => `[data-hide~="${at + 1}"] .c:nth-child(${at + 1}) { display: none; }`).join("\n"),
  }));
  // By then the other scripts listen, so they have filled the cells before these are measured.
  document.addEventListener("DOMContentLoaded", () => {
    let width = window.innerWidth;
    pageState.watch(fit);
    document.addEventListener("figures", fit);
    document.addEventListener("toggle", ({ target }) => target.querySelector(".costs") && fit(), true);
    window.addEventListener("resize", () => {
      if (width !== window.innerWidth) fit();
      width = window.innerWidth;
    });
  });
  window.addEventListener("beforeprint", fitPaper);
  window.addEventListener("afterprint", fit);
  figures.prepare = prepare;
})();
