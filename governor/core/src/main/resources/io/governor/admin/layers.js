import { bar, el, number, show } from './dom.js';

const MOST_CARDS = 3;

/** The columns, in the order that a request meets them. */
const STAGES = [
  ['Socket', (s) => s.layer === 'connection' && !isThreads(s)],
  ['Threads', (s) => s.layer === 'connection' && isThreads(s)],
  ['Entrance', (s) => ['deny-list', 'gate'].includes(s.layer)],
  ['Limits', (s) => s.layer === 'limit'],
  ['Routes', (s) => ['switch', 'cache', 'degradation'].includes(s.layer)],
  ['Bulkheads', (s) => s.layer === 'bulkhead'],
  ['Pools', (s) => s.layer === 'pool'],
];

export function drawLayers(parent, status) {
  show(parent, STAGES.map(([title, belongs]) => {
    const stations = status.layers.filter(belongs);
    const shown = [...stations].sort((a, b) => urgency(b) - urgency(a)).slice(0, MOST_CARDS);
    const hidden = stations.length - shown.length;
    return stations.length > 0 && el('div', 'stage',
      el('h2', '', title),
      stations.filter((station) => shown.includes(station)).map((s) => card(s, status.now)),
      hidden > 0 && el('p', 'muted', `and ${hidden} more`));
  }));
}

function isThreads(station) {
  return ['threads', 'uploads'].includes(station.name);
}

function urgency({ bottleneck, refused, wouldRefuse, use }) {
  return bottleneck ? Number.MAX_VALUE : refused + wouldRefuse + (use ? use.used / use.budget : 0);
}

function card({ name, use, rule, refused, wouldRefuse, bottleneck, line }, now) {
  const share = use ? use.used / use.budget : (refused + wouldRefuse) / Math.max(1, now.offered);
  const colour = use ? (share >= 0.9 ? 'full' : 'served') : (refused ? 'refused' : 'wouldRefuse');
  return el('div', bottleneck ? 'card bottleneck' : 'card',
    bottleneck && el('span', 'flag', 'bottleneck'),
    el('h3', '', name),
    use && el('p', 'use', el('b', '', number(use.used)), ` of ${number(use.budget)} ${use.unit}`),
    rule && el('p', 'muted', rule),
    (use || share > 0) && bar(share, colour),
    el('p', 'facts',
      use?.waiting > 0 && el('span', 'waiting', `${number(use.waiting)} waiting`),
      refused > 0 && el('span', 'refused', `refuses ${number(refused)}/s`),
      wouldRefuse > 0 && el('span', 'wouldRefuse', `would refuse ${number(wouldRefuse)}/s`),
      el('code', '', line ?? 'auto')));
}
