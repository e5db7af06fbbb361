import { bar, clock, duration, el, fold, number, show } from './dom.js';

const MOST_ROWS = 8;
const MOST_REFUSED_CLIENTS = 3;

export function drawTables(status) {
  fill('refusals', status.refusals, {
    'Refused by': (r) => el('div', '', named(r.by), dryRun(r)),
    Reason: (r) => r.reason,
    'A second': (r) => r.perSecond,
    'In all': (r) => r.total,
    'Lately, whom': (r) => whom(r),
    Line: (r) => code(r.line),
  }, 'Nothing has been refused.');

  fill('bans', status.bans.flatMap((limit) => limit.latest.map((ban) => ({ ...limit, ...ban }))), {
    Client: (b) => el('bdi', 'name', b.whom),
    'Banned by': (b) => el('div', '', named(`limit ${b.limit}`), dryRun(b)),
    Until: (b) => el('div', '', clock(b.until),
      el('span', 'muted', ` in ${duration(Date.parse(b.until) - status.now.at)}`)),
    Line: (b) => code(b.line),
  });
  show(document.getElementById('unlisted'), status.bans
    .filter(({ count, latest }) => count > latest.length)
    .map(({ limit, count, latest }) => `Of the ${number(count)} bans by ${limit}, the latest ${latest.length} are listed. `));

  fill('clients', [
    ...status.addresses.map((client) => ({ kind: 'address', ...client })),
    ...status.accounts.map((client) => ({ kind: 'account', ...client })),
  ].sort((a, b) => b.share - a.share), {
    Client: (c) => named(`${c.kind} ${c.key}`),
    Share: (c) => bar(c.share, 'offered'),
    'A second': (c) => c.perSecond,
  }, 'No requests of late.');

  fill('resources', status.resources.filter((r) => r.used > 0 || r.waiting > 0 || r.overloaded), {
    Resource: (r) => el('div', '', named(r.kind === r.name ? r.name : `${r.kind} ${r.name}`), overload(r)),
    'In use': (r) => bar(Math.min(1, r.used), 'offered'),
    Waiting: (r) => r.waiting,
    'Heaviest load': (r) => el('bdi', '', r.heaviest ?? ''),
  });

  fill('lanes', busiestFirst(status.lanes), {
    Flow: (l) => el('div', '', named(`${l.bulkhead} ${l.name}`), overload(l)),
    Running: (l) => l.running,
    Most: (l) => l.most ?? 'auto',
    Waiting: (l) => l.waiting,
    ms: (l) => l.serviceMillis,
  });

  fill('learned', busiestFirst(status.learned), {
    Requests: (t) => el('bdi', '', t.match),
    Bulkhead: (t) => t.bulkhead,
    'A second': (t) => t.perSecond,
    ms: (t) => t.meanMillis,
  });
  show(document.getElementById('routes'), status.learned.flatMap((t) => t.route ?? []).join('\n'));

  fill('gates', status.gates, {
    Gate: (g) => el('div', '', el('b', '', g.name), el('p', 'muted', g.rule)),
    State: (g) => g.state,
    Refused: (g) => g.refused,
  });

  fill('queues', status.queues, {
    Queue: (q) => el('b', '', q.name),
    Depth: (q) => q.depth,
    'Oldest, s': (q) => q.oldestSeconds,
    'Set aside': (q) => q.setAside,
  });

  fill('delays', status.delays, {
    Limit: (d) => [el('b', '', d.limit), dryRun(d)],
    'In all': (d) => d.total,
  });

  fill('cache', status.cache ? [status.cache] : [], {
    Hits: (c) => c.hits,
    Misses: (c) => c.misses,
    Stale: (c) => c.stale,
    KiB: (c) => c.bytes / 1024,
  });

  fill('redis', status.redis ? [status.redis] : [], {
    Server: (r) => el('div', '', el('b', '', r.url), el('p', 'muted', r.connected ? 'connected' : r.lastError)),
    Nodes: (r) => `${r.nodesHeard} of ${r.nodes}`,
    'Decided alone': (r) => r.decidedAlone,
  });
}

/** Shows rows in the panel. With none, it says so if it has words for that, or else hides. */
export function fill(id, rows, columns, ifEmpty) {
  const panel = document.getElementById(id);
  panel.hidden = rows.length === 0 && !ifEmpty;
  const { shown, button } = fold(id, rows, MOST_ROWS);
  const titles = Object.keys(columns);
  const cells = shown.map((row) => Object.values(columns).map((of) => of(row)));
  const kinds = titles.map((_, i) =>
    cells.some((row) => typeof row[i] === 'number') ? 'number' : '');
  const cell = (value, i) => {
    const element = el('td', kinds[i], typeof value === 'number' ? number(value) : value);
    element.dataset.title = titles[i];
    return element;
  };
  show(panel.querySelector('div'),
    rows.length === 0 ? el('p', 'muted', ifEmpty) : el('table', '',
      el('tr', '', titles.map((title, i) => el('th', kinds[i], title))),
      cells.map((row) => el('tr', '', row.map(cell)))),
    button);
}

function busiestFirst(rows) {
  return [...rows].sort((a, b) => b.perSecond - a.perSecond);
}

/** A kind and a name, such as "pool main", or a name alone. */
export function named(words) {
  const name = words.slice(words.indexOf(' ') + 1);
  return el('span', '', el('span', 'muted', words.slice(0, -name.length)), el('bdi', 'name', name));
}

/** Keys with their parts of a whole, one to a line. */
export function shares(parts) {
  return parts.map(({ key, share }) =>
    el('span', 'whom', el('bdi', '', key), el('span', 'muted', `\u00a0${number(share * 100)}%`)));
}

function whom({ rule, by, reason, mode, whom: clients }) {
  const { shown, button } = fold([rule, by, reason, mode].join(), clients, MOST_REFUSED_CLIENTS);
  return el('div', '', shares(shown), button);
}

function overload({ overloaded }) {
  return overloaded && el('span', 'badge refused', 'overload');
}

export function dryRun({ mode }) {
  return mode === 'dry-run' && el('span', 'badge wouldRefuse', 'dry run');
}

function code(line) {
  return el('code', '', line ?? 'auto');
}
