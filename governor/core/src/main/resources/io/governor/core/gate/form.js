// What a browser makes of a form, by the HTML standard's "form submission algorithm".
// Bytes are held as strings with one character for each.

/** Calls a form's method. A field hides whatever property has its name, but not the prototype's. */
const invoke = (form, method, ...values) => HTMLFormElement.prototype[method].apply(form, values);

function setting(form, submitter, name) {
  return submitter?.getAttribute('form' + name) ?? invoke(form, 'getAttribute', name);
}

/** Whether the form's buttons may lead to different places. */
function forks(form, submitter) {
  const controls = [submitter, ...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
  return controls.some(control => control?.matches('[formaction], [formmethod]'));
}

/** The window or frame that is to show the answer, or null for this one. */
function targetOf(form, submitter) {
  const target = setting(form, submitter, 'target') ?? document.querySelector('base[target]')?.target;
  const here = window === window.top ? /^(_self|_parent|_top)$/i : /^_self$/i;
  return !target || target === window.name || here.test(target) ? null : target;
}

/** A browser opens a new window only in the moments after a click or a key. */
function wouldBeBlocked(target) {
  const exists = /^_(parent|top)$/i.test(target)
      || [...document.querySelectorAll('iframe')].some(frame => frame.name === target);
  return !exists && navigator.userActivation?.isActive === false;
}

/** The request that the browser would send. */
async function orderOf(form, submitter) {
  const attribute = name => setting(form, submitter, name) ?? '';
  const method = attribute('method').toUpperCase() === 'POST' ? 'POST' : 'GET';
  const action = new URL(linkIn(document, attribute('action') || location.href).href);
  const page = await pageInCharsetOf(form);
  const data = new FormData(form);
  if (submitter?.name) data.append(submitter.name, submitter.value);
  if (data.get('_charset_') === 'UTF-8') data.set('_charset_', page.characterSet);
  const encode = words => bytesIn(page, words.replace(/\r\n?|\n/g, '\r\n'));
  const fields = [...data].map(([name, value]) => value instanceof File
      ? {name: encode(name), value: encode(value.name), file: value}
      : {name: encode(name), value: encode(value)});
  if (method === 'GET') action.search = urlEncoded(fields);
  return {method, action, body: bodyOf(fields, attribute('enctype').toLowerCase())};
}

function bodyOf(fields, type) {
  if (type === 'multipart/form-data') return multipart(fields);
  if (type === 'text/plain') {
    return new Blob(fields.map(({name, value}) => octets(`${name}=${value}\r\n`)), {type});
  }
  return new Blob([urlEncoded(fields)], {type: 'application/x-www-form-urlencoded'});
}

function urlEncoded(fields) {
  const escaped = bytes => bytes.replace(/[^\w*. -]/g, percent).replace(/ /g, '+');
  return fields.map(({name, value}) => escaped(name) + '=' + escaped(value)).join('&');
}

function multipart(fields) {
  const boundary = 'governor-' + crypto.getRandomValues(new Uint32Array(4)).join('');
  const quoted = bytes => '"' + bytes.replace(/["\r\n]/g, percent) + '"';
  const parts = fields.flatMap(({name, value, file}) => {
    let head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (file) {
      head += `; filename=${quoted(value)}\r\nContent-Type: ${file.type || 'application/octet-stream'}`;
    }
    return [octets(head + '\r\n\r\n'), file ?? octets(value), '\r\n'];
  });
  return new Blob([...parts, `--${boundary}--\r\n`],
      {type: 'multipart/form-data; boundary=' + boundary});
}

const percent = byte => '%' + byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
const octets = bytes => Uint8Array.from(bytes, byte => byte.charCodeAt(0));
const linkIn = (page, href) => Object.assign(page.createElement('a'), {href});

function unescaped(escaped) {
  return escaped.replace(/%([\da-f]{2})/gi, (whole, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** TextEncoder knows only UTF-8, but a link's query is encoded in the charset of its document. */
function bytesIn(page, words) {
  return words.replace(/[^\0-\x7f]+/g,
      run => unescaped(linkIn(page, 'http://localhost/?' + run).search.slice(1)));
}

/** A document in the form's charset. For another than the page's, any file can be read as one. */
async function pageInCharsetOf(form) {
  const labels = (invoke(form, 'getAttribute', 'accept-charset') ?? '').split(/[\s,]+/);
  const charset = labels.map(charsetNamed).find(Boolean);
  if (!charset || charset === charsetNamed(document.characterSet)) return document;
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('GET', new URL('gate.css', script.src));
    request.responseType = 'document';
    request.overrideMimeType('text/html;charset=' + charset);
    request.onload = () => resolve(request.response);
    request.onerror = reject;
    request.send();
  });
}

function charsetNamed(label) {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return null;
  }
}

let leftToBrowser = false;

/** Has the browser itself submit the form, to another address if one is given. */
async function submitNatively(form, submitter, action) {
  await sleep(0); // A form cannot be submitted from within its own submit event.
  const [holder, name] = submitter ? [submitter, 'formaction'] : [form, 'action'];
  const written = invoke(holder, 'getAttribute', name);
  if (action) invoke(holder, 'setAttribute', name, action);
  leftToBrowser = true;
  try {
    invoke(form, 'requestSubmit', submitter);
  } finally {
    leftToBrowser = false;
    if (written === null) invoke(holder, 'removeAttribute', name);
    else invoke(holder, 'setAttribute', name, written);
  }
}

// Every handler has seen this submission once already.
addEventListener('submit', event => leftToBrowser && event.stopImmediatePropagation(), true);

