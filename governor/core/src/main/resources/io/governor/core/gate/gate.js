// Holds back each <form data-governor-gate="NAME"> until it has a pass, and then lets the browser
// send it to the hidden path. With data-governor-submit="fetch", the script sends it instead.

const DOUBLE_CLICK_MILLIS = 500;
const LONGEST_POLL_MILLIS = 5000;

class GatedForm {
  constructor(form) {
    this.form = form;
    this.gate = new Gate(invoke(form, 'getAttribute', 'data-governor-gate'));
    this.panel = new Panel(form, {cancel: () => this.cancel(), again: () => this.sendAgain()});
    this.reset();
    addEventListener('pageshow', event => event.persisted && this.reset());
    addEventListener('input', event => this.edited ||= event.target.form === form, true);
  }

  get state() {
    return invoke(this.form, 'getAttribute', 'data-governor-state');
  }

  /** Starts afresh, as when the visitor comes Back to the page. */
  reset() {
    this.attempt?.cancel();
    this.panel.show('open');
    this.watch();
  }

  /** Asks the server until it says that the gate is open, since its times may be edited. */
  async watch() {
    const watcher = this.watcher = {};
    for (let pause = 1000; this.watcher === watcher; pause = Math.min(2 * pause, LONGEST_POLL_MILLIS)) {
      if (!document.hidden || pause === 1000) {
        const state = await this.gate.state();
        if (state && ['open', 'waiting', 'closed'].includes(this.state)) this.follow(state);
        if (state && !isShut(state)) return;
      }
      await sleep(pause * (1 + Math.random()));
    }
  }

  /** The server tells how long is left, so the visitor's clock may be wrong. */
  follow(state) {
    clearTimeout(this.tick);
    if (state.closed) this.panel.show('closed', text('closed'));
    else if (this.state !== 'open' || isShut(state)) this.countDown(Date.now() + state['opens-in']);
  }

  countDown(opening) {
    const left = opening - Date.now();
    if (left <= 0) return this.panel.show('open', text('open'));
    if (this.state !== 'waiting') this.panel.show('waiting');
    this.panel.showCountdown(left);
    this.tick = setTimeout(() => this.countDown(opening), left % 1000 || 1000);
  }

  async press(submitter) {
    this.submitter = submitter;
    this.edited = false;
    await sleep(0); // A form cannot be submitted from within its own submit event.
    if (forks(this.form, submitter) && await this.isUnguarded(submitter)) {
      this.attempt?.cancel();
      return submitNatively(this.form, submitter, destinationOf(this.form, submitter).url);
    }
    if (['waiting', 'closed'].includes(this.state)) {
      const state = await this.gate.state();
      if (state && ['waiting', 'closed'].includes(this.state)) this.follow(state);
    }
    if (this.state === 'waiting') this.panel.say(text('not-yet'));
    else if (this.state === 'asking') this.panel.confirm.click();
    else if (this.state === 'sent') this.panel.offerAgain();
    else if (['open', 'ready', 'failed'].includes(this.state)) await this.send();
    this.panel.reveal();
  }

  /** In doubt it is guarded: the visitor then hears from the script what went wrong. */
  async isUnguarded(submitter) {
    const destination = destinationOf(this.form, submitter);
    if (destination.url.origin !== this.gate.url.origin) return true;
    return (await this.gate.state(targetQuery(destination)))?.guards === false;
  }

  cancel() {
    this.attempt.cancel();
    this.submitter?.focus();
  }

  sendAgain() {
    this.panel.show('open');
    invoke(this.form, 'requestSubmit', this.submitter);
  }

  async send() {
    const pressedTwice = this.state === 'ready';
    const attempt = this.attempt =
        new Attempt(this.gate, this.panel, () => destinationOf(this.form, this.submitter));
    this.panel.showBusy('sending', text('wait'));
    try {
      const url = await attempt.hiddenUrl();
      // What was typed since the press has not been validated. The pass is kept for the new try.
      if (this.edited) this.sendAgain();
      else if (invoke(this.form, 'matches', '[data-governor-submit=fetch i]')) await this.fetch(url);
      else if (pressedTwice || !wouldBeBlocked(this.form, this.submitter)) this.handOver(url);
      else this.panel.show('ready', text('ready'));
    } catch (error) {
      this.explain(error);
    }
  }

  explain(error) {
    if (error instanceof Cancelled) return this.panel.show('open');
    if (error instanceof Shut) {
      this.follow(error.cause);
      return this.watch();
    }
    if (!(error instanceof Stop)) console.error(error);
    this.panel.show('failed', error instanceof Stop ? error.message : text('failed'));
    this.submitter?.focus();
  }

  /**
   * Nothing tells a page whether its answer is still on its way, or has come as a download. So the
   * form stays sent until the visitor comes Back to it, or asks to send it a second time.
   */
  handOver(url) {
    if (submitNatively(this.form, this.submitter, url)) this.panel.show('sent', text('sent'));
    else this.panel.show('open');
  }

  /**
   * The order is sent again only after a refusal that Governor marks as its own, which means that
   * the application never saw it. After any other failure nobody knows whether it was placed.
   */
  async fetch(firstUrl) {
    const {form, submitter, attempt} = this;
    const {method, url: plainUrl} = destinationOf(form, submitter);
    const body = method === 'GET' ? null : bodyOf(form, submitter);
    attempt.destination = () => ({method, url: new URL(plainUrl)}); // Each try sends the same order.
    const secondClickIsPast = sleep(DOUBLE_CLICK_MILLIS);
    const response = await attempt.persist(async again => {
      const url = again ? await attempt.hiddenUrl() : firstUrl;
      this.panel.show('sending', text('sending'));
      const headers = {Accept: 'text/html,application/xhtml+xml,*/*;q=0.8'}; // As a form's.
      return fetch(url, {method, body, headers}).catch(() => Promise.reject(new Stop(text('unknown'))));
    }).catch(error => {
      const isFallback = error.cause?.headers?.has('Governor-Fallback');
      throw isFallback && this.isHandled(error.cause) ? new Cancelled() : error;
    });
    // When a connection breaks, a browser sends the request again unasked. So a pass that the gate
    // turns down may have been spent by this very order, and a new one could place it twice.
    if (!response) throw new Stop(text('unknown'));
    await secondClickIsPast;
    if (this.isHandled(response)) this.panel.show('open');
    else if (response.ok) this.panel.show('sent', text('sent'));
    else throw new Stop(text('unknown'));
  }

  isHandled(response) {
    const options = {detail: response, bubbles: true, cancelable: true};
    return !invoke(this.form, 'dispatchEvent', new CustomEvent('governor:response', options));
  }
}

const gatedForms = new WeakMap();

function gated(form) {
  if (!gatedForms.has(form)) gatedForms.set(form, new GatedForm(form));
  return gatedForms.get(form);
}

function start() {
  const href = new URL('gate.css', script.src);
  // First in the head, so that the site's own rules win.
  document.head.prepend(element('link', 'style', {rel: 'stylesheet', href, nonce: script.nonce}));
  document.querySelectorAll('form[data-governor-gate]').forEach(gated);
}

// On the window, so that the site's own handlers run first, and forms added later are gated too.
addEventListener('submit', event => {
  const {target: form, submitter} = event;
  if (event.defaultPrevented || !invoke(form, 'matches', 'form[data-governor-gate]')) return;
  if (setting(form, submitter, 'method')?.toLowerCase() === 'dialog') return;
  event.preventDefault();
  gated(form).press(submitter);
});
if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
else start();
