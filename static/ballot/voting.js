// The evaluator's page: what is on show, and what they do on it.

const IDLE_MS = 60000;
const DOUBLE_TAP_MS = 500;
const NOTE_MS = 3000;
const PAUSE_CHECK_MS = 10000;
const PLACE = `${location.pathname}place`;

let position, furthest, lastActive, unsentComment, ending, settling;
let stopped = state.stopped ?? ""; // The key of the text that says why voting cannot go on.
let justFinished = false;
let refusalsSeen = 0;

const outbox = new Outbox((reason) => {
  // Whatever kept these clicks waiting, another device may have voted meanwhile.
  if (outbox.offline || outbox.refused > refusalsSeen) doubts++;
  if (!outbox.offline) setStopped(reason);
  refresh();
  sync();
});
const here = () => record(pages.get(position)?.where ?? {});
const isOff = (id) => $(id).getAttribute("aria-disabled") === "true";
// A button that is really disabled would drop the focus.
const setOff = (id, off) => $(id).setAttribute("aria-disabled", off);

function emit(fields, delay = 0) {
  const event = { ...pages.get(position).where, ...fields };
  const key = state.trial || position < 0 ? learn(event) : outbox.add(event);
  outbox.sendIn(delay);
  refresh();
  return key;
}

// Showing

function draw() {
  const page = !stopped && pages.get(position);
  const atEnd = stopped ? ending : position === state.total;
  votes = [];
  const parts = atEnd ? drawEnding() : page ? drawPage(page) : [make("h1", {}, stopped ? t.title : t.loading)];
  $("page").replaceChildren(...parts.filter(Boolean));
  $("place").textContent = position < 0 ? t.practice : say(t.page, { page: position + 1, pages: state.total });
  $("progress").value = Math.max(0, position / state.total || 0);
  $("heading").hidden = $("next").hidden = atEnd || stopped;
  $("extras").hidden = $("undo").hidden = !page;
  $("back").hidden = stopped;
  $("back").disabled = !pages.has(position - 1) && position <= 0;
  $("next").disabled = !page;
  $("commenting").hidden = position < 0;
  $("commenting").open = here().comment.text;
  $("own").hidden = !state.ownAddress || stopped || position > 0;
  $("evidence").close();
  if (page) settle();
  refresh();
}

// The second tap of a double tap must not finish a page that nobody has seen.
function settle() {
  clearTimeout(settling);
  setOff("next", true);
  settling = setTimeout(() => setOff("next", false), DOUBLE_TAP_MS);
}

