// The call graph, and each function's callers and callees, follow the chosen event where they can.
(() => {
  "use strict";
  const { figures } = window;
  const THICKEST_EDGE = 12;
  const LIMIT = "To keep the page small, only a tool's first event and those with a column have a graph;";
  const graphs = [...document.querySelectorAll(".graph[data-event]")];

  function shareText(element, event) {
    const text = figures.percentText(figures.share(event, element.dataset.counts));
    return figures.marked(element, event, text) || (element.dataset.estimated & event.bit ? "" : "0%");
  }

  function paintTable(table, event) {
    const rows = [...table.querySelectorAll("tr[data-counts]")];
    const cost = (row) => figures.count(event, row.dataset.counts);
    table.querySelector(".event-name").textContent = event.title;
    for (const row of rows) {
      row.cells[1].textContent = shareText(row, event);
      row.cells[2].textContent = cost(row) ? figures.marked(row, event, figures.amountText(event, cost(row))) : "";
    }
    table.tBodies[0].prepend(...rows.sort((a, b) => cost(b) - cost(a)));
  }

  function paintDiagram(diagram, event) {
    const self = diagram.querySelector(".self");
    const whole = figures.count(event, self.dataset.counts);
    self.querySelector(".label").textContent = `${shareText(self, event)} inclusive`;
    for (const box of diagram.querySelectorAll("g[data-calls]")) {
      const part = whole ? Math.min(figures.count(event, box.dataset.counts) / whole, 1) : 0;
      box.querySelector(".label").textContent = [shareText(box, event), box.dataset.calls].filter(Boolean).join(", ");
      box.previousElementSibling.setAttribute("stroke-width", 1 + part * (THICKEST_EDGE - 1));
    }
  }

  function paintPanel(panel) {
    const chosen = figures.chosen();
    const event = chosen.knowsCalls ? chosen : figures.events.get(panel.dataset.event);
    panel.querySelector(".status").textContent = event === chosen ? "" : figures.excuse(event);
    if (event.index === (panel.dataset.painted || panel.dataset.event)) return;
    panel.dataset.painted = event.index;
    panel.querySelectorAll("table").forEach((table) => paintTable(table, event));
    paintDiagram(panel.querySelector(".diagram"), event);
  }

  const paintPanels = () => document.querySelectorAll(".neighbours[data-event][open]").forEach(paintPanel);

  function showGraph() {
    const chosen = figures.chosen();
    const eventOf = (graph) => figures.events.get(graph.dataset.event);
    const shown = graphs.find((graph) => eventOf(graph) === chosen) ||
      graphs.find((graph) => eventOf(graph).tool === chosen.tool) || graphs[0];
    graphs.forEach((graph) => { graph.hidden = graph !== shown; });
    document.querySelector("#call-graph .status").textContent = eventOf(shown) === chosen ? ""
      : figures.excuse(eventOf(shown)) + (chosen.knowsCalls && chosen.total > 0 ? ` ${LIMIT} --event ${chosen.tool}:${chosen.name} draws this one.` : "");
    // Where the graph is wider than the screen, its left edge is mostly blank.
    const root = shown.querySelector(".node")?.getBoundingClientRect();
    if (root) shown.scrollLeft += root.left + root.width / 2 - shown.getBoundingClientRect().left - shown.clientWidth / 2;
  }

  document.addEventListener("toggle", paintPanels, true);
  document.addEventListener("figures", paintPanels);
  if (graphs.length) {
    document.addEventListener("figures", showGraph);
    showGraph();
  }
})();
