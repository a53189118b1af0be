// Makes the page like a newer copy of itself, and touches only what differs. So the focus, a
// selection, typed text and scroll positions all stay.

/** The reader's own choice, which the server does not know. */
const OPEN = "open";

export function morph(shown, wanted) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.data !== wanted.data) shown.data = wanted.data;
    return;
  }
  // A script fills these.
  if (shown.hasAttribute("data-own")) return;
  for (const name of shown.getAttributeNames()) {
    if (name !== OPEN && !wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  morphChildren(shown, wanted);
}

function morphChildren(shown, wanted) {
  const byId = new Map([...shown.children].map((child) => [child.id, child]));
  const wantedIds = new Set([...wanted.children].map((child) => child.id));
  for (const child of [...shown.children]) {
    if (child.id && !wantedIds.has(child.id)) child.remove();
  }
  let next = shown.firstChild;
  for (const child of [...wanted.childNodes]) {
    const twin = child.id ? byId.get(child.id) : next;
    if (twin && isAlike(twin, child)) {
      // Moving an element would take the focus from it, so what stands before it goes instead.
      while (next !== twin && next && !next.id) next = removed(next);
      if (next === twin) next = twin.nextSibling;
      else place(twin, next);
      morph(twin, child);
    } else {
      shown.insertBefore(child, next);
    }
  }
  while (next) next = removed(next);

  function place(element, before) {
    const focused = document.activeElement;
    shown.insertBefore(element, before);
    if (element.contains(focused)) focused.focus({ preventScroll: true });
  }
}

function isAlike(a, b) {
  return (
    a.nodeName === b.nodeName &&
    a.id === b.id &&
    a.hasAttribute?.("data-own") === b.hasAttribute?.("data-own")
  );
}

/** Returns the node that came after it. */
function removed(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}
