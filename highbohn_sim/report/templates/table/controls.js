// Stepping through the game, and keeping the step and the view in the page's address.

const PLAY_MILLISECONDS = 1100;
const NARROW = 640; // pixels

const shown = { step: 0, viewer: ALL_HANDS };
const graph = new Graph(goTo);
let playing = null;

function show(step) {
  shown.step = Math.max(0, Math.min(step, LAST));
  drawTable(shown.step, shown.viewer);
  drawStory(shown.step, shown.viewer);
  drawNow(shown.step, shown.viewer);
  graph.point(shown.step);
  byId("slider").value = shown.step;
  byId("slider").setAttribute("aria-valuetext", `Step ${shown.step}. ${tables[shown.step].chapter}`);
  byId("save").hidden = tables[shown.step].winners.length > 0;
  refill(byId("save").lastChild, `${game.command} --step ${shown.step} --save step-${shown.step}.toml`);
  const address = `#step=${shown.step}${shown.viewer ? `&seat=${shown.viewer}` : ""}`;
  byId("link").href = address;
  try {
    history.replaceState(null, "", address);
  } catch {
    // Inside a report the page has no address, and some browsers limit how often it may change.
  }
}

// On a phone, the seat that has moved may lie beyond the screen.
function followTheMove() {
  const seats = byId("seats").getBoundingClientRect();
  if (innerWidth > NARROW || seats.bottom < innerHeight / 2) return;
  const moved = document.querySelector(".seat .changed") ?? document.querySelector("#middle .changed");
  moved?.scrollIntoView({ block: "nearest" });
}

function goTo(step) {
  setPlaying(false);
  show(step);
}

function setPlaying(isOn) {
  clearInterval(playing);
  const tick = () => {
    if (shown.step + 1 < LAST) show(shown.step + 1);
    else goTo(LAST);
    followTheMove();
  };
  playing = isOn ? setInterval(tick, PLAY_MILLISECONDS) : null;
  refill(byId("play"), isOn ? "Pause" : "Play");
}

function view(viewer, step = shown.step) {
  shown.viewer = viewer;
  byId("views").querySelectorAll("button")
    .forEach((button, place) => button.setAttribute("aria-pressed", place === viewer));
  graph.draw(viewer);
  drawMistakes(viewer, goTo);
  show(step);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = (key) => Number.parseInt(asked.get(key), 10) || 0;
  view(SEATS.includes(number("seat")) ? number("seat") : ALL_HANDS, number("step"));
}

const MOVES = {
  back: () => shown.step - 1,
  on: () => shown.step + 1,
  "turn-back": () => chapterStart(shown.step - 1) ?? 0,
  "turn-on": () => chapterStarts.find((start) => start > shown.step) ?? LAST,
};

function stepForKey({ key, shiftKey }) {
  const move = { ArrowLeft: "back", ArrowRight: "on" }[key];
  return move ? MOVES[shiftKey ? `turn-${move}` : move]() : { Home: 0, End: LAST }[key];
}

addEventListener("keydown", (event) => {
  const step = stepForKey(event);
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(step);
});
for (const [id, target] of Object.entries(MOVES)) {
  byId(id).addEventListener("click", () => {
    goTo(target());
    followTheMove();
  });
}
byId("play").addEventListener("click", () => {
  if (shown.step === LAST) show(0);
  setPlaying(!playing);
});
byId("slider").max = LAST;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
addEventListener("hashchange", followAddress);

byId("texts").checked = innerWidth > NARROW;
byId("link").parentNode.hidden = location.protocol === "about:"; // inside a report
refill(byId("facts"), game.facts);
refill(byId("chances-note"), game.chances_note);
refill(byId("views"), html("button", { click: () => view(ALL_HANDS) }, "All hands"), html("span", "or as seat"),
  SEATS.map((seat) => html("button", { click: () => view(seat), "aria-label": `As seat ${seat}` }, seat)));
followAddress();
new ResizeObserver(() => {
  graph.draw(shown.viewer);
  graph.point(shown.step);
}).observe(byId("graph"));
