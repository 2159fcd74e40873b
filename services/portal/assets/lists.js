
// keepList hands the list that the visitor came from on to another delivery's page, such as a replay's.
function keepList(address) {
  const [url, list] = [new URL(address), liveAddress.searchParams.get("list")];
  if (list && /\/deliveries\/\w+$/.test(url.pathname)) url.searchParams.set("list", list);
  return url.href;
}

hooks.prepare.push((page) => {
  for (const link of page.querySelectorAll("a[href*='/deliveries/']")) link.href = keepList(new URL(link.getAttribute("href"), location));
});
hooks.posted.push((_, response) => {
  if (response.redirected) response.url = keepList(response.url);
});
