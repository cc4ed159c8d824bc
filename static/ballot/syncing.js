// Fetching pages, what other devices did on them, and the ending. One request is under way at a time.

const PAGES_AHEAD = 20;
const pages = new Map();
let doubts = 0; // Reasons to think that the page on show may have changed elsewhere.
let fetching = false;
let unreachable = false;
let eager = false; // Nothing is fetched ahead until the evaluator does something.

const ask = async (path, options) => (await request(path, options))?.json().catch(() => null);
const wait = (ms) => new Promise((resume) => setTimeout(resume, ms));

function receive(more) {
  for (const page of more) {
    const where = { page: page.position, fingerprint: page.fingerprint ?? "" };
    pages.set(page.position, { ...page, where });
    // The server lacks clicks that it once had if it was restored from a backup. They are sent again.
    const safe = new Set([...page.events, ...outbox.waiting.values()].map(pressKey));
    for (const [key, press] of record(where).presses) if (!safe.has(key)) outbox.add(press);
    for (const event of page.events) learn({ ...event, ...where });
  }
  outbox.send();
}

// The next thing to fetch, if there is any.
function nextFetch() {
  if (stopped) return doubts && fetchEnding;
  if (position === state.total) return (doubts || !ending) && !outbox.waiting.size && fetchEnding;
  if (!pages.has(position)) return () => fetchPages(position, PAGES_AHEAD);
  if (doubts) return () => fetchPages(Math.max(0, position), 1);
  if (position > 0 && eager && !pages.has(position - 1)) return () => fetchPages(Math.max(0, position - PAGES_AHEAD), PAGES_AHEAD);
  for (let next = position + 1; eager && next < Math.min(state.total, position + PAGES_AHEAD); next++) {
    if (!pages.has(next)) return () => fetchPages(next, PAGES_AHEAD);
  }
}

async function sync() {
  if (fetching || state.trial || state.outside) return;
  fetching = true;
  for (let next; (next = nextFetch()); ) {
    const asked = doubts;
    unreachable = !(await next());
    if (!unreachable && doubts === asked) doubts = 0;
    refresh();
    if (unreachable) await wait(RETRY_MS);
  }
  fetching = false;
}

function doubt() {
  doubts++;
  refresh();
  sync();
}

async function fetchPages(first, count) {
  const answer = await ask(`pages/${first}?count=${count}`, { method: "POST" });
  if (!answer?.pages) return false;
  const [shown, total] = [pages.get(position)?.fingerprint, state.total];
  state.total = answer.total ?? total;
  receive(answer.pages);
  setStopped(answer.stopped);
  // After a restore the server may not have dealt this far.
  if ("resume" in answer) restart(answer.resume);
  else if (pages.get(position)?.fingerprint !== shown) go(position);
  else if (state.total !== total) draw();
  return true;
}

async function fetchEnding() {
  const answer = await ask("ending");
  if (!answer || !("stopped" in answer)) return false;
  const wasStopped = stopped;
  setStopped(answer.stopped);
  if (!stopped && (wasStopped || position !== state.total || outbox.waiting.size)) return true;
  ending = "resume" in answer ? null : answer;
  state.total = answer.total ?? state.total;
  if (ending || stopped) draw();
  else go(answer.resume);
  if (justFinished && answer.url && !answer.code) location.assign(answer.url);
  return true;
}
