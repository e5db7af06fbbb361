// The proof of work. Browsers offer SHA-256 only to pages on HTTPS, and there only one promise at
// a time, so it is computed here (FIPS 180-4), for messages that fit one block.

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) {
  if (PRIMES.every(prime => n % prime)) PRIMES.push(n);
}
const fraction = root => (root % 1) * 2 ** 32;
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), prime => fraction(Math.sqrt(prime)));
const ROUND = Int32Array.from(PRIMES, prime => fraction(Math.cbrt(prime)));
const rotate = (word, bits) => word >>> bits | word << 32 - bits;

/** The first 64 bits of a hash tell it from the others in the range. `w` is scratch space. */
function hashStartsWith(salt, digits, first, second, w) {
  const length = salt.length + digits.length;
  for (let i = 0; i < 15; i++) w[i] = 0;
  for (let i = 0; i < length; i++) {
    const code = i < salt.length ? salt.charCodeAt(i) : digits.charCodeAt(i - salt.length);
    w[i >> 2] |= code << 24 - 8 * (i & 3);
  }
  w[length >> 2] |= 0x80 << 24 - 8 * (length & 3);
  w[15] = 8 * length;
  for (let i = 16; i < 64; i++) {
    const x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >>> 3)
        + w[i - 7] + (rotate(y, 17) ^ rotate(y, 19) ^ y >>> 10) | 0;
  }
  let a = INITIAL[0], b = INITIAL[1], c = INITIAL[2], d = INITIAL[3];
  let e = INITIAL[4], f = INITIAL[5], g = INITIAL[6], h = INITIAL[7];
  for (let i = 0; i < 64; i++) {
    const t = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g)
        + ROUND[i] + w[i] | 0;
    const u = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c) | 0;
    h = g; g = f; f = e; e = d + t | 0;
    d = c; c = b; b = a; a = t + u | 0;
  }
  return (a + INITIAL[0] | 0) === first && (b + INITIAL[1] | 0) === second;
}

/** Lets the page draw. A timer would crawl in a tab that is out of sight; a message does not. */
function breathe() {
  return new Promise(resolve => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

/** Between slices of the work it awaits `pause`, which is told the share that is done. */
async function solve({salt, hash, max}, pause) {
  const first = parseInt(hash.slice(0, 8), 16) | 0;
  const second = parseInt(hash.slice(8, 16), 16) | 0;
  const scratch = new Int32Array(64);
  const search = (from, to) => {
    for (let n = from; n < to; n++) {
      if (hashStartsWith(salt, String(n), first, second, scratch)) return n;
    }
    return -1;
  };
  const slice = 10000;
  for (let from = 0; from < max; from += slice) {
    const found = search(from, from + slice);
    if (found >= 0) return found;
    await pause(from / max);
  }
  throw new Error('The challenge has no answer');
}


/** Earns a good place in the waiting room. The proof goes with the next request. */
async function prove(challenge) {
  const answer = await solve(challenge, breathe);
  document.cookie = `${challenge.cookie}=${challenge.token}.${answer}; Max-Age=120; Path=/; SameSite=Lax`;
}
