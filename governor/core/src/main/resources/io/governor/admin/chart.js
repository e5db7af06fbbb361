import { el, number, show } from './dom.js';

const HEIGHT = 150;
const MARGIN = { left: 46, right: 6, top: 8, bottom: 20 };

/**
 * Adds a line chart to the panel. Each series is a field of a moment, and its label.
 *
 * The axis has `spans`, in seconds, of which the shortest is shown that holds all moments. Its
 * `ticks(end, span, width)` gives times with their labels, and `caption(moment)` names a moment.
 * The legend has the figures of the moment under the pointer, or else those of the usual one.
 */
export function chart(panel, series, axis) {
  const legend = el('div', 'legend');
  const picture = svg('svg', { height: HEIGHT, role: 'img' });
  picture.setAttribute('aria-label', panel.querySelector('h2').textContent);
  const caption = el('span', 'caption');
  panel.querySelector('h2').append(caption);
  panel.append(legend, picture);

  let pointer = null;
  let redraw = () => {};
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(picture);
  picture.addEventListener('pointermove', ({ clientX }) => {
    pointer = clientX - picture.getBoundingClientRect().left;
    redraw();
  });
  picture.addEventListener('pointerleave', () => {
    pointer = null;
    redraw();
  });

  function draw(history, usual, bands) {
    const shown = series.filter((s) => !s.optional || history.some((moment) => moment[s.field]));
    const right = picture.clientWidth - MARGIN.right;
    const end = history.at(-1)?.at ?? usual.at;
    const known = (end - (history[0]?.at ?? end)) / 1000;
    const span = axis.spans.find((seconds) => seconds >= known) ?? axis.spans.at(-1);
    const moments = history.filter((moment) => end - moment.at <= span * 1000);
    const top = roundUp(Math.max(2, ...moments.flatMap((m) => shown.map((s) => m[s.field]))));
    const x = (at) => Math.max(MARGIN.left, right - ((end - at) / 1000 / span) * (right - MARGIN.left));
    const y = (value) => MARGIN.top + (1 - value / top) * (HEIGHT - MARGIN.top - MARGIN.bottom);
    const distance = (moment) => Math.abs(x(moment.at) - pointer);
    const pointed = pointer !== null && moments.length > 0
      && moments.reduce((one, other) => (distance(other) < distance(one) ? other : one));
    const told = pointed || usual;

    show(legend, shown.map((s) => el('span', s.field, el('b', '', number(told[s.field])), s.label)));
    show(caption, axis.caption(told, Boolean(pointed)));
    const anchor = (at) => (x(at) < MARGIN.left + 20 ? 'start' : x(at) > right - 20 ? 'end' : 'middle');
    picture.replaceChildren(
      ...bands.filter(({ until }) => end - until <= span * 1000).map(({ from, until, kind }) => svg('rect', {
        class: kind, x: x(from), width: Math.max(2, x(until) - x(from)), y: y(top), height: y(0) - y(top),
      })),
      ...[0, top / 2, top].flatMap((value) => [
        svg('line', { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }),
        label(number(value), MARGIN.left - 8, y(value) + 4, 'end'),
      ]),
      ...axis.ticks(end, span, right - MARGIN.left).map(([at, text]) => label(text, x(at), HEIGHT - 3, anchor(at))),
      ...(moments.length ? shown.flatMap((s) => curve(s.field, moments, x, y)) : []),
      ...(pointed ? [svg('line', { class: 'pointer', x1: x(told.at), x2: x(told.at), y1: y(top), y2: y(0) })] : []),
    );
  }

  /** Each band is a stretch of time to shade. */
  return (history, usual, bands = []) => {
    redraw = () => draw(history, usual, bands);
    redraw();
  };
}

export const TRAFFIC = [
  { field: 'offered', label: 'offered' },
  { field: 'served', label: 'served' },
  { field: 'refused', label: 'refused' },
  { field: 'failed', label: 'failed', optional: true },
  { field: 'abandoned', label: 'abandoned', optional: true },
  { field: 'wouldRefuse', label: 'would refuse', optional: true },
];

export const LATENCY = [
  { field: 'p50Millis', label: 'median' },
  { field: 'p99Millis', label: '99th percentile' },
];

function curve(field, moments, x, y) {
  // The first comes twice, so that a lone one shows as a dot.
  const points = [moments[0], ...moments].map((moment) => `${x(moment.at)},${y(moment[field])}`).join(' ');
  const floor = `${x(moments.at(-1).at)},${y(0)} ${x(moments[0].at)},${y(0)}`;
  return [
    svg('polygon', { class: field, points: `${points} ${floor}` }),
    svg('polyline', { class: moments.length === 1 ? `${field} dot` : field, points }),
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
