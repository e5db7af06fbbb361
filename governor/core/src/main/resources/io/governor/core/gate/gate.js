// Takes over the submission of each <form data-governor-gate="NAME">.
//
// An order is sent again only after a refusal that Governor marks as its own, which means that the
// application never saw it. After any other failure nobody knows whether it was placed.

const script = document.currentScript;
const MOST_ATTEMPTS = 8;
const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Ends a submission, with the text that tells the visitor why. */
class Stop extends Error {}

/** Governor's own refusal, or null. One met after a redirect is not the order's. */
async function refusalIn(response) {
  if (response.redirected || !response.headers.has('Governor-Refusal')) return null;
  const problem = await response.json().catch(() => ({}));
  const seconds = Number(response.headers.get('Retry-After'));
  const lasting = ['gate-closed', 'switched-off'].includes(problem.reason);
  return {reason: problem.reason, seconds: lasting ? 0 : seconds};
}

class GatedForm {
  constructor(form) {
    this.form = form;
    this.url = new URL('gates/' + encodeURIComponent(form.dataset.governorGate), script.src);
    this.panel = new Panel(form);
    this.panel.show('open');
    this.countDown();
  }

  get state() {
    return this.form.dataset.governorState;
  }

  /** The server tells how long is left, so the visitor's clock may be wrong. */
  async countDown() {
    const state = await fetch(this.url + '/state').then(reply => reply.json()).catch(() => ({}));
    if (this.state !== 'open') return;
    if (state.closed) return this.panel.show('closed', text('closed'));
    if (!state['opens-in']) return;
    const opening = Date.now() + state['opens-in'];
    this.panel.show('waiting');
    for (let left; (left = opening - Date.now()) > 0; await sleep(left % 1000 || 1000)) {
      this.panel.showCountdown(left);
    }
    this.panel.show('open', text('open'));
  }

  async submit(submitter) {
    if (this.state === 'asking') return this.panel.confirm.click();
    if (this.state === 'waiting') return this.panel.show('waiting', text('not-yet'));
    if (['working', 'sending', 'retrying'].includes(this.state)) return;
    this.panel.show('sending', text('wait'));
    try {
      await this.place(submitter);
    } catch (error) {
      if (!(error instanceof Stop)) console.error(error);
      this.panel.show('failed', error instanceof Stop ? error.message : text('failed'));
      submitter?.focus();
    }
  }

  /** A pass may run out during retries. The order was refused then, so a new pass is safe. */
  async place(submitter) {
    for (let passes = 0; passes < 3; passes++) {
      const path = await this.earnPass(orderOf(this.form, submitter));
      const {method, action, body} = orderOf(this.form, submitter);
      action.pathname = path.split('?')[0];
      this.panel.show('sending', text('sending'));
      if (method === 'GET') return this.leaveFor(action);
      const headers = {'Governor-Redirect': 'report'};
      const {response, refusal} = await this.send(action, {method, body, headers}, 'unknown');
      if (response) return this.present(response);
      if (refusal.reason === 'gate-closed') throw new Stop(text('closed'));
      if (refusal.reason !== 'bad-pass') break;
    }
    throw new Stop(text('failed'));
  }

  async earnPass({method, action}) {
    let wanted = 'image', message = '';
    for (let failedProofs = 0; failedProofs < 3;) {
      const challenge = await this.call('GET', {captcha: wanted});
      const query = {method, path: action.pathname + action.search};
      if (challenge.captcha === 'image') {
        const {answer, instead} = await this.panel.ask(challenge.image, message);
        message = '';
        wanted = instead ?? wanted;
        if (instead) continue;
        Object.assign(query, {token: challenge.token, answer});
        this.panel.show('sending', text('wait'));
      } else if (challenge.captcha === 'proof-of-work') {
        this.panel.show('working', text('working'));
        const answer = await solve(challenge, share => this.panel.progress.value = share);
        Object.assign(query, {token: challenge.token, answer});
      }
      const pass = await this.call('POST', query);
      if (pass) return pass.path;
      message = text('wrong');
      if (challenge.captcha !== 'image') failedProofs++;
    }
    throw new Stop(text('failed'));
  }

