function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("t");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : isText;
  const keyOf = (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return text === "-" ? null : isText ? text : parseFloat(text.replaceAll(",", ""));
  };
  const rows = Array.from(body.rows, (row) => ({ row, key: keyOf(row) }));
  rows.sort((a, b) => {
    if (a.key === null || b.key === null) return (a.key === null) - (b.key === null);
    const order = isText ? a.key.localeCompare(b.key, "en", { numeric: true }) : a.key - b.key;
    return ascending ? order : -order;
  });
  body.append(...rows.map((each) => each.row));
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

// "3 Jail" stays on one line.
for (const part of document.querySelectorAll(".findings .card, .long .card")) {
  for (const node of part.childNodes) {
    if (node instanceof Text) node.data = node.data.replace(/(^|\s)([1-4]) (?=[A-Z])/g, "$1$2\xa0");
  }
}

// A browser shows a title only to a mouse, so one tip serves touch and keyboard too.
const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip", hidden: true });
document.body.append(tip);
let explained = null;

function explain(card) {
  explained = card;
  tip.hidden = !card;
  if (!card) return;
  tip.textContent = card.getAttribute("aria-description");
  const box = card.getBoundingClientRect(), room = document.documentElement.clientWidth;
  const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(box.left, room - tip.offsetWidth - 8))}px`;
  tip.style.top = `${fitsBelow ? box.bottom + 4 : box.top - tip.offsetHeight - 4}px`;
}

// Each table, chart or list is one stop for Tab, and the arrow keys move within it.
const groupOf = (card) => card.closest("table, figure, ul, dl");
const entered = new Set();
for (const card of document.querySelectorAll(".card")) {
  const title = card.querySelector("title");
  card.setAttribute("aria-description", title ? title.textContent : card.title);
  if (title) card.setAttribute("aria-label", title.textContent.split(": ")[0]);
  title ? title.remove() : card.removeAttribute("title");
  card.tabIndex = entered.has(groupOf(card)) ? -1 : 0;
  entered.add(groupOf(card));
}
for (const kind of ["mouseover", "focusin", "click"]) {
  document.addEventListener(kind, (event) => explain(event.target.closest(".card")));
}
document.addEventListener("focusout", () => explain(null));
document.addEventListener("scroll", () => explain(explained), true);
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (event.key === "Escape") explain(null);
  if (!step || !event.target.matches(".card")) return;
  const cards = Array.from(groupOf(event.target).querySelectorAll(".card"));
  const next = cards[cards.indexOf(event.target) + step];
  if (!next) return;
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
  event.preventDefault();
});

// Paper cannot be unfolded.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = document.querySelectorAll("details.prints:not([open])");
  for (const part of unfolded) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of unfolded) part.open = false;
});
