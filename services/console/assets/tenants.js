
// A form with data-opens goes on to the portal link that its response shows.
hooks.posted.push((form, response) => {
  const link = form.hasAttribute("data-opens") && response.page.getElementById("portal");
  if (link) Object.assign(response, { redirected: true, url: link.getAttribute("href") });
});