function show(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function refresh() {
  const clicks = standing(here());
  votes.forEach(({ count }, slot) => {
    const value = Math.max(-state.cap, Math.min(state.cap, net(clicks, slot)));
    show(count, signed(value));
    count.className = `count ${value > 0 ? "good" : value < 0 ? "bad" : ""}`;
  });
  setOff("undo", !clicks.length);
  if (document.activeElement !== $("comment")) $("comment").value = here().comment.text;

  const unsent = [...outbox.waiting.values()].filter(({ id }) => id).length;
  const lost = outbox.refused + (stopped && stopped !== "paused" ? unsent : 0);
  const notes = [t[stopped], stopped === "paused" && unsent && t.held, lost && say(t.refused, { count: lost })];
  show($("stopped"), notes.filter(Boolean).join(" "));
  $("stopped").hidden = !$("stopped").textContent;
  show($("status"), state.trial ? t.preview : status(outbox.waiting.size));
}

function status(waiting) {
  if (outbox.refused > refusalsSeen || (stopped && waiting)) return t.unsent;
  if (stopped || !(waiting || doubts)) return t.saved;
  if (waiting ? outbox.offline : unreachable) return outbox.durable ? t.offline : t.offline_no_storage;
  return waiting ? t.saving : t.checking;
}

// While voting is stopped, the reason takes the page's place.
function setStopped(reason = "") {
  if (reason === stopped) return;
  if (!reason && state.stopped) return location.reload();
  stopped = reason;
  doubts++;
  ending = null;
  draw();
  scrollTo(0, 0);
}

// Moving between pages

function countTime() {
  const now = performance.now();
  if (now - lastActive < IDLE_MS) here().ms += now - lastActive;
  lastActive = now;
}

function leave(finished) {
  countTime();
  if (!stopped && pages.has(position)) emit({ type: "visit", ms: Math.round(here().ms), finished });
}

function go(to) {
  position = to;
  furthest = Math.max(furthest, to);
  lastActive = performance.now();
  ending = unsentComment = null;
  if (!state.trial) attempt(() => (localStorage[PLACE] = JSON.stringify({ position, furthest })));
  $("comment").blur();
  draw();
  Object.assign($("page").firstChild, { tabIndex: -1 }).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function restart(at) {
  for (const known of pages.keys()) if (known >= 0) pages.delete(known);
  furthest = at;
  go(at);
}

function turn(by) {
  leave(by > 0);
  justFinished = by > 0;
  eager = true;
  go(position + by);
  if (by < 0) setOff("next", false);
  doubt();
}

// Voting

function press(fields, name = "") {
  const [last] = onLastScreen(here());
  refusalsSeen = outbox.refused;
  emit({ type: "click", ...fields, follows: last?.id ?? "", at: timeAfter(last) });
  $("spoken").textContent = `${name}${votes[fields.slot].name}: ${signed(net(standing(here()), fields.slot))}`;
  $("capped")?.remove();
  setOff("next", false);
  eager = true;
  sync();
}

function click(slot, value) {
  if (net(standing(here()), slot) * value < state.cap) return press({ id: newId(), slot, value });
  $("capped")?.remove();
  votes[slot].group.append(make("span", { id: "capped", class: "hint" }, t.capped));
  setTimeout(() => $("capped")?.remove(), NOTE_MS);
  $("spoken").textContent = t.capped;
}

$("next").onclick = () => isOff("next") || turn(1);
$("back").onclick = () => turn(-1);
$("undo").onclick = () => {
  const [last] = standing(here());
  if (last) press({ id: `${last.id}.${newId().slice(0, 6)}`.slice(0, 32), slot: last.slot, value: last.value, undo: true }, `${t.undo}. `);
};
// The focus moves at once, so that the first letters typed are never taken for shortcuts.
$("comment-label").onclick = (event) => {
  event.preventDefault();
  if ($("commenting").toggleAttribute("open")) $("comment").focus();
};
$("comment").oninput = ({ target: { value } }) => {
  const replaced = unsentComment;
  unsentComment = emit({ type: "comment", text: value.toWellFormed?.() ?? value, at: timeAfter(here().comment) }, 600);
  if (replaced) outbox.drop(replaced);
};

function begin() {
  receive([...state.pages, state.practice].filter(Boolean));
  // This browser's last place holds, unless another device has since gone further.
  const kept = !state.trial && attempt(() => JSON.parse(localStorage[PLACE]));
  const first = state.practice && !state.resume && !record(pages.get(0).where).presses.size ? -1 : state.resume;
  const own = kept && kept.furthest >= first && kept.position <= state.total;
  furthest = own ? kept.furthest : first;
  go(own ? Math.max(kept.position, state.practice ? -1 : 0) : first);
}

for (const type of ["pointerdown", "scroll", "keydown"]) addEventListener(type, countTime, true);
for (const type of ["focus", "online"]) addEventListener(type, doubt);
addEventListener("pageshow", ({ persisted }) => persisted && doubt());
document.addEventListener("visibilitychange", () => {
  if (document.hidden) {
    leave(false);
    outbox.send();
  } else {
    lastActive = performance.now();
    doubt();
  }
});
// A private window forgets what waits in it.
addEventListener("beforeunload", (event) => {
  const atRisk = [...outbox.waiting.values()].some(({ type, finished }) => type !== "visit" || finished);
  if (atRisk && (!stopped || stopped === "paused")) event.preventDefault();
});
setInterval(() => stopped === "paused" && doubt(), PAUSE_CHECK_MS);

$("controls").hidden = state.outside;
if (stopped) {
  draw();
  doubt();
  outbox.send();
} else {
  begin();
  sync();
}
