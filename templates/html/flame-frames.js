// What a flame graph can draw: the frames that the page was written with, and those of each other
// event and direction, which it holds as numbers.
window.flameFrames = (figure) => {
  "use strict";
  const { figures } = window;
  const ROW_HEIGHT = 20;
  const views = [...figure.querySelectorAll("[data-nodes]")];
  const functions = [...figure.querySelectorAll("[data-inclusive]")];

  function frameOf(link) {
    const box = link.firstElementChild;
    const [x, y, width] = ["x", "y", "width"].map((name) => parseFloat(box.getAttribute(name)));
    const isFunction = y > 0 && !link.matches(".others");
    return { link, box, x, y, width, isFunction, name: box.querySelector("text").textContent };
  }

  const written = [...figure.querySelector(".frames").children].map(frameOf);
  const decoded = new Map();

  function costText(view, event, part) {
    const samples = Math.round(view.dataset.samples * part);
    const amount = view.dataset.samples ? `about ${figures.numberText(samples)} sample${samples === 1 ? "" : "s"}`
      : figures.amountText(event, Math.round(event.total * part));
    return `${figures.percentText(part)}, ${amount}`;
  }

  function build(view, event, { depth, called, x, part }) {
    const link = written[0].link.cloneNode(true);
    const name = called?.textContent ?? (depth ? "(others)" : "all");
    const own = called && !("foreign" in called.dataset);
    const heat = own ? Math.max(figures.heat(figures.share(event, called.dataset.counts)), 2) : 0;
    link.setAttribute("class", `heat-${heat}${depth && !called ? " others" : ""}`);
    if (called?.hasAttribute("href")) link.setAttribute("href", called.getAttribute("href"));
    Object.entries({ x: `${x * 100}%`, y: depth * ROW_HEIGHT, width: `${part * 100}%` })
      .forEach(([attribute, value]) => link.firstElementChild.setAttribute(attribute, value));
    link.querySelector("text").textContent = name;
    link.querySelector("title").textContent = `${name}: ${costText(view, event, part)}`;
    return frameOf(link);
  }

  function decode(view, event) {
    const nodes = view.dataset.nodes.split(" ").filter(Boolean).map((text) => {
      const [depth, called, x, part] = text.split(",");
      return { depth: Number(depth), called: functions[called], x: x / 1e6, part: part / 1e6 };
    });
    return [{ depth: 0, x: 0, part: 1 }, ...nodes].map((node) => build(view, event, node));
  }

  // Of the wanted event if this tool has it, else of the one that was written. Frames run from left
  // to right, each before those within it.
  function picture(wanted, inverted) {
    const index = (views.find(({ dataset }) => dataset.event === wanted.index) ||
      views.find(({ dataset }) => "written" in dataset))?.dataset.event;
    const view = views.find(({ dataset }) => dataset.event === index && "inverted" in dataset === inverted);
    const event = figures.events.get(index) || wanted;
    if (!decoded.has(view)) decoded.set(view, !view || "written" in view.dataset ? written : decode(view, event));
    const frames = decoded.get(view);
    const height = Math.max(...frames.map(({ y }) => y)) + ROW_HEIGHT;
    return { event, frames, height, cut: Boolean(view && "cut" in view.dataset), least: view?.dataset.least ?? "0.1%" };
  }

  return { functions, picture };
};
