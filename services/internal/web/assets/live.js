
// An element with an id and data-live is kept up to date. If the page cannot be, it says so.
const liveAddress = new URL(location);
liveAddress.searchParams.set("zone", zone);

// serverHTML holds each live region as the server sent it, before it was prepared.
const serverHTML = new WeakMap([...document.querySelectorAll("[data-live]")].map((region) => [region, region.outerHTML]));

const lateAfter = 10000;
const giveUpAfter = 60000;
let currentAt = new Date();
let failedRefreshes = 0;
let hasTyped = false;
document.addEventListener("input", () => (hasTyped = true));

function showStale(title) {
  if (document.querySelector("#stale h2")?.textContent === title) return;
  const since = format(main(), currentAt, styles.instant(currentAt));
  showBanner("stale", "warn", title, `This page is out of date. It shows how things were on ${since}.`, newButton("Reload", () => location.reload()));
}

// prepare adapts a page from the server to this browser.
function prepare(page) {
  localize(page);
  for (const hook of hooks.prepare) hook(page);
}

// A region with data-source is slow to make, so the page has only its outline. It is loaded from that address, at its own pace.
const sourceIn = (page) => page.querySelector("[data-source]")?.dataset.source;
const deferred = { source: sourceIn(document), dueAt: 0, failed: false };
// An open page keeps the log busy for at most a fifth of the time.
const pausePerLoad = 4;

function update(page) {
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh || fresh.dataset.source || fresh.outerHTML === serverHTML.get(region)) continue;
    serverHTML.set(region, fresh.outerHTML);
    prepare(fresh);
    morph(region, fresh);
  }
  document.title = page.title;
  if (!page.getElementById("notice")) document.getElementById("notice")?.remove();
  if (deferred.source && deferred.failed) return;
  document.getElementById("stale")?.remove();
  currentAt = new Date();
}

const isWanted = () => !document.hidden && document.getElementById("live")?.checked !== false;

async function refresh(address) {
  const shown = main();
  const late = setTimeout(() => isWanted() && showStale(`The ${site} is slow to answer`), lateAfter);
  const response = await load(address, { redirect: "manual", signal: AbortSignal.timeout(giveUpAfter) });
  clearTimeout(late);
  // A post may have brought a newer page meanwhile.
  if (!isWanted() || main() !== shown) return;
  const failure = failureOf(response);
  failedRefreshes = failure ? failedRefreshes + 1 : 0;
  if (address !== liveAddress) deferred.failed = Boolean(failure);
  else if (!failure) deferred.source = sourceIn(response.page);
  if (!failure) update(response.page);
  else if (lacksSession(response) && !hasTyped) location.reload();
  // One request without a response is no news: Stop and a slow navigation cause that too.
  else if (response.status !== 0 || failedRefreshes > 1) showStale(failure.title);
}

async function refreshDeferred() {
  if (!deferred.source || Date.now() < deferred.dueAt || !isWanted()) return;
  const began = Date.now();
  await refresh(deferred.source);
  deferred.dueAt = Date.now() + pausePerLoad * Math.min(Date.now() - began, lateAfter);
}

// A running recovery's progress bar moves more often.
const interval = () => (document.getElementById("cancel") ? 700 : 2000);

let refreshNow = () => {};
document.addEventListener("visibilitychange", () => refreshNow());

async function keepRefreshing() {
  // The server learns the viewer's zone only from a refresh.
  const needsZone = (document.querySelector("[data-zone]")?.dataset.zone ?? zone) !== zone;
  for (let atOnce = needsZone; ; atOnce = false) {
    await refreshDeferred();
    await new Promise((resolve) => setTimeout((refreshNow = resolve), atOnce ? 0 : interval()));
    if (document.hidden) continue;
    // At midnight, today's times become yesterday's.
    localizeTimes(document);
    if (document.querySelector("[data-live]") && isWanted()) await refresh(liveAddress);
  }
}

// startPage is for a site's last script to call, once the hooks are in place.
function startPage() {
  prepare(document);
  document.getElementById("zone").textContent = zone.replaceAll("_", " ");
  // Back may bring a page out of the browser's memory, with old rows and with filters that were never applied to them.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

// goLive drops the notice from the URL, so that a reload or a bookmark does not show it again, and starts the refreshes.
function goLive() {
  const address = new URL(location);
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
  keepRefreshing();
}
