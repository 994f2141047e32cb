// Finding a listing's hot lines: by key, by button, on the strip, and on paper.
(() => {
  "use strict";
  const { figures } = window;
  const HOT = ".line.heat-2, .line.heat-3, .line.heat-4, .line.heat-5";
  const WARM_LINES = 10;
  const STRIP_REACH = 6; // In pixels.
  const LONGEST_LOOP = 20; // In lines, from its head to the hot one.
  const listings = [...document.querySelectorAll(".listing")];

  const weight = (row) => Math.abs(figures.share(figures.chosen(), row.dataset.own || row.dataset.counts));
  const hottestOf = (scope) => [...scope.querySelectorAll(".line:not(.heat-0)")]
    .map((row) => [weight(row), row]).sort((a, b) => b[0] - a[0]).map(([, row]) => row);
  const topOf = (element) => element.getBoundingClientRect().top;

  // Where nothing reaches half a percent, the warmest lines will do.
  function hotLines(listing) {
    const hot = [...listing.querySelectorAll(HOT)];
    if (hot.length) return hot;
    const warm = new Set(hottestOf(listing).slice(0, WARM_LINES));
    return [...listing.querySelectorAll(".line")].filter((row) => warm.has(row));
  }

  function heightInView(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return Math.min(bottom, window.innerHeight) - Math.max(top, 0);
  }

  function targetInView() {
    const target = document.getElementById(location.hash.slice(1));
    return target?.closest(".source") && heightInView(target) > 0 ? target : null;
  }

  // With none in view, it is the one that has the hottest line.
  function listingInView() {
    const [most] = listings.filter((each) => heightInView(each) > 0).sort((a, b) => heightInView(b) - heightInView(a));
    return (targetInView() || most || hottestOf(document)[0])?.closest(".listing");
  }

  function neighbour(listing, direction) {
    const lines = hotLines(listing);
    const target = targetInView();
    const from = listing.contains(target) ? topOf(target) : listing.querySelector("thead").getBoundingClientRect().bottom - 2;
    if (direction < 0) lines.reverse();
    return lines.find((row) => (topOf(row) - from) * direction > 1) || lines[0];
  }

  function goTo(row) {
    if (!row) return;
    location.replace(`#${row.id}`);
    row.querySelector(".number-cell a").focus({ preventScroll: true });
  }

  const step = (listing, direction) => goTo(direction ? neighbour(listing, direction) : hottestOf(listing)[0]);

  function drawStrip(listing) {
    const number = (row) => Number(row.querySelector(".number-cell").textContent);
    const last = Number(listing.dataset.lines);
    const [hottest] = hottestOf(listing);
    listing.querySelector(".strip").replaceChildren(...hotLines(listing).map((row) => {
      const mark = Object.assign(document.createElement("a"), {
        href: `#${row.id}`, title: `line ${number(row)}: ${figures.percentText(weight(row))}`, tabIndex: -1,
        className: `heat-${figures.heat(weight(row))}${row === hottest ? " hottest" : ""}`,
      });
      mark.style.left = `${Math.min((number(row) - 1) / last, 0.99) * 100}%`;
      return mark;
    }));
  }

  // Marks overlap, so a click goes to the hottest of those that are near it.
  function hottestNear(strip, x) {
    return [...strip.children].filter((mark) => {
      const { left, right } = mark.getBoundingClientRect();
      return x > left - STRIP_REACH && x < right + STRIP_REACH;
    }).map((mark) => document.getElementById(mark.hash.slice(1))).sort((a, b) => weight(b) - weight(a))[0];
  }

  // The lines from the head of the nearest loop around a line, or else the two before it.
  function leadUpTo(lines, at) {
    const indent = (row) => row.querySelector(".code").textContent.replaceAll("\t", " ".repeat(8)).search(/\S|$/);
    const isLoop = (row) => [...row.querySelectorAll(".keyword")]
      .some(({ textContent }) => /^(for|while|do|loop|repeat)$/i.test(textContent));
    const before = lines.slice(Math.max(at - LONGEST_LOOP, 0), at);
    const head = before.findLastIndex((row) => isLoop(row) && indent(row) < indent(lines[at]));
    return before.slice(head < 0 ? -2 : head);
  }

  function keepLoopsTogether(listing) {
    const rows = [...listing.querySelectorAll(".source > tbody > tr")];
    const lines = rows.filter((row) => row.id);
    rows.forEach((row) => row.classList.remove("keep"));
    for (const hot of listing.querySelectorAll(HOT)) {
      const [first = hot] = leadUpTo(lines, lines.indexOf(hot));
      rows.slice(rows.indexOf(first), rows.indexOf(hot)).forEach((row) => row.classList.add("keep"));
    }
  }

  document.addEventListener("click", (click) => {
    const button = click.target.closest("[data-step]");
    if (button) step(button.closest(".listing"), Number(button.dataset.step));
    const strip = click.target.closest(".strip");
    const row = strip && !click.ctrlKey && !click.metaKey && hottestNear(strip, click.clientX);
    if (!row) return;
    click.preventDefault();
    goTo(row);
  });

  document.addEventListener("keydown", (press) => {
    const direction = { n: 1, j: 1, p: -1, k: -1, h: 0 }[press.key];
    if (direction === undefined || press.ctrlKey || press.metaKey || press.altKey) return;
    const listing = !press.target.matches("input:not([type=checkbox]), textarea") && listingInView();
    if (!listing) return;
    press.preventDefault(); // In the selector, the letter would choose another event.
    step(listing, direction);
  });

  window.addEventListener("beforeprint", () => listings.forEach(keepLoopsTogether));
  document.addEventListener("figures", () => listings.forEach(drawStrip));
  listings.forEach(drawStrip);
})();
