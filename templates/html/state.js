// What the reader has chosen on a page, kept in its address so that Back, reload and a copied link
// bring it back. The query holds it, which leaves the fragment to name a line or a function.
window.pageState = (() => {
  "use strict";
  const CARRIED = ["event", "percent", "columns"]; // These follow the reader to other pages.
  const MEMORY = `linelight ${[...document.querySelectorAll("#event option")].map((each) => each.dataset.total)}`;
  const watchers = [];
  let query = location.search;

  const get = (name) => new URLSearchParams(query).get(name) || "";
  const list = (name) => get(name).split(" ").filter(Boolean);

  // Other parts stay as they are, as they may be the host's.
  function withValue(search, name, value) {
    const parts = search.slice(1).split("&").filter((part) => part && !part.startsWith(`${name}=`));
    if (value) parts.push(String(new URLSearchParams({ [name]: value })));
    return parts.length ? `?${parts.join("&")}` : "";
  }

  // A browser may refuse history or storage to a page, which must work all the same.
  function attempt(action) {
    try {
      return action();
    } catch (_) {
      return null;
    }
  }

  const remember = () => attempt(() => sessionStorage.setItem(MEMORY, JSON.stringify(CARRIED.map(get))));

  const rewrite = (parts) => attempt(() => history.replaceState(null, "", Object.assign(new URL(location.href), parts)));
  const setFragment = (hash) => rewrite({ hash });

  function set(name, value) {
    if (get(name) === (value || "")) return;
    query = withValue(query, name, value);
    rewrite({ search: query });
    if (CARRIED.includes(name)) remember();
  }

  // Going back does not undo an event that was chosen since.
  function recall() {
    const values = attempt(() => JSON.parse(sessionStorage.getItem(MEMORY)));
    if (values) CARRIED.forEach((name, at) => set(name, values[at]));
  }

  function restore() {
    const before = query;
    query = location.search;
    recall();
    if (query !== before) watchers.forEach((watcher) => watcher());
  }

  // Calls `watcher` now, and whenever the reader returns to another state.
  function watch(watcher) {
    watchers.push(watcher);
    watcher();
  }

  function carry(action) {
    const link = action.target.closest?.("a");
    const href = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
    const [, page, fragment = ""] = /^([^:?#]+\.html)(?:\?[^#]*)?(#.*)?$/.exec(href) || [];
    if (!page || link.closest(".prose")) return;
    const stays = new URL(page, location.href).pathname === location.pathname;
    const search = stays ? query : CARRIED.reduce((so, name) => withValue(so, name, get(name)), "");
    link.setAttribute("href", page + search + fragment);
  }

  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") recall();
  remember();
  window.addEventListener("popstate", restore);
  window.addEventListener("pageshow", (show) => show.persisted && restore());
  ["click", "auxclick", "contextmenu"].forEach((type) => document.addEventListener(type, carry, true));
  return { get, list, set, setFragment, watch };
})();
