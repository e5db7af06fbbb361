// Takes over the submission of each <form data-governor-gate="NAME">.
//
// An order is sent again only after a refusal that Governor marks as its own, which means that the
// application never saw it. After any other failure nobody knows whether it was placed.

const script = document.currentScript;
const MOST_ATTEMPTS = 8;
const LEAST_PASS_LIFE_MILLIS = 5000;
const ORDER_HEADERS = {
  'Accept': 'text/html,application/xhtml+xml,*/*;q=0.8', // What the form itself would accept.
  'Governor-Redirect': 'report',
};
const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Ends a submission, with the text that tells the visitor why. */
class Stop extends Error {}

/** Ends a submission because the gate is not open. The cause is its schedule. */
class Shut extends Error {}

function stop(key) {
  throw new Stop(text(key));
}

class GatedForm {
  constructor(form) {
    this.form = form;
    this.url = new URL('gates/' + encodeURIComponent(form.dataset.governorGate), script.src);
    this.panel = new Panel(form);
    this.panel.show('open');
    this.schedule().then(schedule => this.state === 'open' && this.follow(schedule));
  }

  get state() {
    return this.form.dataset.governorState;
  }

  /** The server tells how long is left, so the visitor's clock may be wrong. */
  schedule() {
    return fetch(this.url + '/state').then(reply => reply.json()).catch(() => ({}));
  }

  async follow(schedule) {
    if (schedule.closed) return this.panel.show('closed', text('closed'));
    if (!schedule['opens-in']) return;
    const opening = Date.now() + schedule['opens-in'];
    this.panel.show('waiting');
    for (let left; (left = opening - Date.now()) > 0; await sleep(left % 1000 || 1000)) {
      this.panel.showCountdown(left);
    }
    this.panel.show('open', text('open'));
  }

  async submit(submitter) {
    if (this.state === 'asking') return this.panel.confirm.click();
    if (this.state === 'waiting') return this.panel.say(text('not-yet'));
    if (['working', 'sending', 'retrying'].includes(this.state)) return;
    this.panel.show('sending', text('wait'));
    try {
      await this.place(submitter);
    } catch (error) {
      if (error instanceof Shut) return this.follow(error.cause);
      if (!(error instanceof Stop)) console.error(error);
      this.panel.show('failed', error instanceof Stop ? error.message : text('failed'));
      submitter?.focus();
    }
  }

  async place(submitter) {
    let order = await this.prepare(submitter);
    if (order.method === 'GET') return this.leaveFor(order.action);
    const response = await this.persist(async again => {
      if (again && Date.now() > order.goodUntil) order = await this.prepare(submitter);
      this.panel.show('sending', text('sending'));
      const {action, method, body} = order;
      return fetch(action, {method, body, headers: ORDER_HEADERS}).catch(() => stop('unknown'));
    });
    // When a connection breaks, a browser sends the request again unasked. So a pass that the gate
    // turns down may have been spent by this very order, and a new one could place it twice.
    if (!response) stop('unknown');
    await this.present(response).catch(error => {
      console.error(error);
      stop('unknown');
    });
  }

  /** The order at its hidden path. Fields are read last: they may change while a picture shows. */
  async prepare(submitter) {
    const {path, goodUntil} = await this.earnPass(orderOf(this.form, submitter));
    const order = {...orderOf(this.form, submitter), goodUntil};
    order.action.pathname = path.split('?')[0];
    return order;
  }

  async earnPass({method, action}) {
    let wanted = 'image', message = '';
    for (let failures = 0; failures < 3;) {
      const challenge = await (await this.call('GET', {captcha: wanted}))?.json() ?? {};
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
      const granted = await this.call('POST', query);
      if (granted) return passIn(granted);
      message = text('wrong');
      if (challenge.captcha !== 'image') failures++;
    }
    stop('failed');
  }

  /** One step of the gate's protocol. Resolves to null for a wrong answer. */
  async call(method, query) {
    const url = this.url + '?' + new URLSearchParams(query);
    const response = await this.persist(() => fetch(url, {method}));
    if (response && !response.ok) stop('failed');
    return response;
  }

  /**
   * Sends until Governor no longer says to come back. Resolves to the response, or to null if the
   * gate is open and turns down the answer or pass.
   */
  async persist(send) {
    for (let attempt = 1; ; attempt++) {
      const response = await send(attempt > 1);
      // A refusal met after a redirect is not this request's.
      const layer = response.redirected ? null : response.headers.get('Governor-Refusal');
      if (!layer) return response;
      if (layer === 'gate' && response.status === 403) {
        const schedule = await this.schedule();
        if (schedule.closed || schedule['opens-in']) throw new Shut('', {cause: schedule});
        return null;
      }
      const least = Number(response.headers.get('Retry-After'));
      if (!least || layer === 'switch') stop('failed');
      if (attempt === MOST_ATTEMPTS || least > 60) stop('busy');
      // Those who were refused together must not come back together.
      const seconds = least + Math.random() * attempt;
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
    const plainUrl = response.url.replace(/;governor-pass=[\w-]*/, '');
    if (response.headers.has('Governor-Redirect')) {
      const next = new URL(response.headers.get('Location'), plainUrl);
      if (/^https?:$/.test(next.protocol)) return this.leaveFor(next);
    }
    const content = await textOf(response);
    if (!response.headers.get('Content-Type')?.includes('html')) {
      const message = content.slice(0, 500) || text(response.ok ? 'sent' : 'unknown');
      return this.panel.show(response.ok ? 'sent' : 'failed', message);
    }
    const page = asOwnPage(content);
    history.pushState(null, '', plainUrl);
    document.open();
    document.write(page);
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

/** A pass's life is measured on the server's clock, and then counted on the visitor's. */
async function passIn(response) {
  const {path, expires} = await response.json();
  const life = Date.parse(expires) - (Date.parse(response.headers.get('Date')) || Date.now());
  return {path, goodUntil: Date.now() + life - LEAST_PASS_LIFE_MILLIS};
}

/** A policy that requires Trusted Types must be told that the site's own response is markup. */
function asOwnPage(html) {
  const policy = window.trustedTypes?.createPolicy('governor', {createHTML: same => same});
  return policy?.createHTML(html) ?? html;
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
