// Listings: folds, the heat strip, and moving from one hot line to the next.
(() => {
  "use strict";
  const { figures } = window;
  const HOT = ".line.heat-2, .line.heat-3, .line.heat-4, .line.heat-5";
  const WARM_LINES = 10;
  let current = null;

  function setFolded(section, folded) {
    section.classList.toggle("open", !folded);
    section.querySelector("button").setAttribute("aria-expanded", String(!folded));
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const section = target && target.closest(".cold:not(.open)");
    if (section) {
      setFolded(section, false);
      target.scrollIntoView();
    }
    if (target && target.matches("#other-functions .card")) {
      target.querySelectorAll("details").forEach((details) => { details.open = true; });
    }
    if (current) current.classList.remove("current");
    current = target && target.matches("tr") ? target : null;
  }

  const weight = (row) => Math.abs(figures.share(figures.chosen(), row.dataset.own || row.dataset.counts));
  const hottestOf = (scope) => [...scope.querySelectorAll(".line:not(.heat-0)")]
    .map((row) => [weight(row), row]).sort((a, b) => b[0] - a[0]).map(([, row]) => row);

  // Where nothing reaches half a percent, the warmest lines will do.
  function hotLines(scope) {
    const hot = [...scope.querySelectorAll(HOT)];
    if (hot.length) return hot;
    const warm = new Set(hottestOf(scope).slice(0, WARM_LINES));
    return [...scope.querySelectorAll(".line")].filter((row) => warm.has(row));
  }

  function isInView(row) {
    const { top } = row.getBoundingClientRect();
    return top > 0 && top < window.innerHeight;
  }

  function neighbour(scope, direction) {
    const lines = hotLines(scope);
    const from = current && isInView(current) ? current.getBoundingClientRect().top : 0;
    if (direction < 0) lines.reverse();
    return lines.find((row) => (row.getBoundingClientRect().top - from) * direction > 1) || lines[0];
  }

  function step(scope, direction) {
    const row = direction ? neighbour(scope, direction) : hottestOf(scope)[0];
    if (!row) return;
    location.replace(`#${row.id}`);
    current = row;
    row.querySelector(".number-cell a").focus({ preventScroll: true });
  }

  function drawStrip(listing) {
    const lines = [...listing.querySelectorAll("tr[id]")];
    const number = (row) => Number(row.querySelector(".number-cell").textContent);
    const last = Number(listing.dataset.lines) || lines.length;
    listing.querySelector(".strip").replaceChildren(...hotLines(listing).map((row) => {
      const mark = Object.assign(document.createElement("a"), {
        href: `#${row.id}`, title: `line ${number(row)}`, tabIndex: -1,
        className: `heat-${figures.heat(weight(row))}`,
      });
      mark.style.left = `${Math.min((number(row) - 1) / last, 0.99) * 100}%`;
      return mark;
    }));
  }

  document.addEventListener("figures", () => {
    document.querySelectorAll(".listing").forEach((listing) => {
      const table = listing.querySelector(".source");
      const rows = [...table.tBodies].flatMap((section) => [...section.rows]);
      const heads = figures.prepare(table, rows);
      rows.forEach((row) => figures.paintRow(row, heads));
      drawStrip(listing);
    });
  });

  document.addEventListener("click", (click) => {
    const fold = click.target.closest(".cold .fold button");
    if (fold) setFolded(fold.closest(".cold"), fold.getAttribute("aria-expanded") === "true");
    const button = click.target.closest("[data-step]");
    if (button) step(button.closest(".listing"), Number(button.dataset.step));
  });

  document.addEventListener("keydown", (press) => {
    const direction = { n: 1, j: 1, p: -1, k: -1, h: 0 }[press.key];
    if (direction === undefined || press.ctrlKey || press.metaKey || press.altKey) return;
    if (!press.target.matches("input[type=search], select")) step(document, direction);
  });

  document.querySelectorAll(".listing").forEach((listing) => {
    if (!listing.querySelector(".strip a")) drawStrip(listing);
  });
  window.addEventListener("hashchange", revealTarget);
  revealTarget();
})();
