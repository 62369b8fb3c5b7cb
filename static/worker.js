// The service worker. It keeps two pages and their styles, and nothing else. /sw.js defines SITE.
const PATIENCE_MS = 4000;
const CACHE = `ontour ${SITE.assets[0]}`;
const stored = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });

// One after another, so that an older answer never replaces a newer. A failure leaves the last copy.
let saving = Promise.resolve();
let waiting = false;
function save() {
  if (waiting) return saving;
  waiting = true;
  return (saving = saving
    .then(async () => {
      waiting = false;
      const cache = await caches.open(CACHE);
      const missing = (await stored(SITE.offline)) ? [] : [SITE.offline, ...SITE.assets];
      const signal = AbortSignal.timeout(30000);
      await cache.addAll([SITE.saved, ...missing].map((url) => new Request(url, { signal })));
    })
    .catch(() => {}));
}

addEventListener("install", (event) => {
  // Where the browser allows it, taps (whose requests have no destination) go straight to the network.
  event.addRoutes?.({ condition: { requestDestination: "" }, source: "network" });
  // A worker that could save nothing must not replace one that has a copy.
  event.waitUntil(save().then(async () => ((await stored(SITE.saved)) ? skipWaiting() : Promise.reject())));
});

addEventListener("activate", (event) => {
  const outdated = (name) => name.startsWith("ontour ") && name !== CACHE;
  const tidy = caches.keys().then((names) => Promise.all(names.filter(outdated).map((name) => caches.delete(name))));
  // Saving again catches a choice that was made while installing.
  event.waitUntil(Promise.all([tidy, registration.navigationPreload?.enable(), clients.claim()]).then(() => void save()));
});

addEventListener("message", (event) => event.waitUntil(save()));

async function navigate({ request, preloadResponse }, path) {
  const fresh = Promise.resolve(preloadResponse).then((preloaded) => preloaded ?? fetch(request));
  // An export is no page, though its address is under one.
  const covered = path.endsWith("/") && SITE.covers.some((start) => path.startsWith(start));
  const copy = async () => (await stored(covered ? SITE.saved : SITE.offline)) ?? fresh;
  if (!covered) return fresh.catch(copy);
  // One bar of signal, or a proxy with no site behind it, is as good as none.
  const slow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)).then(copy);
  return Promise.race([fresh.then((response) => (response.status > 501 ? copy() : response), copy), slow]);
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(navigate(event, path));
  else if (SITE.assets.includes(path)) event.respondWith(stored(path).then((kept) => kept ?? fetch(request)));
});
