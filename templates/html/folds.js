// Listings: their figures, and what is open in them. That is folds, instructions, and a function's
// callers and callees.
(() => {
  "use strict";
  const { figures, pageState } = window;
  const listings = [...document.querySelectorAll(".listing")];
  const foldsOf = (scope) => [...scope.querySelectorAll(".cold")];
  const isOpen = (fold) => fold.classList.contains("open");
  const foldId = (fold) => fold.querySelector("tr[id]").id;
  const panels = { asm: ".expand", calls: ".neighbours", open: "details[id]" };
  const panelId = (details) => details.closest("[id]").id;

  function setOpen(fold, open) {
    fold.classList.toggle("open", open);
    fold.querySelector("button").setAttribute("aria-expanded", String(open));
  }

  function storeFolds() {
    pageState.set("unfold", listings.flatMap((listing) => {
      const folds = foldsOf(listing);
      const all = folds.length > 0 && folds.every(isOpen);
      const button = listing.querySelector(".unfold");
      if (button) Object.assign(button, { hidden: !folds.length, textContent: all ? "fold all" : "unfold all" });
      return all ? [listing.id] : folds.filter(isOpen).map(foldId);
    }).join(" "));
  }

  function restore() {
    const unfolded = new Set(pageState.list("unfold"));
    for (const listing of listings) {
      foldsOf(listing).forEach((fold) => setOpen(fold, unfolded.has(listing.id) || unfolded.has(foldId(fold))));
    }
    storeFolds();
    for (const [name, selector] of Object.entries(panels)) {
      const open = new Set(pageState.list(name));
      document.querySelectorAll(selector).forEach((details) => { details.open = open.has(panelId(details)); });
    }
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest(".cold:not(.open)");
    if (fold) {
      setOpen(fold, true);
      storeFolds();
      target.scrollIntoView();
    }
    if (target?.matches("#other-functions .card")) {
      target.querySelectorAll("details").forEach((details) => { details.open = true; });
    }
  }

  document.addEventListener("click", (click) => {
    const button = click.target.closest(".cold .fold button, .unfold");
    if (!button) return;
    const folds = button.matches(".unfold") ? foldsOf(button.closest(".listing")) : [button.closest(".cold")];
    const open = !folds.every(isOpen);
    folds.forEach((fold) => setOpen(fold, open));
    storeFolds();
  });

  document.addEventListener("toggle", () => {
    for (const [name, selector] of Object.entries(panels)) {
      pageState.set(name, [...document.querySelectorAll(`${selector}[open]`)].map(panelId).join(" "));
    }
  }, true);

  figures.watch(() => {
    for (const table of document.querySelectorAll(".source")) {
      const rows = [...table.tBodies].flatMap((section) => [...section.rows]);
      const heads = figures.prepare(table, rows);
      rows.forEach((row) => figures.paintRow(row, heads));
    }
  });
  pageState.watch(restore);
  window.addEventListener("hashchange", revealTarget);
  revealTarget();
})();
