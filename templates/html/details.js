// A diff or a history keeps in its address which folds and steps are open.
(() => {
  "use strict";
  const { pageState } = window;
  const all = [...document.querySelectorAll("details")];
  const names = all.map((details, at) => details.querySelector("[id]")?.id ?? String(at));

  document.addEventListener("toggle", () => pageState.set("open", names.filter((_, at) => all[at].open).join(" ")), true);
  pageState.watch(() => {
    const open = new Set(pageState.list("open"));
    const target = document.getElementById(location.hash.slice(1));
    all.forEach((details, at) => { details.open = open.has(names[at]) || details.contains(target); });
  });
})();
