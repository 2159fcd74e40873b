
// signInByLink posts the token in the address's fragment, and takes it out of the address and the tab's history.
// It takes no API key, or a link could make its visitor act under someone else's name.
function signInByLink() {
  const form = document.getElementById("key-form");
  const token = location.hash.match(/token=(hfc_\w+)/)?.[1];
  if (!form || !token) return;
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.key.value = token;
  form.requestSubmit(document.getElementById("sign-in"));
}

signInByLink();
addEventListener("hashchange", signInByLink);
