
// A form with data-preview shows what its unsaved fields would do. That address renders the regions with data-previewed.
// Without script, the form's Preview button gets the same from the server.
const previewForm = () => document.querySelector("form[data-preview]");
const previewPause = 250;
let previewTimer;
let previewRequest;

// preparePreview takes over the buttons that post the form when there is no script.
function preparePreview(page) {
  for (const button of page.querySelectorAll("button[name=intent]")) button.type = "button";
  page.querySelector("#default-button")?.remove();
}

// endPreview drops the preview that is under way. isReplaced says that another is on its way.
function endPreview(isReplaced) {
  clearTimeout(previewTimer);
  previewRequest?.abort();
  const preview = document.getElementById("preview");
  if (preview) preview.ariaBusy = isReplaced || null;
}

async function refreshPreview() {
  endPreview(true);
  const form = previewForm();
  if (!form) return;
  const { signal } = (previewRequest = new AbortController());
  const body = new URLSearchParams(new FormData(form));
  body.set("intent", "preview");
  if (!form.querySelector("#transform-editor").open) body.set("editor", "closed");
  const response = await load(form.dataset.preview, { method: "POST", body, redirect: "manual", signal: AbortSignal.any([signal, AbortSignal.timeout(giveUpAfter)]) });
  // The visitor has typed or saved since, so this is the preview of something else.
  if (signal.aborted) return;
  endPreview(false);
  const failure = failureOf(response);
  form.toggleAttribute("data-outdated", Boolean(failure));
  if (failure) return document.getElementById("preview-status")?.replaceChildren(element("span", { className: "problem" }, `${failure.title}, so the preview is out of date.`));
  prepare(response.page);
  for (const region of form.querySelectorAll("[data-previewed]")) {
    const fresh = response.page.getElementById(region.id);
    // A preview reports no mistakes, so what a save found stays until the visitor changes something.
    if (fresh && (form.dataset.edited || !region.querySelector("[data-mistake]"))) morph(region, fresh);
  }
  updateNotSaved();
}

// The line that says that nothing was saved points to the messages of the mistakes, so it goes with the last of them.
function updateNotSaved() {
  const [line, left] = [document.getElementById("not-saved"), document.querySelectorAll("[data-mistake]").length];
  if (!line || left === 0) return line?.remove();
  const text = line.textContent.replace(/\d+ messages/, left === 1 ? "message" : `${left} messages`);
  // A screen reader would read it out again.
  if (text !== line.textContent) line.textContent = text;
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.preview || !target.matches("[data-previews]")) return;
  // What a save found wrong was about the earlier text. Another tab's text stays, because the visitor may be copying from it.
  if (target.id === "transform" && document.querySelector("#transform-problem:not(:has(code))")) {
    document.getElementById("transform-problem").remove();
    updateNotSaved();
    target.ariaInvalid = null;
    target.setAttribute("aria-describedby", "preview-status");
  }
  target.form.dataset.edited = true;
  endPreview(true);
  previewTimer = setTimeout(refreshPreview, previewPause);
});

// selectPosition puts the cursor at a line and a column, which count characters from 1.
function selectPosition(field, line, column) {
  const lines = field.value.split("\n").slice(0, line);
  const before = [...lines.slice(0, -1), [...lines.at(-1)].slice(0, column - 1).join("")].join("\n");
  field.focus();
  field.setSelectionRange(before.length, before.length + 1);
}

function usePreset(editor, expression) {
  editor.closest("details").open = true;
  editor.focus();
  editor.select();
  // Unlike setting the value, this leaves the earlier text to Undo.
  if (!document.execCommand("insertText", false, expression)) editor.value = expression;
  editor.setSelectionRange(0, 0);
  editor.scrollTop = 0;
  editor.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const { dataset, name } = event.target.closest("form[data-preview] :is(button, a)") ?? {};
  const editor = document.getElementById("transform");
  if (dataset?.line) {
    event.preventDefault();
    selectPosition(editor, Number(dataset.line), Number(dataset.column));
  } else if (name === "intent") {
    if (dataset.expression) usePreset(editor, dataset.expression);
    refreshPreview();
  }
});

// The server makes no preview for an editor that is closed.
document.addEventListener("toggle", ({ target }) => target.matches("#transform-editor[open]:not(:has(#preview > *))") && refreshPreview(), true);

hooks.prepare.push(preparePreview);
// The form goes once its post is answered, and a preview of it must not reach the page that follows.
hooks.posted.push(() => endPreview(false));
