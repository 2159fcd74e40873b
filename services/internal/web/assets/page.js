// The pages work without script. A site's scripts are served as one file: those of this folder in the order that assets.go gives, then its own.
"use strict";

// A site's own scripts add to these.
const hooks = {
  // prepare adapts a page, or a part of one, from the server.
  prepare: [],
  // posted learns that a form's post was answered, and may change the address that it leads to.
  posted: [],
  // failureLink adapts a link in the message about a post that failed.
  failureLink: [],
};

// The layout names the site, and what to say once its session has ended.
const { site, expired } = document.body.dataset;

const main = () => document.getElementById("main");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const newButton = (text, onclick) => element("button", { type: "button", onclick }, text);

// showBanner puts a message at the top of the page, in place of the one with the same id.
function showBanner(id, tone, title, text, ...actions) {
  const banner = element("div", { id, className: `banner ${tone}`, role: "alert", tabIndex: -1 }, element("h2", {}, title), element("p", {}, text), ...actions);
  document.getElementById(id)?.remove();
  main().prepend(banner);
  return banner;
}

// load never throws. Without a response, the status is 0 and the page is empty.
async function load(url, options) {
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  try {
    const response = await fetch(url, options);
    const redirected = response.redirected || response.type === "opaqueredirect";
    return { status: response.status, redirected, url: response.url, page: parse(await response.text()) };
  } catch {
    return { status: 0, page: parse("") };
  }
}

// lacksSession takes the response for a page, which is redirected only to a login.
const lacksSession = ({ redirected, status }) => redirected || status === 401;

// failureOf says why a request failed. It is null if the response is an ordinary page.
function failureOf({ page, redirected }) {
  const told = page.getElementById("failure");
  if (told) return { title: told.querySelector("h1, h2").textContent, text: told.querySelector("p").textContent, links: [...told.querySelectorAll("a")] };
  if (page.getElementById("announcer")) return null;
  if (redirected) return { title: expired, text: "Sign in again to go on.", links: [] };
  return { title: `The ${site} did not answer`, text: "Check your connection, and try again.", links: [], unanswered: true };
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  button.dataset.label ??= button.textContent;
  button.toggleAttribute("data-keep", true);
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
  setTimeout(() => {
    button.textContent = button.dataset.label;
    button.removeAttribute("data-keep");
  }, 2000);
});
