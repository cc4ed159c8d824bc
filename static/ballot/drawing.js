// Turning a page into elements.

let votes = []; // The button pairs on show, by slot.

const say = (text, values) => text.replace(/{(\w+)}/g, (_, name) => values[name]);
const signed = (count) => (count > 0 ? `+${count}` : count < 0 ? `−${-count}` : "0");
const hint = (...children) => make("p", { class: "hint" }, ...children);

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else if (value) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

const words = (tag, attributes, ...children) =>
  make(tag, { dir: "auto", lang: position >= 0 && state.itemLanguage, ...attributes }, ...children);

function voteButtons(name, side) {
  const slot = votes.length;
  const count = make("span", { id: `count${slot}`, dir: "ltr" });
  const button = (value, label, sign) =>
    make("button", { onclick: () => click(slot, value), "aria-label": `${label}: ${name}`, "aria-describedby": count.id }, sign);
  const group = make("span", { class: "vote" }, button(1, t.plus, "+"), count, button(-1, t.minus, "−"));
  votes.push({ group, count, name, side });
  return group;
}

function drawSide(page, row, side) {
  const items = row.sides[side];
  const name = `${row.name}, ${side ? t.right : t.left}`;
  const whole = items && row.whole && make("div", { class: "whole" }, make("span", { class: "hint" }, t.whole), voteButtons(name, side));
  const lines = (items ?? []).map(([text, figures, example], place) => {
    const shown = withEvidence(page, text, example, row.lined?.[side][place] === "1");
    const item = words("span", { class: "item" }, shown, figures && make("small", {}, figures));
    return make("li", {}, item, !row.whole && voteButtons(text, side), example && drawExample(text, example));
  });
  const list = lines.length ? make("ul", {}, ...lines) : hint(items && row.hidden ? t.nothing_else : t.nothing);
  return make("div", { class: "side" }, whole, list);
}

function drawPage(page) {
  // Slots run down the left side and then down the right, as on the server.
  const [left, right] = [0, 1].map((side) => page.rows.map((row) => drawSide(page, row, side)));
  const rows = page.rows.map((row, number) =>
    make(
      "section",
      { class: "relation" },
      row.name && make("h2", {}, make("bdi", {}, row.name), row.hidden && make("small", {}, say(t.row_hidden, { count: row.hidden }))),
      make("div", { class: "sides", dir: "ltr" }, left[number], right[number]),
      row.common.length && hint(`${t.common} `, words("bdi", {}, row.common.join(", "))),
    ),
  );
  const title = make("h1", {}, page.headword ? words("bdi", {}, page.headword) : t.terms, page.pos && make("small", {}, ` ${page.pos}`));
  const listed = page.rows.some((row) => row.common.length);
  return [title, make("div", { class: "sheet" }, ...rows), !listed && page.hidden && hint(say(t.hidden, { count: page.hidden }))];
}

function drawEnding() {
  const way = state.trial ?? ending?.url;
  return [
    make("h1", {}, t.done),
    !stopped && make("p", { class: "lead" }, state.trial ? t.preview : ending ? t.done_text : t.done_waiting),
    ending?.code && make("p", {}, `${t.code} `, make("strong", { class: "verdict" }, ending.code)),
    way && make("p", {}, make("a", { class: "button primary", href: way }, t.leave)),
  ];
}
