// Flame graphs: a click zooms, a click on the zoomed frame opens its listing, and a search marks.
document.querySelectorAll(".flame").forEach((figure, _, all) => {
  "use strict";
  const { figures, pageState } = window;
  const { functions, picture } = window.flameFrames(figure);
  const svg = figure.querySelector(".frames");
  const search = figure.querySelector("input");
  const status = figure.querySelector("output");
  const reset = figure.querySelector(".reset");
  const invert = figure.querySelector(".invert");
  const SLACK = 0.0002; // Positions are rounded to four decimals.
  const NARROWEST_LABEL = 24;
  const MOST_NAMED = 4;
  let { event, frames, least: leastFound } = picture(figures.chosen(), false);
  let zoomed = frames[0];

  const spans = (outer, inner) =>
    inner.x >= outer.x - SLACK && inner.x + inner.width <= outer.x + outer.width + SLACK;
  const linkTo = (href, textContent) => Object.assign(document.createElement("a"), { href, textContent });
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

  function draw() {
    const pixels = svg.getBoundingClientRect().width;
    for (const frame of frames) {
      const above = frame.y < zoomed.y && spans(frame, zoomed);
      const width = above ? 100 : (frame.width / zoomed.width) * 100;
      const narrow = (width * pixels) / 100 < NARROWEST_LABEL;
      frame.link.classList.toggle("above", above);
      frame.link.classList.toggle("outside", !above && !(frame.y >= zoomed.y && spans(zoomed, frame)));
      frame.link.classList.toggle("narrow", narrow);
      frame.link.setAttribute("tabindex", narrow ? -1 : 0);
      frame.box.setAttribute("x", `${above ? 0 : ((frame.x - zoomed.x) / zoomed.width) * 100}%`);
      frame.box.setAttribute("width", `${width}%`);
    }
    reset.hidden = false;
    reset.setAttribute("aria-disabled", String(zoomed === frames[0]));
  }

  // Marks the frames that match, and returns their share of the whole, with none counted twice.
  function mark(matches) {
    let covered = 0;
    let end = 0;
    for (const frame of frames) {
      frame.link.classList.toggle("match", frame.isFunction && matches(frame.name));
      if (frame.link.matches(".match") && frame.x >= end - SLACK) {
        covered += frame.width;
        end = frame.x + frame.width;
      }
    }
    return Math.min(covered / 100, 1);
  }

  // The figures are the table's, since frames may be too narrow to draw. Functions can lie within
  // each other, so for several of them only bounds are known.
  function describeMatches(found, drawn) {
    const inclusive = (each) => figures.share(event, each.dataset.inclusive);
    const figureOf = (each) => figures.marked(each, event, figures.percentText(inclusive(each)));
    found.sort((a, b) => inclusive(b) - inclusive(a));
    const named = found.slice(0, MOST_NAMED).flatMap((each, at) => [at ? ", " : "",
      each.href ? linkTo(each.getAttribute("href"), each.textContent) : each.textContent, ` ${figureOf(each)}`]);
    if (!found.length) return [drawn ? `Matched: ${figures.percentText(drawn)}` : `No function with ${leastFound} or more matches.`];
    if (found.length === 1) {
      const rest = inclusive(found[0]) - drawn < 0.0005 ? [] : [`, of which ${figures.percentText(drawn) || "none"} is drawn (`, named[1], ")"];
      return [`Matched: ${figureOf(found[0])}`, ...rest];
    }
    const own = sum(found.map((each) => figures.share(event, each.dataset.counts)));
    const least = Math.min(Math.max(drawn, own, inclusive(found[0])), 1);
    const bound = Math.min(sum(found.map(inclusive)), 1) - least < 0.0005 ? "" : "at least ";
    return [`Matched: ${bound}${figures.percentText(least)} in ${found.length} functions: `, ...named, found.length > MOST_NAMED ? ", \u2026" : ""];
  }

  function describeSearch() {
    const wanted = search.value.trim().toLowerCase();
    const has = (name) => Boolean(wanted) && name.toLowerCase().includes(wanted);
    const found = functions.filter((each) => has(`${each.textContent}\n${each.title}`) && figures.count(event, each.dataset.inclusive));
    const names = new Set(found.map((each) => each.textContent));
    const drawn = mark((name) => names.has(name) || has(name));
    return wanted ? describeMatches(found, drawn) : [];
  }

  function describe() {
    const href = zoomed.link.getAttribute("href");
    const zoom = zoomed === frames[0] ? [] : [zoomed.box.querySelector("title").textContent, ...(href ? [" ", linkTo(href, "Open")] : [])];
    const matches = describeSearch();
    const parts = [...zoom, ...(zoom.length && matches.length ? [". "] : []), ...matches];
    status.replaceChildren(...(parts.length ? parts : ["Click a frame to zoom."]));
  }

  // A zoom is stored as "y x name". Another event's graph has other frames, so the nearest will do.
  function storedZoom() {
    const [y, x, ...words] = pageState.get("flame.zoom").split(" ");
    const distance = (frame) => Math.abs(frame.y - y) * 100 + Math.abs(frame.x - x);
    return frames.filter(({ name }) => name === words.join(" ")).sort((a, b) => distance(a) - distance(b))[0];
  }

  function zoom(frame) {
    zoomed = frame;
    pageState.set("flame.zoom", frame === frames[0] ? "" : `${frame.y} ${frame.x.toFixed(2)} ${frame.name}`);
    describe();
    draw();
  }

  function show() {
    const chosen = figures.chosen();
    figure.hidden = figure !== ([...all].find((each) => each.dataset.tool === chosen.tool) || all[0]);
    if (figure.hidden) return;
    const inverted = Boolean(pageState.get("flame.inverted"));
    const next = picture(chosen, inverted);
    if (next.frames !== frames) svg.replaceChildren(...next.frames.map(({ link }) => link));
    ({ event, frames, least: leastFound } = next);
    zoomed = storedZoom() || frames[0];
    search.value = pageState.get("flame.search");
    svg.setAttribute("height", next.height);
    svg.setAttribute("aria-label", `Flame graph of ${event.name}`);
    figure.classList.toggle("inverted", inverted);
    invert?.setAttribute("aria-pressed", String(inverted));
    figure.querySelector(".event-name")?.replaceChildren(event.name);
    figure.querySelector(".cut")?.replaceChildren(next.cut ? "Its deepest frames are left out." : "");
    figure.querySelector(".status")?.replaceChildren(event === chosen ? "" : figures.excuse(event));
    describe();
    draw();
  }

  function choose(action) {
    const frame = frames.find(({ link }) => link === action.target.closest(".frames > a"));
    if (!frame || frame === zoomed || action.ctrlKey || action.metaKey) return;
    action.preventDefault();
    zoom(frame);
  }

  // The widest first, and then the next at each press.
  function goToMatch() {
    const matches = frames.filter(({ link }) => link.matches(".match")).sort((a, b) => b.width - a.width);
    const next = matches[(matches.indexOf(zoomed) + 1) % matches.length];
    if (next) zoom(next);
    (next?.link || status.querySelector("a"))?.focus();
  }

  svg.addEventListener("click", choose);
  svg.addEventListener("keydown", (press) => {
    if (press.key === "Enter") choose(press);
    if (press.key === "Escape") zoom(frames[0]);
  });
  reset.addEventListener("click", () => zoom(frames[0]));
  invert?.addEventListener("click", () => {
    pageState.set("flame.inverted", figure.matches(".inverted") ? "" : "1");
    pageState.set("flame.zoom", "");
    show();
  });
  search.addEventListener("input", () => {
    pageState.set("flame.search", search.value);
    describe();
  });
  search.addEventListener("keydown", (press) => {
    if (press.key !== "Enter") return;
    press.preventDefault();
    goToMatch();
  });
  document.addEventListener("figures", show);
  window.addEventListener("resize", draw);
  pageState.watch(show);
});
