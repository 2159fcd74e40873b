
// keyOf is the same for two nodes if one may be changed into the other.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const named = node.matches("tr, li") && !node.id ? node.querySelector("[id]") ?? node : node;
  return [node.nodeName, ...["id", "action", "name", "aria-labelledby"].map((name) => named.getAttribute(name))].join();
}

// morph makes a node like fresh by changing only what differs. So the focus, the selection, scrolling and typed values survive.
// It leaves alone an element with data-keep, for as long as fresh has one with the same key.
function morph(node, fresh) {
  if (node.isEqualNode(fresh) || node.hasAttribute?.("data-keep")) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = fresh.data;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const [value, isTheVisitors] = [fresh.getAttribute(name), name === "open" || name === "hidden"];
    if (isTheVisitors || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  morphChildren(node, [...fresh.childNodes]);
}

// morphChildren never moves a node, because that would take its focus.
function morphChildren(parent, wanted) {
  const keys = wanted.map(keyOf);
  let next = parent.firstChild;
  const drop = () => {
    const dropped = next;
    next = next.nextSibling;
    dropped.remove();
  };
  wanted.forEach((fresh, i) => {
    while (next && keyOf(next) !== keys[i] && (next.nodeType !== Node.ELEMENT_NODE || !keys.includes(keyOf(next), i))) drop();
    if (next && keyOf(next) === keys[i]) {
      morph(next, fresh);
      next = next.nextSibling;
    } else {
      parent.insertBefore(fresh, next);
    }
  });
  while (next) drop();
}
