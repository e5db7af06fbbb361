// What a visitor sees of a gate. Texts go in as text, never as markup, and the picture is painted
// on a canvas, because a strict Content-Security-Policy forbids data: images.

const language = [wording.language, document.documentElement.lang, ...navigator.languages, 'en']
    .map(tag => tag.toLowerCase().split(/[-_]/)[0])
    .find(tag => tag in wording.texts);

function text(key, values = {}) {
  const template = wording.texts[language]['gate.' + key] ?? wording.texts.en['gate.' + key];
  return template.replace(/{{(\w+)}}/g, (whole, name) => values[name] ?? whole);
}

function element(tag, name, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.className = 'governor-' + name;
  made.append(...children);
  return made;
}

class Panel {
  constructor(form) {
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
    // It has no name, so it is not sent with the form.
    this.answer = element('input', 'answer', {inputMode: 'numeric', autocomplete: 'off', size: 4});
    this.confirm = button('confirm');
    this.another = button('another');
    this.noPicture = button('no-picture');
    this.captcha = element('div', 'captcha', {hidden: true},
        this.picture,
        element('div', 'entry', {},
            element('label', 'question', {}, text('question'), this.answer), this.confirm),
        element('div', 'options', {}, this.another, this.noPicture));
    this.root = element('div', 'gate', {lang: language},
        this.countdown, this.captcha, this.status, this.progress);
    invoke(invoke(form, 'querySelector', '[data-governor-panel]') ?? form, 'append', this.root);
  }

  /** The state is on the form, for the site's style sheet. */
  show(state, message = '') {
    invoke(this.form, 'setAttribute', 'data-governor-state', state);
    this.say(message);
    this.captcha.hidden = state !== 'asking';
    this.progress.hidden = state !== 'working';
    this.countdown.textContent = '';
  }

  say(message) {
    this.status.textContent = message;
  }

  showCountdown(millis) {
    const seconds = Math.ceil(millis / 1000);
    const days = Math.floor(seconds / 86400);
    const time = new Date(seconds * 1000).toISOString().slice(11, 19);
    this.countdown.textContent = text(days > 0 ? 'opens-in-days' : 'opens-in', {days, time});
  }

  /** Resolves to {answer}, or to {instead} with the kind of challenge that the visitor prefers. */
  async ask(image, message) {
    const bytes = octets(atob(image.split(',')[1]));
    const bitmap = await createImageBitmap(new Blob([bytes], {type: 'image/png'}));
    Object.assign(this.picture, {width: bitmap.width, height: bitmap.height});
    this.picture.getContext('2d').drawImage(bitmap, 0, 0);
    this.show('asking', message);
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

