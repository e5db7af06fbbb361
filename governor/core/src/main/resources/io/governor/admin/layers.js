import { bar, duration, el, fold, number, show } from './dom.js';

const MOST_CARDS = 3;

/** The columns, in the order that a request meets them. */
const STAGES = [
  ['Socket', (s) => s.layer === 'connection' && !isServer(s)],
  ['Server', (s) => s.layer === 'connection' && isServer(s)],
  ['Access', (s) => ['deny-list', 'gate'].includes(s.layer)],
  ['Limits', (s) => s.layer === 'limit'],
  ['Routes', (s) => ['route', 'switch', 'cache', 'degradation'].includes(s.layer)],
  ['Visitors', (s) => s.layer === 'waiting-room'],
  ['Bulkheads', (s) => s.layer === 'bulkhead'],
  ['Pools', (s) => s.layer === 'pool'],
];

export function drawLayers(parent, status) {
  show(parent, STAGES.map(([title, belongs]) => {
    const entries = status.layers.filter(belongs);
    const urgentFirst = [...entries].sort((a, b) => urgency(b) - urgency(a));
    const { shown, button } = fold(title, urgentFirst, MOST_CARDS);
    return entries.length > 0 && el('div', 'stage',
      el('h2', '', title),
      entries.filter((entry) => shown.includes(entry)).map((s) => card(s, status)),
      button);
  }));
}

function isServer(entry) {
  return ['threads', 'uploads', 'processors', 'heap'].includes(entry.name);
}

/** How many requests a second it holds back, or would. */
function heldBack({ refused, wouldRefuse, delayed, abandoned }) {
  return refused + wouldRefuse + Math.max(delayed, abandoned);
}

function urgency(entry) {
  const { bottleneck, down, use } = entry;
  return bottleneck || down ? Number.MAX_VALUE : heldBack(entry) + (use ? use.used / use.budget : 0);
}

/** The waiting room's card tells of visitors, where the others tell of requests. */
function visitorsIn({ inside, waiting, entriesPerSecond, expectedWaitSeconds }) {
  return [
    el('p', 'use', el('b', '', number(waiting)), ' in line, ', el('b', '', number(inside)), ' inside'),
    el('p', 'muted', `lets in ${number(entriesPerSecond)}/s; the wait is ${duration(1000 * expectedWaitSeconds)}`),
  ];
}

function card(entry, { now, visitors }) {
  const { name, use, rule, refused, wouldRefuse, delayed, abandoned, bottleneck, down, line } = entry;
  const share = down ? 1 : use ? use.used / use.budget : heldBack(entry) / Math.max(1, now.offered);
  const effect = refused ? 'refused' : wouldRefuse ? 'wouldRefuse' : 'waiting';
  const colour = down ? 'bad' : use ? (share >= 0.9 ? 'full' : 'served') : effect;
  return el('div', bottleneck ? 'card bottleneck' : 'card',
    bottleneck && el('span', 'flag', 'bottleneck'),
    el('h3', '', name),
    use && el('p', 'use', el('b', '', number(use.used)), ` of ${number(use.budget)} ${use.unit}`),
    entry.layer === 'waiting-room' && visitors && visitorsIn(visitors),
    rule && el('p', 'muted', rule),
    (use || share > 0) && bar(share, colour),
    el('p', 'facts',
      use?.waiting > 0 && el('span', 'waiting', `${number(use.waiting)} waiting`),
      refused > 0 && el('span', 'refused', `refuses ${number(refused)}/s`),
      delayed > 0 && el('span', 'waiting', `delays ${number(delayed)}/s`),
      abandoned > 0 && el('span', 'abandoned', `${number(abandoned)}/s abandoned`),
      wouldRefuse > 0 && el('span', 'wouldRefuse', `would refuse ${number(wouldRefuse)}/s`),
      el('code', '', line ?? 'auto')));
}
