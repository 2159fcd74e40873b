
// Times come in UTC, and are shown in the viewer's zone.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

const clock = { hour: "numeric", minute: "2-digit" };
const seconds = { ...clock, second: "2-digit" };
const isToday = (at) => at.toDateString() === new Date().toDateString();
const dateOf = (at) => ({ month: "short", day: "numeric", year: at.getFullYear() === new Date().getFullYear() ? undefined : "numeric" });
const styles = {
  clock: (at) => (isToday(at) ? clock : { ...dateOf(at), ...clock }),
  date: dateOf,
  time: (at) => (isToday(at) ? seconds : { ...dateOf(at), ...clock }),
  instant: (at) => ({ ...dateOf(at), ...seconds }),
};

// Making a format is slow, and a page uses only a few.
const formats = new Map();

// format uses the zone whose days a chart's columns follow, and names it if that is not the viewer's.
function format(node, at, options) {
  const timeZone = node.closest("[data-zone]")?.dataset.zone ?? zone;
  const key = JSON.stringify([timeZone, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(undefined, { ...options, timeZone }));
  return formats.get(key).format(at) + (timeZone === zone ? "" : ` ${timeZone}`);
}

function localizeTimes(root) {
  for (const time of root.querySelectorAll("time[data-style]:not([datetime=''])")) {
    const [at, style] = [new Date(time.dateTime), time.dataset.style];
    let text = format(time, at, (styles[style] ?? styles.time)(at));
    if (style === "ahead") text = at > Date.now() ? `at ${text}` : "when its turn comes";
    if (time.textContent !== text) time.textContent = text;
    time.title = format(time, at, { dateStyle: "full", timeStyle: "long" });
  }
}

function localize(root) {
  localizeTimes(root);
  for (const title of root.querySelectorAll("title[data-at]")) {
    const at = new Date(title.dataset.at);
    title.textContent = `${format(title, at, { ...dateOf(at), ...clock })}: ${title.textContent}`;
  }
  for (const input of root.querySelectorAll("input[data-utc]:not([data-utc=''])")) {
    const at = new Date(input.dataset.utc);
    input.defaultValue = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, input.step === "1" ? 19 : 16);
  }
}

// Times are sent in UTC, and empty filters stay out of the URL.
document.addEventListener("formdata", ({ target: form, formData }) => {
  for (const input of form.querySelectorAll("input[data-utc]")) {
    // A time that was left alone stays exact, although the field shows it rounded.
    if (input.value) formData.set(input.name, input.value === input.defaultValue ? input.dataset.utc : new Date(input.value).toJSON() ?? input.value);
  }
  for (const [name, value] of [...formData]) {
    if (form.method === "get" && !value) formData.delete(name);
  }
}, true);
