import { el, number, show } from './dom.js';

const HEIGHT = 150;
const MARGIN = { left: 46, right: 6, top: 8, bottom: 20 };
const SPANS_SECONDS = [30, 60, 120, 300];

/** Adds a line chart to the panel. Each series is a field of a moment, and its label. */
export function chart(panel, series) {
  const legend = el('div', 'legend');
  const picture = svg('svg', { height: HEIGHT, role: 'img' });
  picture.setAttribute('aria-label', panel.querySelector('h2').textContent);
  panel.append(legend, picture);

  return (history, now) => {
    const shown = series.filter((s) => !s.optional || history.some((moment) => moment[s.field]));
    show(legend, shown.map((s) => el('span', s.field, el('b', '', number(now[s.field])), s.label)));

    const right = picture.clientWidth - MARGIN.right;
    const end = history.at(-1)?.at ?? now.at;
    const known = (end - (history[0]?.at ?? end)) / 1000;
    const span = SPANS_SECONDS.find((seconds) => seconds >= known) ?? SPANS_SECONDS.at(-1);
    const moments = history.filter((moment) => end - moment.at <= span * 1000);
    const top = roundUp(Math.max(2, ...moments.flatMap((m) => shown.map((s) => m[s.field]))));
    const x = (at) => right - ((end - at) / 1000 / span) * (right - MARGIN.left);
    const y = (value) => MARGIN.top + (1 - value / top) * (HEIGHT - MARGIN.top - MARGIN.bottom);

    picture.replaceChildren(
      ...[0, top / 2, top].flatMap((value) => [
        svg('line', { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
        label(number(value), MARGIN.left - 8, y(value) + 4, 'end'),
      ]),
      label(span < 120 ? `${span} s ago` : `${span / 60} min ago`, MARGIN.left, HEIGHT - 3, 'start'),
      label('now', right, HEIGHT - 3, 'end'),
      ...(moments.length ? shown.flatMap((s) => curve(s.field, moments, x, y)) : []),
    );
  };
}

function curve(field, moments, x, y) {
  const points = moments.map((moment) => `${x(moment.at)},${y(moment[field])}`).join(' ');
  const floor = `${x(moments.at(-1).at)},${y(0)} ${x(moments[0].at)},${y(0)}`;
  return [
    svg('polygon', { class: field, points: `${points} ${floor}` }),
    svg('polyline', { class: field, points }),
  ];
}

/** The next number whose half is also a round one. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 4, 6, 8, 10].map((step) => step * unit).find((round) => round >= value);
}

function label(text, x, y, anchor) {
  const element = svg('text', { x, y, 'text-anchor': anchor });
  element.textContent = text;
  return element;
}

function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}
