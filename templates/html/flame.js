// Flame graphs: a click zooms, a click on the zoomed frame opens its listing, and a search marks.
document.querySelectorAll(".flame").forEach((figure, _, all) => {
  "use strict";
  const { figures } = window;
  const picture = figure.querySelector(".frames");
  const search = figure.querySelector("input");
  const status = figure.querySelector("output");
  const reset = figure.querySelector(".reset");
  const SLACK = 0.0002; // Positions are rounded to four decimals.
  const NARROWEST_LABEL = 24;
  const frames = [...picture.children].map((link) => {
    const box = link.firstElementChild;
    const [x, y, width] = ["x", "y", "width"].map((name) => parseFloat(box.getAttribute(name)));
    return { link, box, x, y, width, name: box.querySelector("text").textContent };
  });
  let zoomed = frames[0];

  const spans = (outer, inner) =>
    inner.x >= outer.x - SLACK && inner.x + inner.width <= outer.x + outer.width + SLACK;

  function draw() {
    const pixels = picture.getBoundingClientRect().width;
    for (const frame of frames) {
      const above = frame.y < zoomed.y && spans(frame, zoomed);
      const width = above ? 100 : (frame.width / zoomed.width) * 100;
      frame.link.classList.toggle("above", above);
      frame.link.classList.toggle("outside", !above && !(frame.y >= zoomed.y && spans(zoomed, frame)));
      frame.link.classList.toggle("narrow", (width * pixels) / 100 < NARROWEST_LABEL);
      frame.box.setAttribute("x", `${above ? 0 : ((frame.x - zoomed.x) / zoomed.width) * 100}%`);
      frame.box.setAttribute("width", `${width}%`);
    }
    reset.hidden = zoomed === frames[0];
  }

  function zoom(frame) {
    zoomed = frame;
    status.textContent = frame.box.querySelector("title").textContent;
    const href = frame.link.getAttribute("href");
    if (href) status.append(" ", Object.assign(document.createElement("a"), { href, textContent: "Open" }));
    draw();
  }

  function choose(action) {
    const frame = frames.find(({ link }) => link === action.target.closest(".frames > a"));
    if (!frame || frame === zoomed || action.ctrlKey || action.metaKey) return;
    action.preventDefault();
    zoom(frame);
  }

  function markMatches() {
    const wanted = search.value.toLowerCase();
    let covered = 0;
    let end = 0;
    // Frames run from left to right, each before those within it, so none is counted twice.
    for (const frame of frames) {
      const matches = Boolean(wanted) && frame.y > 0 && frame.name.toLowerCase().includes(wanted);
      frame.link.classList.toggle("match", matches);
      if (matches && frame.x >= end - SLACK) {
        covered += frame.width;
        end = frame.x + frame.width;
      }
    }
    status.textContent = wanted ? `Matched: ${figures.percentText(Math.min(covered / 100, 1)) || "nothing"}` : "";
  }

  function showIfChosen() {
    const own = [...all].find((each) => each.dataset.tool === figures.chosen().tool);
    figure.hidden = figure !== (own || all[0]);
    if (!figure.hidden) draw();
  }

  picture.addEventListener("click", choose);
  picture.addEventListener("keydown", (press) => {
    if (press.key === "Enter") choose(press);
    if (press.key === "Escape") zoom(frames[0]);
  });
  reset.addEventListener("click", () => zoom(frames[0]));
  search.addEventListener("input", markMatches);
  document.addEventListener("figures", showIfChosen);
  window.addEventListener("resize", showIfChosen);
  showIfChosen();
});
