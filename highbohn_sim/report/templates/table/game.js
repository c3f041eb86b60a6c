// The game's data, and what all parts of the page draw with. Text never becomes markup.
"use strict";

const spelt = (character) => {
  const code = character.codePointAt(0).toString(16);
  return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u${code.padStart(4, "0")}`;
};
const parsed = (text) => JSON.parse(text, (key, value) =>
  typeof value === "string" && key !== "answer" ? value.replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, spelt) : value);
const game = parsed(document.getElementById("game").textContent);

// Each step holds only what it changed.
let tables, chapterStarts, LAST;
function readSteps() {
  tables = [];
  for (const step of game.steps) tables.push({ ...tables.at(-1), ...step.changes });
  chapterStarts = [...tables.keys()].filter((step) => tables[step].chapter !== tables[step - 1]?.chapter);
  LAST = tables.length - 1;
}
readSteps();
const SEATS = game.seats.map((_, index) => index + 1);
const ALL_HANDS = 0;

const BEAN_COLOURS = new Map(Object.entries({
  blue: "#2f66b8", chili: "#d9531e", stink: "#80633a", green: "#3c8a3f", soy: "#b88f0a",
  "black-eyed": "#33383f", red: "#b0203c", garden: "#128a8a", cognac: "#8a4a9e",
}));
const OTHER_COLOURS = ["#c2468f", "#6b7d12", "#5a55c9", "#a85a14", "#3d7896", "#75757d", "#7d2f52"];
const invented = game.beans.filter((name) => !BEAN_COLOURS.has(name));
const colourOf = (bean) => BEAN_COLOURS.get(game.beans[bean])
  ?? OTHER_COLOURS[invented.indexOf(game.beans[bean]) % OTHER_COLOURS.length];

const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const present = (children) => children.flat(2).filter((child) => child || child === 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

// As in html("li.card.back", {title: "A card"}, child, ...). The attributes may be left out.
function html(kind, ...rest) {
  const [tag, ...classes] = kind.split(".").filter(Boolean), node = document.createElement(tag);
  node.classList.add(...classes);
  return filled(node, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (node, ...children) => node.replaceChildren(...present(children));
const tinted = (bean) => `--bean: ${colourOf(bean)}`;
const badge = (seat) => html(`span.badge.seat-${seat}`, { "aria-hidden": true }, seat);
const unseen = (words) => html("span.unseen", words);

// What a viewer may be shown. Nothing else on the page reads a hand, a secret or a mistake.
const knows = (viewer, seat) => viewer === ALL_HANDS || viewer === seat;
const handOf = (table, seat, viewer) =>
  table[`${seat} hand`].map((bean) => (knows(viewer, seat) ? bean : null));
const toldAt = (step, viewer) => game.steps[step].told
  .map((told) => (told.seats?.some((seat) => knows(viewer, seat)) ? told.secret : told.text));
const mistakesFor = (viewer) => (game.mistakes ?? []).filter((mistake) => knows(viewer, mistake.seat));

document.body.style.setProperty("--seats", SEATS.length);
byId("texts").parentNode.hidden = !game.cards.length;
