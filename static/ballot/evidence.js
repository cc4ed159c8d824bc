// An item in use: its example, lines from the corpus, and the researcher's link.

const LEAD_IN = 30;

// A sentence as the text before the item, the item, and the rest. A whole word is preferred.
function around(text, sentence) {
  const item = text.replace(/[$(-+.?[-^{-}]/g, "\\$&");
  const find = (edge) => RegExp(`(^|${edge})(${item})(?=$|${edge})`, "iu").exec(sentence);
  const found = find("[^\\p{L}\\p{M}]") ?? find(".");
  if (!found) return ["", "", sentence];
  const start = found.index + found[1].length;
  return [sentence.slice(0, start), found[2], sentence.slice(start + found[2].length)];
}

const drawLine = ([before, match, after], attributes) => words("p", attributes, before, match && make("mark", {}, match), after);

function drawExample(text, example) {
  const [before, ...rest] = around(text, example);
  const lead = before.length > LEAD_IN ? `…${[...before].slice(-LEAD_IN).join("").replace(/^\S*\s/, "")}` : before;
  return drawLine([lead, ...rest], { class: "example" });
}

// The item's text, as a button or a link if there is anything to open.
function withEvidence({ position: page, headword }, item, example, lined) {
  const href = page >= 0 && state.link?.replace(/{(item|headword)}/g, (_, name) => encodeURIComponent({ item, headword }[name]));
  const link = (text, more) => make("a", { href, target: "_blank", rel: "noopener noreferrer", ...more }, text);
  const named = { class: "opener", "aria-label": `${t.in_use}: ${item}` };
  if (!example && !lined) return href ? link(item, named) : item;

  async function onclick() {
    const lines = make("div", { "aria-live": "polite" });
    const more = href && make("p", {}, link(t.look_up));
    $("uses").replaceChildren(...[example && drawLine(around(item, example), {}), lines, more].filter(Boolean));
    $("used").replaceChildren(words("bdi", {}, item));
    $("evidence").showModal();
    if (!lined) return;
    lines.append(hint("…"));
    const answer = await ask(`lines?${new URLSearchParams({ page, headword, item })}`);
    lines.replaceChildren(...(answer?.lines.map((line) => drawLine(line, {})) ?? [hint(t.no_lines)]));
  }
  return make("button", { onclick, "aria-haspopup": "dialog", ...named }, item);
}

// A tap beside the box closes it.
$("evidence").addEventListener("click", ({ target }) => target === $("evidence") && target.close());
