// What a visitor sees of a gate. Texts go in as text, never as markup, and the picture is painted
// on a canvas, because a strict Content-Security-Policy forbids data: images.

const language = [wording.language, document.documentElement.lang, ...navigator.languages, 'en']
    .map(tag => tag.toLowerCase().split(/[-_]/)[0])
    .find(tag => tag in wording.texts);

function text(key, values = {}) {
  const template = wording.texts[language]['gate.' + key] ?? wording.texts.en['gate.' + key];
  return template.replace(/{{(\w+)}}/g, (whole, name) => values[name] ?? whole);
}

/** When a wait ends, as a person would say it: "in 3 minutes", or "tomorrow". */
function when(seconds) {
  const [count, unit] = seconds < 120 ? [seconds, 'second']
      : seconds < 2 * 3600 ? [seconds / 60, 'minute']
      : seconds < 22 * 3600 ? [seconds / 3600, 'hour']
      : [seconds < 36 * 3600 ? 1 : seconds / 86400, 'day'];
  return new Intl.RelativeTimeFormat(language, {numeric: 'auto'}).format(Math.ceil(count), unit);
}

function pictureIn(dataUrl) {
  const bytes = Uint8Array.from(atob(dataUrl.split(',')[1]), byte => byte.charCodeAt(0));
  return createImageBitmap(new Blob([bytes], {type: 'image/png'}));
}

function element(tag, name, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.className = 'governor-' + name;
  made.append(...children);
  return made;
}

class Panel {
  constructor(form, {cancel, again}) {
    const button = name => element('button', name, {type: 'button'}, text(name));
    this.form = form;
    this.countdown = element('p', 'countdown');
    this.countdown.setAttribute('role', 'timer');
    this.status = element('p', 'status');
    this.status.setAttribute('role', 'status');
    this.progress = element('progress', 'progress', {hidden: true});
    this.progress.setAttribute('aria-label', text('working'));
    this.picture = element('canvas', 'picture');
    this.picture.setAttribute('role', 'img');
    this.picture.setAttribute('aria-label', text('picture'));
    this.answer = element('input', 'answer', {inputMode: 'numeric', autocomplete: 'off', size: 4});
    this.answer.setAttribute('form', ''); // It is no field of the form.
    this.confirm = button('confirm');
    this.another = button('another');
    this.noPicture = button('no-picture');
    this.cancel = Object.assign(button('cancel'), {onclick: cancel});
    this.again = Object.assign(button('again'), {onclick: again});
    this.captcha = element('div', 'captcha', {hidden: true},
        this.picture,
        element('div', 'entry', {},
            element('label', 'question', {}, text('question'), this.answer), this.confirm),
        element('div', 'options', {}, this.another, this.noPicture));
    this.root = element('div', 'gate', {lang: language},
        this.countdown, this.status, this.captcha, this.progress, this.cancel, this.again);
    this.root.addEventListener('keydown', ({key}) => key === 'Escape' && !this.cancel.hidden && cancel());
    // The panel may scroll under the pointer between the two clicks of a double click.
    this.root.addEventListener('click', event => event.detail > 1 && event.stopPropagation(), true);
    invoke(invoke(form, 'querySelector', '[data-governor-panel]') ?? form, 'append', this.root);
  }

  /** The state is on the form, for the site's style sheet. */
  show(state, message = '') {
    invoke(this.form, 'setAttribute', 'data-governor-state', state);
    this.say(message);
    this.captcha.hidden = state !== 'asking';
    this.progress.hidden = state !== 'working';
    this.cancel.hidden = this.again.hidden = true;
    this.countdown.textContent = '';
  }

  /** Shows a step that the visitor waits for, and may cancel. */
  showBusy(state, message) {
    this.show(state, message);
    this.cancel.hidden = false;
    this.reveal();
  }

  offerAgain() {
    this.say(text('already-sent'));
    this.again.hidden = false;
  }

  say(message) {
    // A screen reader speaks every change, even to the same words.
    if (this.status.textContent !== message) this.status.textContent = message;
  }

  reveal() {
    for (const part of [this.root, this.status]) part.scrollIntoView({block: 'nearest'});
  }

  showCountdown(millis) {
    const seconds = Math.ceil(millis / 1000);
    const days = Math.floor(seconds / 86400);
    const time = new Date(seconds * 1000).toISOString().slice(11, 19);
    this.countdown.textContent = text(days > 0 ? 'opens-in-days' : 'opens-in', {days, time});
  }

  /** Resolves to {answer}, or to {instead} with the kind of challenge that the visitor prefers. */
  ask(bitmap, message) {
    Object.assign(this.picture, {width: bitmap.width, height: bitmap.height});
    this.picture.getContext('2d').drawImage(bitmap, 0, 0);
    this.showBusy('asking', message);
    this.answer.value = '';
    this.answer.focus();
    return new Promise(resolve => {
      this.confirm.onclick = () => {
        if (this.answer.value.trim()) resolve({answer: this.answer.value});
        else this.answer.focus();
      };
      this.another.onclick = () => resolve({instead: 'image'});
      this.noPicture.onclick = () => resolve({instead: 'proof-of-work'});
      this.answer.onkeydown = event => {
        if (event.key === 'Enter' && !event.isComposing) {
          event.preventDefault();
          this.confirm.click();
        }
      };
    });
  }
}

