
// Forms are posted by script, so that a failure leaves the page and what was typed as they are.
// A button's data-busy is its text while it waits.

// Both go by a form's action, because a live update may replace the form.
const underWay = new Set();
const results = new Map();

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  const data = new FormData(form, submitter);
  const [action, body] = [form.action, new URLSearchParams(data)];
  const hasFile = [...data.values()].some((value) => value instanceof File && value.name);
  // A double click must not replay twice, nor may a click after the result's page was stopped from loading.
  if (underWay.has(action)) return;
  if (results.has(action + body)) return location.assign(results.get(action + body));

  underWay.add(action);
  const release = submitter && markBusy(submitter);
  const response = await load(action, { method: "POST", body: hasFile ? data : body });
  underWay.delete(action);
  release?.();

  const failure = !response.redirected && failureOf(response);
  if (failure) return showFailure(failure, form);

  for (const hook of hooks.posted) hook(form, response);
  if (response.redirected) {
    results.set(action + body, response.url);
    location.assign(response.url);
  } else {
    showPage(response.page);
  }
});

function markBusy(pressed) {
  const label = [...pressed.childNodes];
  pressed.toggleAttribute("data-keep", true);
  pressed.ariaBusy = true;
  if (pressed.dataset.busy) pressed.replaceChildren(pressed.dataset.busy);
  return () => {
    pressed.removeAttribute("data-keep");
    pressed.ariaBusy = null;
    if (pressed.dataset.busy) pressed.replaceChildren(...label);
  };
}

function showFailure({ title, text, links, unanswered }, form) {
  if (unanswered && form.hasAttribute("data-draft")) {
    text = `What you typed is still in the form, and may or may not have been saved. ${text}`;
  } else if (unanswered) {
    [title, text] = ["No answer came", "Your request may still be carried out. If it is, this page will show it."];
  }
  for (const hook of hooks.failureLink) links.forEach(hook);
  const dismiss = newButton("Dismiss", () => document.getElementById("failure").remove());
  showBanner("failure", "bad", title, text, ...links, dismiss).focus();
}

// showPage shows a response that has no address of its own: a form with its mistakes, or a revealed secret.
function showPage(page) {
  prepare(page);
  for (const { id } of document.querySelectorAll("form details[id][open]")) page.getElementById(id)?.toggleAttribute("open", true);
  // A browser heeds autofocus only while a page loads.
  const wantFocus = page.querySelectorAll("[autofocus]");
  wantFocus.forEach((control) => (control.autofocus = false));
  main().replaceWith(page.getElementById("main"));
  wantFocus[0]?.focus();
}
