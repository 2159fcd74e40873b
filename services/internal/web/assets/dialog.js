
// A response counts only if nothing else was clicked since, and the dialog was not closed.
let dialogTurn = 0;

// A link with data-dialog opens its page over this one. A new tab would not have a frame's session, and this tab has a form to keep.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-dialog], dialog a");
  if (!link) return;
  event.preventDefault();
  const turn = ++dialogTurn;
  const response = await load(link.href, { redirect: "manual" });
  if (turn !== dialogTurn) return;
  const failure = failureOf(response);
  const content = failure ? [element("h2", {}, failure.title), element("p", {}, failure.text)] : response.page.getElementById("main").childNodes;

  const dialog = document.querySelector("dialog") ?? document.body.appendChild(element("dialog", { ariaLabel: link.textContent }));
  dialog.onclose = () => {
    dialogTurn++;
    dialog.remove();
  };
  dialog.replaceChildren(newButton("Close", () => dialog.close()), ...content);
  if (!dialog.open) dialog.showModal();
  dialog.firstChild.focus();
});
