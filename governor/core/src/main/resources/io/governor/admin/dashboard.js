import { chart } from './chart.js';
import { el, onFold, show } from './dom.js';
import { drawLayers } from './layers.js';
import { drawTables } from './tables.js';

const PAUSE_MILLIS = 1000;
const PATIENCE_MILLIS = 5000;

const byId = (id) => document.getElementById(id);

const charts = [
  chart(byId('traffic'), [
    { field: 'offered', label: 'offered' },
    { field: 'served', label: 'served' },
    { field: 'refused', label: 'refused' },
    { field: 'failed', label: 'failed', optional: true },
    { field: 'abandoned', label: 'abandoned', optional: true },
    { field: 'wouldRefuse', label: 'would refuse', optional: true },
  ]),
  chart(byId('waiting'), [{ field: 'waiting', label: 'requests' }]),
  chart(byId('latency'), [
    { field: 'p50Millis', label: 'median' },
    { field: 'p99Millis', label: '99th percentile' },
  ]),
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
  const applied = new Date(conf.appliedAt).toLocaleTimeString();
  byId('conf').title = conf.file;
  show(byId('conf'), `${conf.file.split(/[/\\]/).at(-1)}, version ${conf.version}, since ${applied}`);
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

async function fetchStatus() {
  // A browser refuses to fetch a URL with a login in it, which a relative one would inherit.
  const url = new URL('status', location.origin + location.pathname);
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

let latest;
onFold(() => drawFigures(latest));
for (;;) {
  const status = await fetchStatus().catch(markLost);
  if (status) {
    latest = status;
    drawState(status);
    drawFigures(status);
  }
  await new Promise((resume) => setTimeout(resume, PAUSE_MILLIS));
}
