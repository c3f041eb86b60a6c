// The game in words: the moves of this turn, the mistakes and the scores.

const PHASES = ["", "planting", "trading", "planting what was traded", "drawing"];
const EARLIER_STEPS = 30; // that stay in view, where there is room

const chapterStart = (step) => chapterStarts.findLast((start) => start <= step);

const mistakeNote = ({ text }) => html("p.mistake", html("b", "Mistake ahead. "), text);
const mistakeAdvice = ({ advice }) => html("p.advice", "To weigh every option: ", html("code", advice));
const mistakesAt = (step, viewer) => mistakesFor(viewer).filter((mistake) => mistake.step === step);

function scoreTable() {
  const heading = (seat) => html("th", { scope: "col" }, badge(seat), unseen(`Seat ${seat}`));
  const row = ([name, ...figures]) =>
    html("tr", html("th", { scope: "row" }, name), figures.map((figure) => html("td", figure)));
  return html("table", html("tr", html("td"), SEATS.map(heading)), game.scores.map(row));
}

// The steps from `firstNew` on are marked.
function drawStory(step, viewer, firstNew = step) {
  const table = tables[step], start = chapterStart(step);
  const first = Math.max(Math.min(start, firstNew, step - EARLIER_STEPS), 0);
  const soFar = Array.from({ length: step - first + 1 }, (_, place) => first + place);
  const kindOf = (each) => `li.${each < Math.min(start, firstNew) ? "earlier" : ""}.${chapterStarts.includes(each) ? "opening" : ""}`;
  refill(byId("chapter"), table.chapter);
  refill(byId("moves"), soFar.map((each) => html(kindOf(each), { "aria-current": each >= firstNew && "step" },
    toldAt(each, viewer).map((sentence) => html("p", sentence)), mistakesAt(each, viewer).map((mistake) => [mistakeNote(mistake), mistakeAdvice(mistake)]))));
  refill(byId("scores"), table.winners.length > 0 && scoreTable());
  byId("moves").scrollTop = byId("moves").scrollHeight;
}

function drawNow(step, viewer) {
  const table = tables[step];
  const where = [`Step ${step} of ${LAST}`, table.chapter, table.active && PHASES[table.phase]];
  const mistakes = mistakesAt(step, viewer);
  refill(byId("now"), html("small", where.filter(Boolean).join(" · ")),
    mistakes.length ? mistakes.map(mistakeNote) : html("p", toldAt(step, viewer).join(" ")));
}

function drawMistakes(viewer, goTo) {
  const section = byId("mistakes"), mistakes = mistakesFor(viewer);
  const whose = viewer === ALL_HANDS ? "" : ` of seat ${viewer}`;
  refill(section.querySelector(".note"), game.is_judged
    ? `${plural(mistakes.length, "confirmed mistake")}${whose}. ${game.mistakes_note}`
    : [`${game.mistakes_note} `, html("code", `${game.command} --html game.html`)]);
  refill(section.querySelector("ol"), mistakes.map(({ seat, step, text, advice }) => html("li",
    html("button", { click: () => { goTo(step); byId("table").scrollIntoView({ block: "nearest" }); } },
      badge(seat), html("span", html("b", `Turn ${tables[step].turn}. `), text)), mistakeAdvice({ advice }))));
}
