// Keeps the parts of a page that are marked data-live up to date. The rest is left alone, with the
// keyboard's focus and whatever has been typed.

const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Resolves to null if no answer comes. */
async function fetchPage(url) {
  try {
    const options = {cache: 'no-store', headers: {Accept: 'text/html'}, signal: AbortSignal.timeout(10000)};
    return new DOMParser().parseFromString(await (await fetch(url, options)).text(), 'text/html');
  } catch {
    return null;
  }
}

/** Resolves to whether the shop answered with this page. */
async function refresh() {
  const parts = (await fetchPage(location.href))?.querySelectorAll('[data-live]') ?? [];
  for (const part of parts) {
    const shown = document.getElementById(part.id);
    if (shown.innerHTML !== part.innerHTML) shown.replaceChildren(...part.childNodes);
  }
  return parts.length > 0;
}

async function followOrder() {
  for (let pause = 500; document.querySelector('[data-following]'); pause = Math.min(1.5 * pause, 3000)) {
    await sleep(pause);
    document.getElementById('delayed').hidden = await refresh();
  }
}

// Back shows a page as the browser kept it. The first refresh may meet Governor's cache, which
// keeps a page for a second, so another follows.
addEventListener('pageshow', async ({persisted}) => {
  const cameBack = persisted || performance.getEntriesByType('navigation')[0]?.type === 'back_forward';
  if (cameBack && document.querySelector('[data-live]')) {
    await refresh();
    await sleep(1500);
    await refresh();
  }
});
followOrder();
