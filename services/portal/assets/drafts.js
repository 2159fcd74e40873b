
// A form with data-draft keeps its unsaved fields when the visitor leaves, for example to sign in again. They may be secrets, so they
// are stored only for this tab, only while the form is not shown, and not for long.
const draftLifetime = 15 * 60000;
const draftPrefix = "draft:";
const drafts = (() => {
  try {
    return sessionStorage;
  } catch {
    return null; // A browser may deny storage to a frame.
  }
})();

const draftForm = () => document.querySelector("form[data-draft]");
const controlsOf = (form) => [...form.querySelectorAll("[name]:not(button, [data-undrafted])")];
const isTickable = (control) => control.type === "checkbox" || control.type === "radio";
const fieldOf = (control) => control.dataset.field ?? control.name;
let keepsDraft = true;
let asOpened;

// valuesOf has the names and values of each field. A field may have several controls.
function valuesOf(form) {
  const values = {};
  for (const control of controlsOf(form)) {
    if (!isTickable(control) || control.checked) (values[fieldOf(control)] ??= []).push([control.name, control.value]);
  }
  return values;
}

addEventListener("pagehide", () => {
  if (!keepsDraft || !draftForm()) return;
  const changed = Object.entries(valuesOf(draftForm())).filter(([field, values]) => JSON.stringify(values) !== JSON.stringify(asOpened[field]));
  const draft = { fields: Object.fromEntries(changed), until: Date.now() + draftLifetime };
  if (changed.length > 0) drafts?.setItem(draftPrefix + location.pathname, JSON.stringify(draft));
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-discard]") && !event.ctrlKey && !event.metaKey && !event.shiftKey) keepsDraft = false;
});
document.addEventListener("input", () => (keepsDraft = true));

function restoreDraft(form, { fields }) {
  for (const control of controlsOf(form).filter((control) => fieldOf(control) in fields)) {
    const values = fields[fieldOf(control)].filter(([name]) => name === control.name).map(([, value]) => value);
    if (isTickable(control)) control.checked = values.includes(control.value);
    else control.value = values[0] ?? "";
    control.closest("details")?.toggleAttribute("open", true);
  }
  showBanner("draft", "warn", "Not saved yet", "What you typed earlier is back in the form.", newButton("Discard", () => {
    keepsDraft = false;
    location.reload();
  }));
}

function offerDraft(path, discard) {
  const back = element("a", { className: "button", href: path }, "Back to the form");
  return showBanner("draft", "warn", "Not saved yet", "You left a form with changes in it.", back, newButton("Discard", discard));
}

function takeUpDrafts() {
  const [form, writable] = [draftForm(), main().dataset.writable];
  asOpened = form && valuesOf(form);
  for (const key of Object.keys(drafts ?? {}).filter((key) => key.startsWith(draftPrefix))) {
    const [path, draft] = [key.slice(draftPrefix.length), JSON.parse(drafts.getItem(key))];
    let offer;
    const discard = () => {
      drafts.removeItem(key);
      offer?.remove();
    };
    if (draft.until < Date.now()) {
      discard();
    } else if (form && path === location.pathname) {
      discard();
      restoreDraft(form, draft);
      refreshPreview();
    } else {
      if (writable && path.startsWith(writable) && !form) offer = offerDraft(path, discard);
      setTimeout(discard, draft.until - Date.now());
    }
  }
}

hooks.posted.push((form, { redirected }) => {
  if (redirected && form.hasAttribute("data-draft")) keepsDraft = false;
});
// A new tab does not share a frame's session. So sign in within the frame, if the draft can survive that.
hooks.failureLink.push((link) => window !== top && drafts && link.removeAttribute("target"));
