// The event selector and the percentage switch. Each row carries its counts, from which any
// event's figure follows. Other scripts hear of a change through the "figures" event.
window.figures = (() => {
  "use strict";
  const select = document.getElementById("event");
  const percentBox = document.getElementById("percent");
  const exact = "exact" in document.body.dataset;
  const FEW_SAMPLES = 30;
  const HEAT_THRESHOLDS = [0.005, 0.02, 0.1, 0.3];

  const terms = (text) => (text ? text.split(" ").map((term) => term.split("*").map(Number)) : []);
  const events = new Map([...(select ? select.options : [])].map((option) => [option.value, {
    index: option.value, title: option.text, name: option.dataset.name, tool: option.dataset.tool,
    unit: option.dataset.unit, bit: 1 << option.dataset.part, mark: option.dataset.mark ?? "~",
    total: Number(option.dataset.total),
    scale: Number(option.dataset.scale), formula: terms(option.dataset.formula),
    sampling: terms(option.dataset.sampling), first: option.defaultSelected,
  }]));

  const chosen = () => events.get(select.value);
  const apply = (formula, counts) => {
    const row = counts.split(",");
    return formula.reduce((sum, [column, weight]) => sum + Number(row[column] || 0) * weight, 0);
  };
  const count = (event, counts) => apply(event.formula, counts || "");
  const share = (event, counts) => (event.total ? count(event, counts) / event.total : 0);
  const heat = (part) => HEAT_THRESHOLDS.filter((least) => Math.abs(part) >= least).length + (part ? 1 : 0);

  function percentText(part) {
    if (part === 0) return "";
    if (part === 1) return "100%";
    if (part > 0 && part < 0.0005) return "<0.1%";
    return part >= 0.9995 && part < 1 ? ">99.9%" : `${(part * 100).toFixed(1)}%`;
  }

  function scaled(number, suffixes) {
    let step = 0;
    for (; Math.abs(number) >= 999.5 && step + 1 < suffixes.length; step++) number /= 1000;
    return (Math.abs(number) >= 99.95 ? number.toFixed(0) : number.toPrecision(3)) + suffixes[step];
  }

  function numberText(number, unit) {
    if (!exact && unit === "ns") return scaled(number, [" ns", " us", " ms", " s"]);
    if (!exact && Math.abs(number) >= 1e6) return scaled(number, ["", "k", "M", "G", "T", "P", "E"]);
    const precision = Math.abs(number) < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
    return number.toLocaleString("en-US", exact ? { maximumFractionDigits: 9 } : precision);
  }

  function setBar(cell, part) {
    cell.style.setProperty("--bar-width", `${Math.min(Math.abs(part), 1) * 100}%`);
  }

  const marked = (row, event, text) =>
    (row.matches(".call") && row.dataset.estimated & event.bit && /^[^<]/.test(text) ? event.mark + text : text);

  function paintShare(row, event) {
    const cell = row.cells[0];
    const part = share(event, row.dataset.counts);
    const samples = part && event.sampling.length ? apply(event.sampling, row.dataset.counts) : null;
    cell.textContent = marked(row, event, percentText(part));
    cell.classList.toggle("few", samples !== null && samples < FEW_SAMPLES);
    setBar(cell, part);
    if (samples !== null) {
      const small = document.createElement("small");
      small.textContent = `n=${numberText(Math.round(samples))}`;
      cell.append(" ", small);
    }
    row.className = row.className.replace(/heat-\d/, `heat-${heat(share(event, row.dataset.own || row.dataset.counts))}`);
  }

  function cellText(row, cell, event) {
    const amount = count(event, row.dataset.counts);
    if (!amount) return row.matches(".call, .instruction") ? "" : "\u00b7";
    if (percentBox.checked) return marked(row, event, percentText(share(event, row.dataset.counts)));
    return cell.dataset.text || marked(row, event, numberText(amount / 10 ** event.scale, event.unit));
  }

  // `heads` are the table's cells that name events.
  function paintRow(row, heads) {
    const event = chosen();
    const hasCounts = "counts" in row.dataset;
    if (hasCounts) paintShare(row, event);
    row.querySelectorAll(":scope > .c").forEach((cell, at) => {
      const own = events.get(heads[at].dataset.event);
      cell.classList.toggle("on", own === event);
      if (!own || !hasCounts) return;
      if (!("text" in cell.dataset)) cell.dataset.text = cell.textContent;
      cell.textContent = cellText(row, cell, own);
    });
  }

  const headsOf = (table) => [...table.tHead.querySelectorAll("[data-event]")];

  function nameTools(table) {
    const row = table.tHead.rows[0];
    row.querySelectorAll("[data-tool]").forEach((cell) => cell.remove());
    let last = row.cells[0];
    for (const { dataset: { tool } } of headsOf(table)) {
      if (last.dataset.tool === tool) {
        last.colSpan++;
      } else {
        last.after(document.createElement("th"));
        last = last.nextElementSibling;
        last.dataset.tool = last.textContent = tool;
      }
    }
  }

  // Gives the chosen event a column, if the table was written without one. `rows` are all of its
  // rows but the head's, whether or not they are in the page just now.
  function addColumn(table, rows) {
    const event = chosen();
    const heads = headsOf(table);
    if (heads.some((head) => head.dataset.event === event.index)) return;
    const position = 1 + heads.filter((head) => Number(head.dataset.event) < Number(event.index)).length;
    const head = document.createElement("th");
    Object.assign(head, { scope: "col", className: "c", textContent: event.name });
    Object.assign(head.dataset, { event: event.index, tool: event.tool });
    table.tHead.rows[1].cells[position - 1].after(head);
    nameTools(table);
    for (const row of rows) {
      if (row.cells.length === 1) row.cells[0].colSpan++;
      else row.insertCell(position).className = "c";
    }
  }

  function prepare(table, rows) {
    addColumn(table, rows);
    const heads = headsOf(table);
    heads.forEach((head) => head.classList.toggle("on", head.dataset.event === chosen().index));
    return heads;
  }

  // The choice follows the reader from page to page, where the browser allows that.
  const memoryKey = `linelight ${[...events.values()].map((event) => event.total)}`;
  function remember() {
    try {
      sessionStorage.setItem(memoryKey, JSON.stringify([chosen().title, percentBox.checked]));
    } catch (_) { /* Each page then starts afresh. */ }
  }
  function recall() {
    try {
      const [title, percent] = JSON.parse(sessionStorage.getItem(memoryKey));
      const event = [...events.values()].find((each) => each.title === title);
      if (event) select.value = event.index;
      percentBox.checked = percent;
    } catch (_) { /* Nothing was chosen yet. */ }
  }

  function announce() {
    remember();
    document.dispatchEvent(new Event("figures"));
  }

  if (select) {
    recall();
    select.addEventListener("change", announce);
    percentBox.addEventListener("change", announce);
    window.addEventListener("pageshow", () => {
      if (!chosen().first || percentBox.checked) announce();
    });
  }
  return { events, chosen, count, share, heat, percentText, numberText, setBar, prepare, paintRow };
})();
