// The desk at which a person answers: the question, its answers, and trading.

const NARROW = 640; // pixels
const deal = { partner: null, give: [], take: [] }; // that is being put together
let firstNew = 0; // the first step that the person has not yet been shown
let isBusy = false;

const say = (...words) => refill(byId("reply"), words.flat().join(" "));
const named = (beans) => beans.map((bean) => game.beans[bean]).join(" and ") || "nothing";
const action = (label, click, kind = "", more = {}) => html(`button.${kind}`, { click, ...more }, label);
const fitDesk = () => document.documentElement.style.setProperty("--controls", `${byId("desk").offsetHeight}px`);

async function ask(what, move) {
  if (isBusy) return;
  byId("desk").setAttribute("aria-busy", (isBusy = true));
  try {
    const response = await fetch(what, {
      method: "POST", headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ version: game.version, move }),
    });
    const answer = parsed(await response.text());
    if (response.status === 409) draw(parsed(await (await fetch("state")).text()));
    if (answer.error || answer.hint) say(answer.error ?? answer.hint);
    else draw(answer);
  } catch {
    say("The table does not answer. Your moves are saved: start it again with highbohn play --resume.");
  }
  byId("desk").setAttribute("aria-busy", (isBusy = false));
}

function chip(bean, remark, isPressed, click, key) {
  return html("button.chip", { style: tinted(bean), "aria-pressed": String(isPressed), click, "data-key": key },
    game.beans[bean], remark && html("small", ` ${remark}`));
}

function drawDeal(trade) {
  const focused = document.activeElement.dataset.key;
  const changing = (change) => () => { change(); drawDeal(trade); };
  const without = (lot, item) => lot.filter((each) => each !== item);
  const give = ({ card, bean, pile }) => chip(bean, pile !== "hand" && pile, deal.give.includes(card), changing(() => {
    deal.give = deal.give.includes(card) ? without(deal.give, card) : [...deal.give, card].slice(-2);
  }), `give ${card}`);
  const take = (_, bean) => {
    const count = deal.take.length - without(deal.take, bean).length;
    return chip(bean, count > 1 && "× 2", count > 0, changing(() => {
      deal.take = count && deal.take.length > 1 ? without(deal.take, bean) : [...deal.take, bean].slice(-2);
    }), `take ${bean}`);
  };
  const propose = (partner) => action(`Propose to seat ${partner}`, () => ask("move", { ...deal, partner }), "propose",
    { disabled: !deal.give.length && !deal.take.length, "data-key": `to ${partner}` });
  const group = (title, ...parts) => html("div.row", { role: "group", "aria-label": title }, html("h3", title), parts);
  refill(byId("deal"), trade?.partners.length > 0 && [
    group("You give", trade.cards.map(give)), group("You get", game.beans.map(take)),
    html("div.row", trade.partners.map(propose))]);
  byId("deal").querySelector(`[data-key="${focused}"]`)?.focus();
}

function drawDesk() {
  const { question } = game, answers = question?.answers ?? [];
  const answer = (each) => action(each.label, () => ask("move", { answer: each.answer }), each.is_main ? "main" : "side");
  const offer = ({ partner, give, take, is_counter }, accept) => action(
    `Seat ${partner} ${is_counter ? "would give" : "offers"} ${named(take)} for ${give.length ? "your " : ""}${named(give)}. Take it`,
    () => ask("move", { accept }), "offer");
  refill(byId("question"), question?.text ?? toldAt(LAST, game.you).join(" "));
  say(question?.reply ?? "The replay opens as soon as your mistakes are marked.");
  refill(byId("answers"), answers.filter((each) => each.is_main).map(answer), question?.trade?.offers.map(offer),
    answers.filter((each) => !each.is_main).map(answer), game.is_over && html("a.main", { href: "replay" }, "Watch the replay"));
  drawDeal(question?.trade);
  byId("hint").disabled = game.is_over;
  byId("undo").disabled = !game.can_undo;
  byId("answers").firstChild.focus({ preventScroll: true });
}

function draw(state) {
  if (state.steps.length !== game.steps.length) {
    firstNew = Math.min(game.steps.length, state.steps.length - 1);
    Object.assign(deal, { give: [], take: [] });
  }
  Object.assign(game, state);
  readSteps();
  refill(byId("facts"), `You are seat ${game.you}. ${game.facts}.`, game.is_practice && " Practice game.");
  drawTable(LAST, game.you, firstNew - 1);
  drawDesk(); // first, since its height decides the story's
  fitDesk();
  drawStory(LAST, game.you, firstNew);
  if (game.is_over) fetch("replay").then((response) => response.ok && game.is_over && (location.href = "replay"), () => {});
}

byId("hint").addEventListener("click", () => { say("Thinking…"); ask("hint"); });
byId("undo").addEventListener("click", () => ask("undo"));
addEventListener("keydown", ({ key, altKey, ctrlKey, metaKey }) => {
  const target = { h: byId("hint"), u: byId("undo") }[key] ?? byId("answers").children[Number(key) - 1];
  if (!(altKey || ctrlKey || metaKey)) target?.click();
});
new ResizeObserver(fitDesk).observe(byId("desk"));
byId("texts").checked = innerWidth > NARROW;
firstNew = LAST;
draw(game);
