// Gives an order its id before it is sent, so that sending it twice buys once. The server cannot put
// the id into the page, since every visitor gets the same one from the cache.
//
// The ids are kept in the page's entry in the browser's history, one for each customer number. So
// Back and a reload find the same order, and a new visit to the page starts another.

const form = document.querySelector('form');
const placed = document.getElementById('placed');
const customer = () => form.elements.customer.valueAsNumber;
const sentId = () => history.state?.[customer()];
const keep = id => history.replaceState({...history.state, [customer()]: id, customer: customer()}, '');

/** `crypto.randomUUID` is offered only to pages on HTTPS. */
function randomUuid() {
  const digit = bound => crypto.getRandomValues(new Uint8Array(1))[0] % bound;
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'
      .replace(/[xy]/g, mark => (mark === 'x' ? digit(16) : 8 + digit(4)).toString(16));
}

async function tellIfPlaced() {
  placed.hidden = true;
  const id = sentId();
  if (!id) return;
  const address = placed.querySelector('a').href = form.dataset.orders + id;
  const page = await fetchPage(address); // From live.js.
  placed.hidden = !page?.querySelector('[data-placed]') || id !== sentId();
}

form.addEventListener('submit', () => {
  form.elements.order.value = sentId() ?? randomUuid();
  keep(form.elements.order.value);
});
placed.querySelector('button').addEventListener('click', () => {
  keep(undefined);
  placed.hidden = true;
  form.elements.buy.focus();
});
form.elements.customer.addEventListener('input', tellIfPlaced);
// A reload empties the form, and a press would then order for another customer.
form.elements.customer.value = history.state?.customer ?? form.elements.customer.value;
// A browser puts back what was typed only after this event.
addEventListener('pageshow', () => setTimeout(tellIfPlaced));
