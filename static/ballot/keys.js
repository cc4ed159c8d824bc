// Voting from the keyboard.

const topOf = ({ group }) => group.getBoundingClientRect().top;

function focusOn(vote) {
  vote?.group.firstChild.focus({ preventScroll: true });
  vote?.group.firstChild.scrollIntoView({ block: "nearest" });
}

// Go to the next buttons down or up. Words on the way that are out of sight are scrolled through first.
function step(from, down) {
  const sign = down ? 1 : -1;
  const to = votes[votes.indexOf(from) + sign];
  const onTheWay = to && sign * (topOf(to) - topOf(from)) > 0;
  const sheet = $("page").getBoundingClientRect();
  const goal = onTheWay ? topOf(to) : down ? sheet.bottom : sheet.top;
  const unseen = down ? goal - $("controls").getBoundingClientRect().top : -goal;
  const before = scrollY;
  if (unseen > (onTheWay ? innerHeight / 4 : 0)) scrollBy(0, (sign * innerHeight) / 4);
  if (scrollY === before) focusOn(to);
}

function move(from, key) {
  const there = votes.filter(({ side }) => side === +(key === "ArrowRight"));
  if (!from) focusOn(there[0] ?? votes[0]);
  else if (key === "ArrowUp" || key === "ArrowDown") step(from, key === "ArrowDown");
  else focusOn(there.sort((a, b) => Math.abs(topOf(a) - topOf(from)) - Math.abs(topOf(b) - topOf(from)))[0]);
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  // A held Enter would press a button again and again.
  if (event.repeat && key === "Enter" && target !== $("comment")) event.preventDefault();
  const elsewhere = $("commenting").contains(target) || $("evidence").open;
  if (stopped || elsewhere || !$("keys").checked || event.ctrlKey || event.metaKey || event.altKey) return;
  const current = votes.find(({ group }) => group.parentNode.contains(target));
  // On a keyboard without Latin letters, the key's place stands in for its letter.
  const letter = /^[ -~]$/.test(key) ? key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  const [plus, , minus] = current?.group.children ?? [];
  const e = current?.group.parentNode.querySelector(".opener");
  const button = { "+": plus, "=": plus, "-": minus, e, u: $("undo"), b: $("back"), n: $("next") }[letter];
  if (key.startsWith("Arrow")) move(current, key);
  else if (!button) return;
  else if (!event.repeat) button.click();
  event.preventDefault();
});
