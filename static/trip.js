// Keeps the service worker's copy of the bags and notes up to date, and leads to it when there is no signal.
(() => {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  const { worker } = document.currentScript.dataset;
  const showing = (selector) => document.querySelector(selector) !== null;
  // Registering again costs nothing, and brings back a worker that erasure removed. A new one saves as it installs.
  const save = () => workers.register(worker).then((found) => found?.active?.postMessage("save"), () => {});
  addEventListener("load", save);

  // Any POST may have changed them, but for one that leads to a list or the feed: those are the taps that must be
  // quick. A list that follows a kept place is an undone choice.
  let leftKept;
  document.addEventListener("htmx:beforeSend", () => (leftKept = showing("[data-kept]")));
  document.addEventListener("htmx:afterOnLoad", ({ detail }) => {
    const posted = detail.requestConfig.verb === "post";
    if (posted ? leftKept || !showing("main[data-url], main.feed") : showing("[data-kept]")) save();
  });

  // The worker answers only whole-page loads.
  for (const failure of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, ({ detail: { requestConfig: sent } }) => {
      if (workers.controller && sent.elt.matches("a[data-saved], .tabs a")) location.assign(sent.elt.href);
    });
  }
})();
