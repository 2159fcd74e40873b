
startPage();
takeUpDrafts();

if (document.getElementById("enter")) {
  // A new link that differs only in its fragment does not load the page again.
  addEventListener("hashchange", () => location.hash.includes("token=") && openLink());
  openLink();
} else {
  goLive();
}
