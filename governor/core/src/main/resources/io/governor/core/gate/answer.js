// What a browser does with the answer to a form.

/** Whether it is a file to save, and no page or message. */
function isDownload({ok, headers}) {
  if (/^\s*attachment/i.test(headers.get('Content-Disposition'))) return true;
  const type = headers.get('Content-Type') ?? 'text/plain';
  return ok && headers.get('Content-Length') !== '0'
      && !/^text\/(html|plain)|[/+](json|xml)\s*(;|$)/i.test(type);
}

async function save(response, plainUrl) {
  const link = linkIn(document, URL.createObjectURL(await response.blob()));
  link.download = fileNameIn(response.headers.get('Content-Disposition'))
      || new URL(plainUrl).pathname.split('/').pop();
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** RFC 6266. Like browsers, this also undoes the percent-encoding of a plain `filename`. */
function fileNameIn(disposition) {
  const [, charset, extended] = /filename\*\s*=\s*([\w-]+)'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))/i.exec(disposition) ?? [];
  const bytes = unescaped(extended ?? quoted?.replace(/\\(.)/g, '$1') ?? bare?.trim() ?? '');
  try {
    return new TextDecoder(charset, {fatal: true}).decode(octets(bytes));
  } catch {
    return bytes; // ISO-8859-1, as headers are by default.
  }
}

/** Response.text() takes every body for UTF-8. */
async function textOf(response) {
  const charset = /charset="?([\w-]+)/i.exec(response.headers.get('Content-Type'))?.[1];
  return new TextDecoder(charset).decode(await response.arrayBuffer());
}

function showPage(html, url) {
  // A policy that requires Trusted Types must be told that the site's own response is markup.
  const policy = window.trustedTypes?.createPolicy('governor', {createHTML: same => same});
  const page = policy?.createHTML(html) ?? html;
  history.pushState(null, '', url);
  document.open();
  document.write(page);
  document.close();
  addEventListener('popstate', () => location.reload());
}

