// Events on their way to the server. Each waits under a key of its own in localStorage until the server
// has acknowledged it, so reloads lose nothing and tabs never overwrite each other. Sending one twice is harmless.

const BATCH = 200;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15000;

// crypto.randomUUID is missing on plain http.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("-");

const request = (path, options) => fetch(path, { signal: AbortSignal.timeout?.(TIMEOUT_MS), ...options }).catch(() => null);

// Storage can be forbidden or full. Then events wait in memory, and the page says so.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

class Outbox {
  waiting = new Map();
  durable = true;
  offline = false;
  refused = 0;
  #prefix = `${location.pathname}event/`;
  #batch = BATCH;
  #sending = false;
  #timer;

  // `answered` is called after each try, with why the server turned it away, "" if it did not, or nothing if it is out of reach.
  constructor(answered) {
    this.answered = answered;
    for (const key of attempt(() => Object.keys(localStorage)) ?? []) this.#adopt(key, localStorage.getItem(key));
    addEventListener("storage", ({ key, newValue }) => {
      this.#adopt(key, newValue);
      this.sendIn(RETRY_MS);
      refresh();
    });
    addEventListener("online", () => this.send());
  }

  // A key that another tab removes stays here until this tab has had its own answer from the server.
  #adopt(key, json) {
    const event = key?.startsWith(this.#prefix) && attempt(() => JSON.parse(json));
    if (!event) return;
    event.fingerprint ??= ""; // As on the pages that version 0.1 dealt.
    this.waiting.set(key, event);
    learn(event);
  }

  add(event) {
    const key = this.#prefix + newId();
    this.waiting.set(key, event);
    learn(event);
    if (!attempt(() => (localStorage[key] = JSON.stringify(event)))) this.durable = false;
    return key;
  }

  drop(key) {
    this.waiting.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  sendIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), delay);
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    let reason = "";
    while (this.waiting.size && reason === "") {
      reason = await this.#post();
      this.offline = reason === undefined;
      this.answered(reason);
    }
    this.#sending = false;
    if (this.waiting.size) this.sendIn(RETRY_MS * (this.offline ? 1 : 5));
  }

  // Clicks go in the order in which they were made. A page counts as finished only after them.
  async #post() {
    const time = ([, event]) => event.at ?? 2 ** 46;
    const batch = [...this.waiting].sort((a, b) => time(a) - time(b)).slice(0, this.#batch);
    const body = JSON.stringify(batch.map(([, event]) => event));
    const response = await request("save", { method: "POST", body, keepalive: body.length < 20000 });
    const answer = response?.status >= 400 ? await response.json().catch(() => null) : null;
    // Only the server's own answers count: a network's sign-in page says 200 to anything.
    if (response?.status === 204) {
      for (const [key] of batch) this.drop(key);
    } else if (response?.status === 400 && answer?.error) {
      // One bad event must not hold up the rest.
      if (batch.length === 1) this.#giveUp(...batch[0]);
      this.#batch = batch.length === 1 ? BATCH : 1;
    } else {
      for (const place of answer?.stored ?? []) this.drop(batch[place][0]);
      return answer?.reason;
    }
    return "";
  }

  #giveUp(key, event) {
    this.drop(key);
    forget(event);
    if (event.id) this.refused++;
  }
}
