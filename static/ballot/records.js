// What has been done on each page. It follows from a set of events, whichever tab or device they came from.
// views/inlined.py joins the files of this folder into one module.

const $ = (id) => document.getElementById(id);
const state = JSON.parse($("state").textContent);
const t = state.texts;
const records = new Map();

// Devices' clocks differ, and the later of two devices' clicks count. So times are by the server's clock.
const skew = state.now - Date.now();
const timeAfter = (earlier) => Math.max(Date.now() + skew, (earlier?.at ?? 0) + 1);

function record({ page, fingerprint }) {
  const key = `${page} ${fingerprint}`;
  if (!records.has(key)) records.set(key, { presses: new Map(), ms: 0, comment: { text: "", at: 0 } });
  return records.get(key);
}

const pressKey = ({ id, undo }) => `${id} ${!undo}`;

function learn(event) {
  const known = record(event);
  if (event.type === "visit") known.ms = Math.max(known.ms, event.ms);
  else if (event.type === "comment") known.comment = event.at > known.comment.at ? event : known.comment;
  else known.presses.set(pressKey(event), event);
}

const forget = (event) => record(event).presses.delete(pressKey(event));

// The latest press and those that its screen showed, latest first, as in method/statistics/tally.py.
function onLastScreen(known) {
  const presses = [...known.presses.values()].sort((a, b) => b.at - a.at || (b.id > a.id ? 1 : -1));
  const followed = new Set(presses.map(({ follows }) => follows));
  const unvisited = new Map(presses.map((each) => [each.id, each]));
  const shown = [];
  let press = presses.find(({ id }) => !followed.has(id));
  for (; press?.follows != null; press = unvisited.get(press.follows)) {
    shown.push(press);
    unvisited.delete(press.id);
  }
  return press ? [...shown, ...presses.filter(({ follows }) => follows == null)] : shown;
}

// The clicks that count, latest first.
function standing(known) {
  const shown = onLastScreen(known);
  const undone = new Set(shown.filter(({ undo }) => undo).map(({ id }) => id.split(".")[0]));
  return shown.filter(({ id, undo }) => !undo && !undone.has(id));
}

const net = (clicks, slot) => clicks.reduce((sum, click) => sum + (click.slot === slot ? click.value : 0), 0);
