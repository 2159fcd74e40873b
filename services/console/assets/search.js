
// A search shows its first matches at once. The page then reads older payloads by itself, and adds what it finds.
{
  // A round takes the server about two seconds. A page that is left open must not keep the log busy.
  const maxRounds = 15;
  const further = () => document.getElementById("further");
  const rowCount = () => document.querySelectorAll("#search-results tbody tr").length;
  let running = null;

  const append = (page) => {
    prepare(page);
    for (const list of document.querySelectorAll("[data-appends]")) {
      list.querySelector("tbody").append(...page.querySelectorAll(`#${list.id} tbody tr`));
      list.hidden = !list.querySelector("tbody tr");
    }
    const end = document.getElementById("search-end");
    const hadFocus = end.contains(document.activeElement);
    end.replaceWith(page.getElementById("search-end"));
    if (hadFocus) further()?.focus({ preventScroll: true });
  };

  // round returns false if it was stopped, or failed.
  const round = async (signal) => {
    const link = further();
    const label = link.textContent;
    link.textContent = "Searching… Stop";
    const response = await load(link.href, { redirect: "manual", signal });
    link.textContent = label;
    if (signal.aborted) return false;
    const failure = failureOf(response);
    if (failure) showBanner("failure", "bad", failure.title, failure.text);
    else if (response.page.getElementById("search-end")) append(response.page);
    else location.assign(link.href);
    return !failure && !link.isConnected;
  };

  // searchOn goes on until the page has more rows than `enough`.
  const searchOn = async (enough) => {
    running = new AbortController();
    document.getElementById("failure")?.remove();
    for (let rounds = 1; await round(running.signal); rounds++) {
      if (rounds === maxRounds || rowCount() > enough || !further()?.hasAttribute("data-unfinished")) break;
    }
    running = null;
    document.getElementById("announcer").textContent = `${rowCount()} found${further() ? " so far" : ""}`;
  };

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#further") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (running) running.abort();
    else searchOn(rowCount());
  });
  // Leaving the page cuts a request off, which is no failure.
  addEventListener("beforeunload", () => running?.abort());
  if (further()?.hasAttribute("data-unfinished")) searchOn(0);
}