  /** One step of the gate's protocol. Resolves to null for a wrong answer. */
  async call(method, query) {
    const url = this.url + '?' + new URLSearchParams(query);
    const {response, refusal} = await this.send(url, {method}, 'failed');
    if (response?.ok) return response.json();
    if (refusal?.reason === 'wrong-answer') return null;
    throw new Stop(text(refusal?.reason === 'gate-closed' ? 'closed' : 'failed'));
  }

  /** Resolves to {response}, or to {refusal} if waiting cannot help. */
  async send(url, options, textIfLost) {
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(url, options).catch(() => {
        throw new Stop(text(textIfLost));
      });
      const refusal = await refusalIn(response);
      if (!refusal) return {response};
      if (!refusal.seconds) return {refusal};
      if (attempt === MOST_ATTEMPTS || refusal.seconds > 60) throw new Stop(text('busy'));
      // Those who were refused together must not come back together.
      const seconds = refusal.seconds + Math.random() * attempt;
      this.panel.show('retrying', text('retrying', {seconds: Math.ceil(seconds)}));
      await sleep(1000 * seconds);
      this.panel.show('sending', text('wait'));
    }
  }

  /** Does with the application's response what the browser would have done. */
  async present(response) {
    const event = new CustomEvent('governor:response',
        {detail: response, bubbles: true, cancelable: true});
    if (!this.form.dispatchEvent(event)) return this.panel.show('open');
    if (response.redirected) return this.leaveFor(response.url);
    if (response.headers.has('Governor-Redirect')) {
      const next = new URL(response.headers.get('Location'), response.url);
      if (/^https?:$/.test(next.protocol)) return this.leaveFor(next);
    }
    const content = await textOf(response).catch(() => {
      throw new Stop(text('unknown'));
    });
    if (!response.headers.get('Content-Type')?.includes('html')) {
      const message = content.slice(0, 500) || text(response.ok ? 'sent' : 'unknown');
      return this.panel.show(response.ok ? 'sent' : 'failed', message);
    }
    history.pushState(null, '', response.url.replace(/;governor-pass=[\w-]*/, ''));
    document.open();
    document.write(content);
    document.close();
    addEventListener('popstate', () => location.reload());
  }

  /** The form stays locked while the next page loads, and is free again if the visitor returns. */
  leaveFor(url) {
    addEventListener('pageshow', () => this.panel.show('open'), {once: true});
    setTimeout(() => this.state === 'sending' && this.panel.show('open'), 10000); // A download.
    location.assign(url);
  }
}

/** Response.text() takes every body for UTF-8. */
async function textOf(response) {
  const charset = /charset="?([\w-]+)/i.exec(response.headers.get('Content-Type'))?.[1];
  return new TextDecoder(charset).decode(await response.arrayBuffer());
}

/** The request that the browser would send. A field named "action" hides the form's property. */
function orderOf(form, submitter) {
  const attribute = name => submitter?.getAttribute('form' + name) ?? form.getAttribute(name) ?? '';
  const method = attribute('method').toUpperCase() === 'POST' ? 'POST' : 'GET';
  const action = new URL(attribute('action') || location.href, document.baseURI);
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  const encoded = new URLSearchParams(
      [...fields].map(([name, value]) => [name, value.name ?? value.replace(/\r?\n/g, '\r\n')]));
  if (method === 'GET') action.search = encoded;
  const multipart = attribute('enctype').toLowerCase() === 'multipart/form-data';
  return {method, action, body: multipart ? fields : encoded};
}

const gated = new WeakMap();

function gate(form) {
  if (!gated.has(form)) gated.set(form, new GatedForm(form));
  return gated.get(form);
}

function start() {
  const href = new URL('gate.css', script.src);
  // First in the head, so that the site's own rules win.
  document.head.prepend(element('link', 'style', {rel: 'stylesheet', href, nonce: script.nonce}));
  document.querySelectorAll('form[data-governor-gate]').forEach(gate);
}

// On the window, so that the site's own handlers run first, and forms added later are gated too.
addEventListener('submit', event => {
  if (!event.defaultPrevented && event.target.matches('form[data-governor-gate]')) {
    event.preventDefault();
    gate(event.target).submit(event.submitter);
  }
});
if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
