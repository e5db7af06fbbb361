// Reads a form, and has the browser send it.

const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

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

/** The form's fields, and the button's even if the site has disabled it since the press. */
function fieldsOf(form, submitter) {
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  return fields;
}

/** The method and URL of the request that the form makes. */
function destinationOf(form, submitter) {
  const method = setting(form, submitter, 'method')?.toUpperCase() === 'POST' ? 'POST' : 'GET';
  const url = new URL(setting(form, submitter, 'action') || location.href, document.baseURI);
  if (method === 'GET') url.search = new URLSearchParams(fieldsOf(form, submitter));
  return {method, url};
}

function bodyOf(form, submitter) {
  const fields = fieldsOf(form, submitter);
  const multipart = setting(form, submitter, 'enctype')?.toLowerCase() === 'multipart/form-data';
  return multipart ? fields : new URLSearchParams(fields);
}

/** A browser opens a new window only in the moments after a click or a key. */
function wouldBeBlocked(form, submitter) {
  const target = setting(form, submitter, 'target') ?? document.querySelector('base[target]')?.target;
  const exists = !target || /^_(self|parent|top)$/i.test(target)
      || [window, ...document.querySelectorAll('iframe')].some(frame => frame.name === target);
  return !exists && navigator.userActivation?.isActive === false;
}

/** Sets an attribute, or removes it for null. Returns what undoes that. */
function override(element, name, value) {
  const written = invoke(element, 'getAttribute', name);
  if (value === null) invoke(element, 'removeAttribute', name);
  else invoke(element, 'setAttribute', name, value);
  return () => override(element, name, written);
}

/** While the browser is made to submit a form, this is told of the event. */
let onOwnSubmit = null;
addEventListener('submit', event => onOwnSubmit?.(event), true);

/**
 * Has the browser itself send the form to this URL. The site's handlers have seen the submission
 * once already, and do not see it again. Returns false if the browser finds a field invalid.
 */
function submitNatively(form, submitter, url) {
  const undo = submitter
      ? [override(submitter, 'formaction', url), override(submitter, 'disabled', null)]
      : [override(form, 'action', url)];
  let submitted = false;
  onOwnSubmit = event => {
    submitted = true;
    event.stopImmediatePropagation();
  };
  try {
    invoke(form, 'requestSubmit', submitter);
  } finally {
    onOwnSubmit = null;
    undo.forEach(step => step());
  }
  return submitted;
}

