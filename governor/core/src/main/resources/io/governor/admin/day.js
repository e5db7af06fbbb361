import { chart, LATENCY, TRAFFIC } from './chart.js';
import { clock, duration, el } from './dom.js';
import { dryRun, fill, named, shares } from './tables.js';

const MINUTE = 60;
const HOUR = 60 * MINUTE;
const TICK_STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];
const PIXELS_PER_TICK = 64;

const AXIS = {
  spans: [10 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, 24 * HOUR],

  /** Round times of the reader's own clock, as many as there is room for. */
  ticks(end, span, width) {
    const step = 1000 * (TICK_STEPS.find((seconds) => (seconds / span) * width >= PIXELS_PER_TICK) ?? span);
    const last = end - ((end - new Date(end).getTimezoneOffset() * 60_000) % step);
    const count = Math.floor((last - end + span * 1000) / step) + 1;
    return Array.from({ length: count }, (_, i) => last - i * step)
      .map((at) => [at, clock(at, { seconds: false, day: false })]);
  },

  /** A whole minute is stamped in the first second of the next. */
  caption: ({ at }, pointed) => `${pointed ? '' : 'peak, '}${clock(at - 1000, { seconds: false })}`,
};

const charts = [
  { peakOf: 'offered', redraw: chart(document.getElementById('day-traffic'), TRAFFIC, AXIS) },
  { peakOf: 'p99Millis', redraw: chart(document.getElementById('day-latency'), LATENCY, AXIS) },
];

export function drawDay({ minutes, incidents }) {
  const bands = incidents.map(({ from, until, mode }) =>
    ({ from: Date.parse(from), until: Date.parse(until), kind: mode === 'dry-run' ? 'wouldRefuse' : 'refused' }));
  if (minutes.length > 0) {
    charts.forEach(({ peakOf, redraw }) =>
      redraw(minutes, minutes.reduce((one, other) => (other[peakOf] >= one[peakOf] ? other : one)), bands));
  }

  fill('incidents', incidents, {
    When: (i) => el('div', 'when', el('b', '', clock(i.from)), el('p', 'muted',
      duration(Date.parse(i.until) - Date.parse(i.from)), !i.over && el('span', 'badge waiting', 'ongoing'))),
    What: (i) => el('div', 'what', named(i.by), dryRun(i), el('p', 'muted', el('bdi', '', i.sentence))),
    Refused: (i) => i.refused,
    Abandoned: (i) => i.abandoned,
    Routes: (i) => el('div', '', shares(i.routes)),
    Clients: (i) => (i.clients.length > 0 ? el('div', '', shares(i.clients)) : el('span', 'muted', 'none stands out')),
  }, 'None since the start.');
}
