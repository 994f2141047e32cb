// The event selector and the percentage switch. Each row carries its counts, from which any
// event's figure follows. Other scripts hear of a change through the "figures" event.
window.figures = (() => {
  "use strict";
  const { pageState } = window;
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
    knowsCalls: "calls" in option.dataset,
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
    return (!step || Math.abs(number) >= 99.95 ? number.toFixed(0) : number.toPrecision(3)) + suffixes[step];
  }

  function numberText(number, unit) {
    if (!exact && unit === "ns") return scaled(number, [" ns", " us", " ms", " s"]);
    if (!exact && Math.abs(number) >= 1e6) return scaled(number, ["", "k", "M", "G", "T", "P", "E"]);
    const precision = Math.abs(number) < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
    return number.toLocaleString("en-US", exact ? { maximumFractionDigits: 9 } : precision);
  }

  const amountText = (event, amount) => numberText(amount / 10 ** event.scale, event.unit);

  function setBar(cell, part) {
    cell.style.setProperty("--bar-width", `${Math.min(Math.abs(part), 1) * 100}%`);
  }

  // For a call, or a function's inclusive cost. In a ranking, that has a cell of its own.
  function marked({ dataset }, event, text) {
    const estimated = "estimated" in dataset && (dataset.estimated & event.bit || event.mark === "≥");
    return estimated && !("known" in dataset) && /^[^<]/.test(text) ? event.mark + text : text;
  }

  // Calls `paint` for any event but the one that the page was written with. For that, the cell
  // gets back what it had, so that no figure depends on whether this script rounds alike.
  const originals = new WeakMap();
  function repaint(cell, paint) {
    if (!chosen().first) {
      if (!originals.has(cell)) originals.set(cell, cell.cloneNode(true));
      paint(cell);
    } else if (originals.has(cell)) {
      cell.replaceWith(originals.get(cell));
    }
  }

  function paintShare(cell, row, event) {
    const counts = row.dataset.own || row.dataset.counts;
    const part = share(event, counts);
    const samples = part && event.sampling.length ? apply(event.sampling, counts) : null;
    cell.textContent = marked(row, event, percentText(part));
    cell.classList.toggle("few", samples !== null && samples < FEW_SAMPLES);
    setBar(cell, part);
    if (samples !== null) {
      const small = document.createElement("small");
      small.textContent = `n=${numberText(Math.round(samples))}`;
      cell.append(" ", small);
    }
  }

  function cellText(row, cell, event) {
    const amount = count(event, row.dataset.counts);
    if (!amount) return row.matches(".call, .instruction") ? "" : "\u00b7";
    if (percentBox.checked) return marked(row, event, percentText(share(event, row.dataset.counts)));
    return cell.dataset.text || marked(row, event, amountText(event, amount));
  }

  // `heads` are the table's cells that name events.
  function paintRow(row, heads) {
    const event = chosen();
    const hasCounts = "counts" in row.dataset;
    if (hasCounts) {
      repaint(row.cells[0], (cell) => paintShare(cell, row, event));
      row.className = row.className.replace(/heat-\d/, `heat-${heat(share(event, row.dataset.own || row.dataset.counts))}`);
    }
    row.querySelectorAll(":scope > .c").forEach((cell, at) => {
      const own = events.get(heads[at].dataset.event);
      cell.classList.toggle("on", own === event);
      if (!own || !hasCounts) return;
      if (!("text" in cell.dataset)) cell.dataset.text = cell.textContent;
      cell.textContent = cellText(row, cell, own);
    });
  }

  const written = [...events.values()].find((event) => event.first);
  const asWritten = () => chosen() === written && !percentBox.checked;
  const announce = () => document.dispatchEvent(new Event("figures"));

  // Calls `listener` at each change, and now unless the figures are right as they were written.
  function watch(listener) {
    document.addEventListener("figures", listener);
    if (select && !asWritten()) listener();
  }

  // Why a graph shows another event than the chosen one.
  function excuse(shown) {
    const { tool, title, total, mark, knowsCalls } = chosen();
    const lack = mark === "≥" ? "broken stacks" : "no call data";
    const reason = !knowsCalls ? `The ${tool} profile has ${lack}` : `${title} ${total > 0 ? "is not drawn here" : "has no cost"}`;
    return `${reason}, so this shows ${shown.title}.`;
  }

  function store() {
    pageState.set("event", chosen() === written ? "" : chosen().title);
    pageState.set("percent", percentBox.checked ? "1" : "");
    announce();
  }

  function restore() {
    const event = [...events.values()].find(({ title }) => title === pageState.get("event")) || written;
    const percent = Boolean(pageState.get("percent"));
    if (event === chosen() && percent === percentBox.checked) return;
    select.value = event.index;
    percentBox.checked = percent;
    announce();
  }

  if (select) {
    select.addEventListener("change", store);
    percentBox.addEventListener("change", store);
    pageState.watch(restore);
  }
  return {
    events, chosen, watch, excuse, count, share, heat, marked, percentText, numberText, amountText, setBar,
    repaint, paintRow,
  };
})();
