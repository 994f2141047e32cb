// The diff page holds a comparison for each event, and shows the chosen one.
(() => {
  "use strict";
  const { pageState } = window;
  const select = document.getElementById("event");
  const pages = [...document.querySelectorAll("main > .event")];
  const show = () => pages.forEach((page, at) => { page.hidden = at !== select.selectedIndex; });

  // The same section in the chosen event's page, by the part of an id that they share.
  function counterpart(id) {
    const prefix = select.selectedIndex ? `e${select.selectedIndex}-` : "";
    return document.getElementById(prefix + id.replace(/^e\d+-/, ""));
  }

  select.addEventListener("change", () => {
    const passed = [...document.querySelectorAll(".event:not([hidden]) h2")]
      .filter((heading) => heading.getBoundingClientRect().top <= select.parentElement.offsetHeight * 2).pop();
    const scrolled = scrollY > 0;
    pageState.set("event", select.selectedIndex ? select.value : "");
    show();
    // Files are numbered afresh for each tool, so only a section can be kept in view.
    const section = counterpart(passed?.id ?? "change") ?? counterpart("change");
    if (scrolled) section.scrollIntoView();
    // The fragment named a place in the page that is now hidden.
    if (location.hash) pageState.setFragment(scrolled ? section.id : "");
  });

  pageState.watch(() => {
    select.value = pageState.get("event");
    select.selectedIndex = Math.max(select.selectedIndex, 0);
    show();
  });
  select.parentElement.hidden = false;
})();
