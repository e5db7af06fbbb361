// Speaks the gate's protocol, and earns passes.

const script = document.currentScript;
const PATIENCE_MILLIS = 8000;
const MOST_ATTEMPTS = 8;
const MOST_FAILURES = 3;
const LONGEST_RETRY_SECONDS = 60;
const LEAST_PASS_LIFE_MILLIS = 3000;

/** Ends a submission. The message tells the visitor why, and the cause is a refusal, if any. */
class Stop extends Error {}

/** Ends a submission because the gate is not open. The cause is its state. */
class Shut extends Error {}

/** Ends a submission with nothing to say. */
class Cancelled extends Error {}

const isShut = state => state.closed || state['opens-in'] > 0;
const targetQuery = ({method, url}) => ({method, path: url.pathname + url.search});

/** The last hidden path for each target. They outlast the page, for a visitor who comes Back. */
const keptPaths = (() => {
  try {
    return sessionStorage ?? {};
  } catch {
    return {}; // The visitor has blocked storage.
  }
})();

/** One gate on the server. */
class Gate {
  constructor(name) {
    this.name = name;
    this.url = new URL('gates/' + encodeURIComponent(name), script.src);
  }

  /** Resolves to null if the server does not tell. */
  async state(query = {}) {
    const reply = await this.send('GET', '/state', query);
    return reply?.ok ? reply.fields : null;
  }

  /** Resolves to null if no answer of the gate's comes in time. */
  async send(method, suffix, query) {
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), PATIENCE_MILLIS);
    try {
      const url = this.url + suffix + '?' + new URLSearchParams(query);
      const response = await fetch(url, {method, signal: timeout.signal});
      return Object.assign(response, {fields: await response.json()});
    } catch {
      return null;
    }
  }
}

/** One try at getting a form through its gate, from the press until it is sent or cancelled. */
class Attempt {
  /** `destination` is asked anew at each step, since the visitor may press another button. */
  constructor(gate, panel, destination) {
    Object.assign(this, {gate, panel, destination});
    this.cancelled = new Promise((resolve, reject) => this.cancel = () => reject(new Cancelled()));
    this.cancelled.catch(() => {});
  }

  /** Every wait goes through here, so that a cancelled attempt goes no further. */
  wait(promise) {
    return Promise.race([this.cancelled, promise]);
  }

  /** Resolves to the destination's URL with a good pass in it. An unspent pass serves again. */
  async hiddenUrl() {
    const {method, url} = this.destination();
    const kept = keptPaths[this.keyOf({method, url})];
    if (kept) {
      const state = await this.wait(this.gate.state({method, path: kept + url.search}));
      if (state && isShut(state)) throw new Shut('', {cause: state});
      if (state?.['good-for'] > LEAST_PASS_LIFE_MILLIS) return this.withPass({method, url}, kept);
    }
    return this.earnPass();
  }

  async earnPass() {
    let wanted = 'image', message = '';
    for (let failures = 0; failures < MOST_FAILURES;) {
      const challenge = await this.call('GET', {captcha: wanted}) ?? {};
      const solution = {};
      if (challenge.captcha === 'image') {
        const picture = await this.wait(pictureIn(challenge.image));
        const {answer, instead} = await this.wait(this.panel.ask(picture, message));
        this.panel.showBusy('sending', text('wait'));
        message = '';
        wanted = instead ?? wanted;
        if (instead) continue;
        Object.assign(solution, {token: challenge.token, answer});
      } else if (challenge.captcha === 'proof-of-work') {
        this.panel.showBusy('working', text('working'));
        const answer = await solve(challenge, share => {
          this.panel.progress.value = share;
          return this.wait(breathe());
        });
        Object.assign(solution, {token: challenge.token, answer});
      }
      const destination = this.destination();
      const pass = await this.call('POST', {...targetQuery(destination), ...solution});
      if (pass) return this.withPass(destination, pass.path.split('?')[0]);
      message = text('wrong');
      if (challenge.captcha !== 'image') failures++;
    }
    throw new Stop(text('failed'));
  }

  /** Keeps the pass. If the form has come to lead elsewhere meanwhile, it needs another. */
  withPass(destination, path) {
    keptPaths[this.keyOf(destination)] = path;
    const present = this.destination();
    if (this.keyOf(present) !== this.keyOf(destination)) return this.hiddenUrl();
    return Object.assign(present.url, {pathname: path});
  }

  keyOf({method, url}) {
    return `governor-pass 1 ${this.gate.name} ${method} ${url.pathname}`;
  }

  /** One step of the protocol. Resolves to its fields, or to null for a wrong answer. */
  async call(method, query) {
    const response = await this.persist(() => this.wait(this.gate.send(method, '', query)));
    if (response?.status === 400) throw new Stop(text('not-guarded', {gate: this.gate.name}));
    if (response && !response.ok) throw new Stop(text('failed'));
    return response?.fields;
  }

  /**
   * Sends until Governor no longer says to come back. Resolves to the response, or to null if the
   * gate is open and turns down the answer or pass.
   */
  async persist(send) {
    for (let attempt = 1, unanswered = 0; ; attempt++) {
      const response = await send(attempt > 1);
      if (!response) {
        if (++unanswered === MOST_FAILURES) throw new Stop(text('unreachable'));
        await this.pause('retrying-connection', unanswered);
        continue;
      }
      // A refusal met after a redirect is not this request's.
      const layer = response.redirected ? null : response.headers.get('Governor-Refusal');
      if (!layer) return response;
      if (layer === 'gate' && response.status === 403) {
        const state = await this.wait(this.gate.state());
        if (state && isShut(state)) throw new Shut('', {cause: state});
        return null;
      }
      const least = Number(response.headers.get('Retry-After'));
      if (layer === 'waiting-room' && response.fields) {
        await this.waitInLine(response.fields, least);
        attempt = 0;
        continue;
      }
      const reason = reasonFor(layer, response.status);
      if (!least || least > LONGEST_RETRY_SECONDS || layer === 'switch' || attempt >= MOST_ATTEMPTS) {
        throw new Stop(text(reason, {when: when(least), gate: this.gate.name}), {cause: response});
      }
      // Those who were refused together must not come back together.
      await this.pause(reason === 'over-limit' ? 'retrying-limit' : 'retrying',
          least + Math.random() * attempt);
    }
  }

  /** The gate gives its passes in the order of the waiting room, however long that takes. */
  async waitInLine(told, seconds) {
    if (told.reason === 'line-closed') throw new Stop(told.detail);
    this.panel.showBusy('retrying', told.place
        ? text('in-line', {place: told.place, when: when(told['expected-wait'])})
        : text('early', {when: when(told['opens-in'])}));
    await this.wait(Promise.all([sleep(1000 * seconds), told.challenge && prove(told.challenge)]));
  }

  async pause(key, seconds) {
    this.panel.showBusy('retrying', text(key, {seconds: Math.ceil(seconds)}));
    await this.wait(sleep(1000 * seconds));
    this.panel.showBusy('sending', text('wait'));
  }
}

/** The text for a refusal. A fallback and `overload-status` change statuses, so the layer leads. */
function reasonFor(layer, status) {
  const byLayer = {
    'deny-list': 'denied',
    'gate': {404: 'no-such-gate', 429: 'over-limit'}[status],
    'limit': {413: 'too-large', 429: 'over-limit'}[status],
    'switch': 'switched-off',
  };
  return byLayer[layer] ?? 'busy';
}

