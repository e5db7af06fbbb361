// Paths and account names come from strangers. Everything reaches the page as a text node.

/** An element with these classes and children. Children that are null or false are left out. */
export function el(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) {
    element.className = classes;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** Replaces what has changed, and only then, so that a selection survives the next second. */
export function show(parent, ...children) {
  const next = parent.cloneNode();
  next.append(...children.flat().filter(Boolean));
  if (!next.isEqualNode(parent)) {
    parent.replaceChildren(...next.childNodes);
  }
}

/** A bar that is filled to a share from 0 to 1. */
export function bar(share, classes) {
  const fill = el('i');
  fill.style.width = `${Math.min(100, Math.round(share * 100))}%`;
  return el('span', `bar ${classes}`, fill);
}

export function number(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });
}
