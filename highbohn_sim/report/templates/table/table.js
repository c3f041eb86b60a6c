// The table of cards at one step.

const beanPicture = () => svg("svg", { "aria-hidden": true }, svg("use", { href: "#bean" }));

function card(bean, count) {
  if (bean === null) return html("li.card.back", unseen("a hidden card"));
  const name = game.beans[bean];
  return html(`li.card.${count > 1 ? "stack" : ""}`, { style: tinted(bean), title: name },
    count && html("b", count), beanPicture(), html("span", name));
}

const cards = (beans, kind = "") => html(`ol.cards.${kind}`, beans.map((bean) => card(bean)));

function part(title, isChanged, ...content) {
  return html(`div.part.${isChanged ? "changed" : ""}`, html("h3", title), content);
}

function field(crop, isChanged) {
  const only = crop.only === null ? "" : `only ${game.beans[crop.only]}`;
  const next = crop.next && `${crop.next[1]} at ${crop.next[0]}`;
  const pays = crop.cards.length ? [html("b", `pays ${crop.pays}`), next && html("span", next)] : [only];
  const piles = crop.cards.map(([bean, count]) => card(bean, crop.is_stew ? undefined : count));
  return html(`li.field.${isChanged ? "changed" : ""}`,
    html("h4", crop.is_stew ? `${crop.name}: stew` : crop.name),
    html(`ol.cards.${crop.is_stew ? "fan" : ""}`, piles.length ? piles : html("li.card.gap", "empty")),
    html("p", pays));
}

function purse(thalers, locked) {
  const coins = thalers.map(([bean, count]) =>
    html("li", { style: tinted(bean) }, html("b.coin", count), " ", game.beans[bean]));
  if (locked) coins.push(html("li", html("b.coin.locked", locked), " locked"));
  return coins.length ? html("ul.purse", coins) : html("p.none", "none");
}

function building(number, kind, remark) {
  const { name, text, type, is_blank, is_invented } = game.cards[number];
  return html(`li.building.${kind}.${is_invented ? "invented" : is_blank ? "blank" : ""}`, { style: tinted(game.types[type].bean) },
    html("h4", name, remark && html("small", remark)), " ", html("p", text));
}

function seatPanel(seat, table, before, viewer) {
  const now = (key) => table[`${seat} ${key}`], earlier = (key) => before[`${seat} ${key}`];
  const differs = (one, other) => JSON.stringify(one) !== JSON.stringify(other);
  const changed = (...keys) => keys.some((key) => differs(now(key), earlier(key)));
  const hand = handOf(table, seat, viewer), owned = now("buildings");
  const role = table.winners.includes(seat) ? "wins" : table.active === seat ? "active" : "";
  const loose = (key, title) => now(key).length > 0 && part(title, changed(key), cards(now(key), "fan"));
  const sameField = (crop) => earlier("fields").find((other) => other.name === crop.name);
  return html(`article.seat.seat-${seat}.${role}.${seat === game.you ? "own" : ""}`, { "aria-label": `Seat ${seat}` },
    html("div.nameplate", badge(seat),
      html("h2", html("small", `Seat ${seat}`, role && html("em", role)), game.seats[seat - 1]),
      html("p.points", html("b", now("points")), " points")),
    html("ol.fields", { "aria-label": "Fields" },
      now("fields").map((crop) => field(crop, differs(crop, sameField(crop))))),
    html("div.held",
      part(["Hand ", html("small", hand.length)], differs(hand, handOf(before, seat, viewer)), cards(hand, "fan.hand")),
      loose("to_plant", "To plant"), loose("store", "Store")),
    part("Thalers", changed("thalers", "locked"), purse(now("thalers"), now("locked"))),
    owned.length > 0 && part("Buildings", false, html("ul.buildings",
      owned.map((number) => building(number, earlier("buildings").includes(number) ? "" : "changed")))));
}

function pile(title, count, kind, remark) {
  return part(title, false, html("div.pile",
    html("ol.cards", html(`li.card.${count ? `stack.${kind}` : "gap"}`, html("strong", count))),
    remark && html("p", remark)));
}

const cardsOfType = (type) => [...game.cards.keys()].filter((n) => game.cards[n].type === type);
const priceOf = (n) => `costs ${game.cards[n].price} ${game.beans[game.types[game.cards[n].type].bean]}`;
const ownerOf = (number, table) => SEATS.find((seat) => table[`${seat} buildings`].includes(number));

function marketAtAGlance(table) {
  const token = (number) => {
    const owner = ownerOf(number, table), { name, rank, text } = game.cards[number];
    const state = table.for_sale.includes(number) ? "" : owner ? "sold" : "gone";
    return html(`li.${state}`, { title: `${name}: ${text}` }, rank);
  };
  return html("div.part.glance", { "aria-hidden": true }, html("h3", "For sale"),
    html("ul",
    game.types.map((type, index) => html("li", { style: tinted(type.bean) },
      html("span", type.name), html("ol", cardsOfType(index).map(token))))));
}

let marketDrawn = null;

function drawMarket(table) {
  const offer = (number) => {
    const owner = ownerOf(number, table);
    if (table.for_sale.includes(number)) return building(number, "", priceOf(number));
    return building(number, "sold", owner ? `seat ${owner} has it` : "out of the game");
  };
  if (table.for_sale === marketDrawn) return;
  marketDrawn = table.for_sale;
  byId("market").hidden = !game.cards.length;
  refill(byId("market").lastChild,
    game.types.map((_, type) => html("ul.buildings", cardsOfType(type).map(offer))));
}

// What has changed `since` that step is framed.
function drawTable(step, viewer, since = step - 1) {
  const table = tables[step], before = tables[Math.max(since, 0)];
  const pass = Math.min(table.exhausted + 1, game.passes);
  refill(byId("middle"),
    pile("Deck", table.deck, "back", `pass ${pass} of ${game.passes}`),
    pile("Discards", table.discards, "plain"),
    part("Turned up", String(table.turned_up) !== String(before.turned_up),
      cards(table.turned_up, "turned-up")),
    game.cards.length > 0 && marketAtAGlance(table));
  refill(byId("seats"), SEATS.map((seat) => seatPanel(seat, table, before, viewer)));
  const invented = table.for_sale.filter((number) => game.cards[number].is_invented);
  refill(byId("invented"), invented.map((number) => building(number, "", priceOf(number))));
  drawMarket(table);
}
