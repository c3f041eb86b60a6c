// Each seat's chance of winning. A line is told by its dashes and its number as well as its colour.

const DASHES = ["none", "8 4", "1 5", "10 4 1 4", "4 4"];
const MARK_SIZE = 18;
const MARGIN = { left: 36, right: 14, top: 12, bottom: 20 };

const percent = (chance) => `${Math.round(100 * chance)}%`;
const lineOf = (seat, d) =>
  svg("path", { class: `line seat-${seat}`, d, "stroke-dasharray": DASHES[seat - 1] });

// Between two points, a seat's line runs straight.
function chanceOnLine(seat, step) {
  const after = game.chances.find((point) => point.step >= step) ?? game.chances.at(-1);
  const before = game.chances.findLast((point) => point.step <= step) ?? after;
  const share = (step - before.step) / (after.step - before.step || 1);
  return before.shares[seat - 1] * (1 - share) + after.shares[seat - 1] * share;
}

// Where its line is furthest from the others.
function roomiestPoint(seat) {
  const room = ({ shares }) => Math.min(
    ...SEATS.filter((other) => other !== seat).map((other) => Math.abs(shares[other - 1] - shares[seat - 1])));
  const inner = game.chances.slice(1, -1).filter((_, place) => place % SEATS.length === seat - 1);
  return inner.reduce((best, point) => (room(point) > room(best) ? point : best), inner[0] ?? game.chances[0]);
}

class Graph {
  constructor(goTo) {
    this.goTo = goTo;
    this.frame = byId("graph");
    const follow = (event) => {
      if (event.target.closest("button")) return;
      const x = event.clientX - this.frame.getBoundingClientRect().left;
      goTo(Math.round((LAST * (x - this.x(0))) / (this.x(LAST) - this.x(0))));
    };
    this.frame.addEventListener("click", follow);
    this.frame.addEventListener("mousemove", (event) => event.buttons === 1 && follow(event));
  }

  x(step) {
    return MARGIN.left + ((this.frame.clientWidth - MARGIN.left - MARGIN.right) * step) / (LAST || 1);
  }

  y(chance) {
    return MARGIN.top + (this.frame.clientHeight - MARGIN.top - MARGIN.bottom) * (1 - chance);
  }

  scales() {
    const turns = [...tables.keys()].filter((step) => tables[step].turn > (tables[step - 1]?.turn ?? 0));
    const every = SEATS.length * Math.ceil((60 * turns.length) / SEATS.length / this.frame.clientWidth);
    return [
      [0, 0.5, 1].map((chance) => [
        svg("path", { class: "rule", d: `M${this.x(0)} ${this.y(chance)}H${this.x(LAST)}` }),
        svg("text", { x: this.x(0) - 5, y: this.y(chance) + 4, "text-anchor": "end" }, percent(chance)),
      ]).flat(),
      turns.filter((step, place) => place % every === 0 && this.x(LAST) - this.x(step) > 20).map((step, place) =>
        svg("text", { x: this.x(step), y: this.y(0) + 15 }, `${place ? "" : "turn "}${tables[step].turn}`)),
    ];
  }

  // On the seat's line, or as near to it as the places that are taken allow.
  place(seat, step, taken) {
    const x = this.x(step), onLine = this.y(chanceOnLine(seat, step));
    const isFree = (y) => y >= this.y(1) && y <= this.y(0)
      && taken.every((other) => Math.hypot(other.x - x, other.y - y) >= MARK_SIZE);
    const y = [0, -1, 1, -2, 2].map((n) => onLine + n * MARK_SIZE).find(isFree) ?? onLine;
    taken.push({ x, y });
    return `left: ${x}px; top: ${y}px`;
  }

  draw(viewer) {
    byId("chances").hidden = !game.chances.length;
    if (!game.chances.length) return;
    const taken = [], at = (seat, step) => this.place(seat, step, taken);
    const line = (seat) => lineOf(seat,
      `M${game.chances.map(({ step, shares }) => `${this.x(step)} ${this.y(shares[seat - 1])}`).join("L")}`);
    const label = (seat) => filled(badge(seat), { style: at(seat, roomiestPoint(seat).step) }, []);
    const mark = ({ seat, step, text }) => html(`button.mark.seat-${seat}`, {
      style: at(seat, step), title: text, "aria-label": `Mistake at step ${step}: ${text}`,
      click: () => this.goTo(step),
    }, html("span", "?"));
    this.cursor = svg("path", { class: "cursor" });
    const about = "Each seat's chance of winning through the game. The legend has it for this step.";
    refill(this.frame,
      svg("svg", { role: "img", "aria-label": about }, this.scales(), SEATS.map(line), this.cursor),
      mistakesFor(viewer).map(mark), SEATS.map(label));
  }

  point(step) {
    if (!game.chances.length) return;
    this.cursor.setAttribute("d", `M${this.x(step)} ${this.y(1) - 6}V${this.y(0) + 4}`);
    const { shares } = game.chances.findLast((point) => point.step <= step) ?? game.chances[0];
    refill(byId("legend"), SEATS.map((seat) => html("li", badge(seat), unseen(`Seat ${seat}: `),
      svg("svg", { "aria-hidden": true }, lineOf(seat, "M2 6H30")), html("b", percent(shares[seat - 1])))));
  }
}
