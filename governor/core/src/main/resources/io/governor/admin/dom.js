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

/** Replaces only what has changed, so that a selection and the focus survive the next second. */
export function show(parent, ...children) {
  const next = parent.cloneNode();
  next.append(...children.flat().filter(Boolean));
  update(parent, next);
}

function update(old, next) {
  if (!old.cloneNode().isEqualNode(next.cloneNode())) {
    old.replaceWith(next);
  } else if (old.childNodes.length !== next.childNodes.length) {
    old.replaceChildren(...next.childNodes);
  } else {
    [...next.childNodes].forEach((child, i) => update(old.childNodes[i], child));
  }
}

const unfolded = new Set();

/** The first few of a named list, and a button for the rest; or all, once that has been pressed. */
export function fold(name, items, most) {
  if (items.length <= most) {
    return { shown: items, button: null };
  }
  const open = unfolded.has(name);
  const button = el('button', 'more', open ? 'show fewer' : `and ${items.length - most} more`);
  button.name = name;
  return { shown: open ? items : items.slice(0, most), button };
}

/** Calls the listener whenever a list has been folded or unfolded. */
export function onFold(listener) {
  document.addEventListener('click', ({ target }) => {
    if (target.matches('button.more')) {
      if (!unfolded.delete(target.name)) {
        unfolded.add(target.name);
      }
      listener();
    }
  });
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

/** A time on the reader's own clock, with its date unless that is today's. */
export function clock(time, { seconds = true, day = true } = {}) {
  const date = new Date(time);
  const dated = day && date.toDateString() !== new Date().toDateString();
  return date.toLocaleString('en', {
    hourCycle: 'h23', hour: '2-digit', minute: '2-digit',
    ...(seconds && { second: '2-digit' }),
    ...(dated && { month: 'short', day: 'numeric' }),
  });
}

export function duration(millis) {
  const seconds = Math.round(millis / 1000);
  const minutes = Math.round(seconds / 60);
  if (seconds < 100) {
    return `${seconds} s`;
  }
  return minutes < 100 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
