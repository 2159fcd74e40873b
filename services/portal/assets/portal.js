// The pages work without this. It adds the viewer's time zone, live updates and copying.
"use strict";

const clock = { hour: "numeric", minute: "2-digit" };
const date = { month: "short", day: "numeric" };
const isToday = (at) => at.toDateString() === new Date().toDateString();
const format = (at, options) => at.toLocaleString(undefined, options);
const styles = {
  clock: (at) => format(at, clock),
  date: (at) => format(at, date),
  time: (at) => format(at, isToday(at) ? { ...clock, second: "2-digit" } : { ...date, ...clock }),
  instant: (at) => format(at, { ...date, ...clock, second: "2-digit" }),
  ahead: (at) => (at > Date.now() ? `at ${styles.time(at)}` : "when its turn comes"),
};

function localize(root) {
  for (const time of root.querySelectorAll("time[data-style]")) {
    const at = new Date(time.dateTime);
    time.textContent = styles[time.dataset.style](at);
    time.title = format(at, { dateStyle: "full", timeStyle: "long" });
  }
  for (const title of root.querySelectorAll("title[data-at]")) {
    title.textContent = `${format(new Date(title.dataset.at), { ...date, ...clock })}: ${title.textContent}`;
  }
  for (const input of root.querySelectorAll("input[data-utc]:not([data-utc=''])")) {
    const at = new Date(input.dataset.utc);
    input.value = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  }
}

// Times are sent in UTC, and empty filters stay out of the URL.
document.addEventListener("formdata", ({ target: form, formData }) => {
  for (const input of form.querySelectorAll("input[data-utc]")) {
    if (input.value) formData.set(input.name, new Date(input.value).toISOString());
  }
  for (const [name, value] of [...formData]) {
    if (form.method === "get" && !value) formData.delete(name);
  }
}, true);

// A double click must not replay twice.
let leaving = false;
document.addEventListener("submit", (event) => {
  if (leaving && event.target.method === "post") return event.preventDefault();
  leaving = true;
  if (event.submitter?.dataset.busy) event.submitter.textContent = event.submitter.dataset.busy;
});
addEventListener("pageshow", () => (leaving = false));

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers offer no clipboard over plain HTTP, or in a frame that does not allow it.
    source.hidden = false;
    getSelection().selectAllChildren(source);
    button.textContent = "Selected";
  }
  document.getElementById("announcer").textContent = button.textContent;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});

// serverHTML holds each live region as the server sent it, before it was localized.
const serverHTML = new Map([...document.querySelectorAll("[data-live]")].map((region) => [region.id, region.innerHTML]));

function isInUse(region) {
  const selection = getSelection();
  const focused = document.activeElement;
  return (
    (!selection.isCollapsed && region.contains(selection.anchorNode)) ||
    (region.contains(focused) && !focused.id) ||
    region.querySelector("details[open]:not([id]), :active")
  );
}

function replace(region, fresh) {
  serverHTML.set(region.id, fresh.innerHTML);
  const focusedID = region.contains(document.activeElement) && document.activeElement.id;
  for (const details of region.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${details.id}`)?.toggleAttribute("open", details.open);
  }
  localize(fresh);
  region.replaceChildren(...fresh.childNodes);
  if (focusedID) document.getElementById(focusedID)?.focus({ preventScroll: true });
}

async function refresh() {
  if (document.hidden || leaving || document.getElementById("live")?.checked === false) return;
  const response = await fetch(location.href, { redirect: "manual" });
  if (response.type === "opaqueredirect" || response.status === 401) return location.assign(location.pathname + location.search);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const [id, html] of serverHTML) {
    const [region, fresh] = [document.getElementById(id), page.getElementById(id)];
    if (fresh && fresh.innerHTML !== html && !leaving && !isInUse(region)) replace(region, fresh);
  }
}

function keepRefreshing() {
  // A failed refresh is ignored, because the next one replaces it.
  setTimeout(() => refresh().catch(() => {}).finally(keepRefreshing), document.querySelector("#cancel") ? 700 : 2000);
}

localize(document);
document.getElementById("zone").textContent = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
if (serverHTML.size > 0) keepRefreshing();

// Drop the notice from the URL, so that a reload or a bookmark does not show it again.
const address = new URL(location);
address.searchParams.delete("done");
history.replaceState(null, "", address);
