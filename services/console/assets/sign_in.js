
// signInByLink posts the token in the address's fragment, and takes it out of the address and the tab's history.
function signInByLink() {
  const form = document.getElementById("key-form");
  const token = location.hash.match(/token=(\w+)/)?.[1];
  if (!form || !token) return;
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.key.value = token;
  form.requestSubmit(document.getElementById("sign-in"));
}

signInByLink();
addEventListener("hashchange", signInByLink);
