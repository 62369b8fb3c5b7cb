// The For you page. It works without this file.
(() => {
  const DAYS = { weekday: { weekday: "long" }, date: { day: "numeric", month: "short" } };
  const feed = () => document.querySelector("main[data-pinned]");

  function arrive() {
    // Times that the server had no position for are shown on the phone's own clock.
    for (const time of document.querySelectorAll("time[data-utc]")) {
      const moment = new Date(time.dateTime);
      const day = DAYS[time.dataset.utc];
      const clock = moment.toLocaleTimeString(navigator.languages, { timeStyle: "short" });
      time.textContent = day ? `${moment.toLocaleDateString(document.documentElement.lang, day)} ${clock}` : clock;
    }
    // Not every browser sends pings, so they are sent from here.
    for (const link of document.querySelectorAll(".story a[ping]")) {
      link.dataset.ping = link.getAttribute("ping");
      link.removeAttribute("ping");
    }
    // Back has brought the same items. A reload ranks afresh.
    if (feed() && new URLSearchParams(location.search).has("items")) {
      const top = location.hash.match(/^#(\d+)$/);
      // After the browser's own attempt, which knows only where the page that came later was.
      if (top) addEventListener("pageshow", () => requestAnimationFrame(() => scrollTo(0, top[1])), { once: true });
      history.replaceState(history.state, "", feed().dataset.fresh);
    }
  }
  document.addEventListener("DOMContentLoaded", arrive);
  document.addEventListener("htmx:afterSettle", arrive);

  function follow(event) {
    const link = event.target.closest("a");
    if (link?.dataset.ping && event.button < 2) navigator.sendBeacon(link.dataset.ping);
    // The page that is left keeps an address that names its items, and how far down it was.
    if (link && !link.target && feed()) {
      history.replaceState(history.state, "", `${feed().dataset.pinned}#${Math.round(scrollY)}`);
    }
    // The second half of a double tap would undo the first.
    if (event.detail > 1 && event.target.closest(".story button")) event.preventDefault();
  }
  document.addEventListener("click", follow, true);
  document.addEventListener("auxclick", follow, true);
})();
