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

/** Ends a submission, with the text that tells the visitor why. A refusal is its cause. */
class Stop extends Error {}

/** Ends a submission because the gate is not open. The cause is its schedule. */
class Shut extends Error {}

function stop(key, refusal) {
  throw new Stop(text(key), {cause: refusal});
}

class GatedForm {
  constructor(form) {
    this.form = form;
    const name = invoke(form, 'getAttribute', 'data-governor-gate');
    this.url = new URL('gates/' + encodeURIComponent(name), script.src);
    this.panel = new Panel(form);
    this.panel.show('open');
    this.schedule().then(schedule => this.state === 'open' && this.follow(schedule));
  }

  get state() {
    return invoke(this.form, 'getAttribute', 'data-governor-state');
  }

  /** The server tells how long is left, so the visitor's clock may be wrong. */
  schedule(query = {}) {
    const url = this.url + '/state?' + new URLSearchParams(query);
    return fetch(url).then(reply => reply.json()).catch(() => ({}));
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
    if (forks(this.form, submitter) && await this.isUnguarded(submitter)) {
      return submitNatively(this.form, submitter);
    }
    if (this.state === 'ready') return this.proceed(submitter);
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

  /** In doubt it is guarded: the visitor then hears from the script what went wrong. */
  async isUnguarded(submitter) {
    const order = await orderOf(this.form, submitter).catch(() => null);
    if (!order) return false;
    if (order.action.origin !== this.url.origin) return true;
    return (await this.schedule(targetQuery(order))).guards === false;
  }

  async place(submitter) {
    let order = await this.prepare(submitter);
    const target = targetOf(this.form, submitter);
    if (target) return this.handOver(order, submitter, target);
    if (order.method === 'GET') return this.leaveFor(order.action);
    const response = await this.persist(async again => {
      if (again && Date.now() > order.goodUntil) order = await this.prepare(submitter);
      this.panel.show('sending', text('sending'));
      const {action, method, body} = order;
      return fetch(action, {method, body, headers: ORDER_HEADERS}).catch(() => stop('unknown'));
    }).catch(error => isFallback(error.cause) ? error.cause : Promise.reject(error));
    // When a connection breaks, a browser sends the request again unasked. So a pass that the gate
    // turns down may have been spent by this very order, and a new one could place it twice.
    if (!response) stop('unknown');
    await this.present(response).catch(error => {
      console.error(error);
      stop('unknown');
    });
  }

  /** Only the browser can put an answer into another window, so it sends the order itself. */
  async handOver(order, submitter, target) {
    if (wouldBeBlocked(target)) {
      this.panel.show('ready', text('ready'));
      const pressed = await new Promise(resolve => this.proceed = resolve);
      this.panel.show('sending', text('wait'));
      if (pressed !== submitter || Date.now() > order.goodUntil) return this.place(pressed);
    }
    await submitNatively(this.form, submitter, order.action);
    this.panel.show('sent', text('sent'));
  }

  /** The order at its hidden path. Fields are read last: they may change while a picture shows. */
  async prepare(submitter) {
    const {path, goodUntil} = await this.earnPass(await orderOf(this.form, submitter));
    const order = {...await orderOf(this.form, submitter), goodUntil};
    order.action.pathname = path.split('?')[0];
    return order;
  }

  async earnPass(order) {
    let wanted = 'image', message = '';
    for (let failures = 0; failures < 3;) {
      const challenge = await (await this.call('GET', {captcha: wanted}))?.json() ?? {};
      const query = targetQuery(order);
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
      if (!least || layer === 'switch') stop('failed', response);
      if (attempt === MOST_ATTEMPTS || least > 60) stop('busy', response);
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
    if (!invoke(this.form, 'dispatchEvent', event)) return this.panel.show('open');
    if (response.redirected) return this.leaveFor(response.url);
    const plainUrl = response.url.replace(/;governor-pass=[\w-]*/, '');
    if (response.headers.has('Governor-Redirect')) {
      const next = new URL(response.headers.get('Location'), plainUrl);
      if (/^https?:$/.test(next.protocol)) return this.leaveFor(next);
    }
    if (isDownload(response)) {
      await save(response, plainUrl);
      return this.panel.show('sent', text('sent'));
    }
    const content = await textOf(response);
    if (!response.headers.get('Content-Type')?.includes('html')) {
      const message = content.slice(0, 500) || text(response.ok ? 'sent' : 'unknown');
      return this.panel.show(response.ok ? 'sent' : 'failed', message);
    }
    showPage(content, plainUrl);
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

const targetQuery = ({method, action}) => ({method, path: action.pathname + action.search});

/** Whether a refusal is the route's own answer, with something to read. */
function isFallback(refusal) {
  return refusal?.headers?.has('Governor-Fallback') && !refusal.ok
      && refusal.headers.get('Content-Length') !== '0';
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
  const {target: form, submitter} = event;
  if (event.defaultPrevented || !invoke(form, 'matches', 'form[data-governor-gate]')) return;
  if (setting(form, submitter, 'method')?.toLowerCase() === 'dialog') return;
  event.preventDefault();
  gate(form).submit(submitter);
});
if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
