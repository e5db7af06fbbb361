import { chart, LATENCY, TRAFFIC } from './chart.js';
import { drawDay } from './day.js';
import { clock, el, onFold, show } from './dom.js';
import { drawLayers } from './layers.js';
import { drawTables } from './tables.js';

const PAUSE_MILLIS = 1000;
const ROUNDS_PER_HISTORY = 5;
const PATIENCE_MILLIS = 5000;

const byId = (id) => document.getElementById(id);

const LAST_MINUTES = {
  spans: [30, 60, 120, 300],
  ticks: (end, span) => [[end - span * 1000, span < 120 ? `${span} s ago` : `${span / 60} min ago`], [end, 'now']],
  caption: ({ at }, pointed) => pointed && clock(at),
};

const charts = [
  chart(byId('traffic'), TRAFFIC, LAST_MINUTES),
  chart(byId('waiting'), [{ field: 'waiting', label: 'waiting' }], LAST_MINUTES),
  chart(byId('latency'), LATENCY, LAST_MINUTES),
];

function drawState(status) {
  document.body.dataset.tone = status.tone;
  byId('lost').hidden = true;
  show(byId('badges'),
    el('span', `badge ${status.ready ? 'served' : 'refused'}`, status.ready ? 'ready' : 'not ready'),
    status.mode === 'dry-run' && el('span', 'badge wouldRefuse', 'dry run'),
    status.pressure && el('span', 'badge waiting', 'under pressure'));
}

function drawFigures(status) {
  const { conf } = status;
  byId('conf').title = conf.file;
  show(byId('conf'), `${conf.file.split(/[/\\]/).at(-1)}, version ${conf.version}, since ${clock(conf.appliedAt)}`);
  show(byId('notices'),
    conf.rejected && notice('bad', 'The last edit was not applied. ', conf.rejected),
    conf.needRestart.length > 0 && notice('', 'These keys need a restart: ', conf.needRestart.join(', ')),
    status.warnings.map((warning) => notice('', '', warning)));
  show(byId('sentence'), status.sentence);
  drawLayers(byId('layers'), status);
  drawTables(status);
  charts.forEach((redraw) => redraw(status.history, status.now));
}

function notice(classes, title, text) {
  return el('p', `notice ${classes}`, el('b', '', title), text);
}

async function ask(page) {
  // A browser refuses to fetch a URL with a login in it, which a relative one would inherit.
  const url = new URL(page, location.origin + location.pathname);
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (!response.ok) {
    throw new Error(`status ${response.status}`);
  }
  return response.json();
}

/** Old figures must never pass for live ones. */
function markLost(error) {
  document.body.dataset.tone = 'down';
  show(byId('badges'), el('span', 'badge refused', 'no answer'));
  byId('lost').hidden = false;
  show(byId('lost'), `Governor does not answer (${error.message}). What is shown is out of date.`);
}

let status;
let history;

async function refresh(round) {
  const answers = [ask('status'), round % ROUNDS_PER_HISTORY === 0 || !history ? ask('history') : history];
  [status, history] = await Promise.all(answers);
  return true;
}

function draw() {
  drawFigures(status);
  drawDay(history);
}

onFold(draw);
for (let round = 0; ; round++) {
  if (await refresh(round).catch(markLost)) {
    drawState(status);
    draw();
  }
  await new Promise((resume) => setTimeout(resume, PAUSE_MILLIS));
}
