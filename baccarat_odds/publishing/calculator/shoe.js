// Showing the shoe: every card in its coup, and whose card comes next.
import { PIPS, cardName } from "./cards.js";
import { SIDES, coupsOf, hasBegun, totalOf, winnerOf } from "./coups.js";
import { DATA } from "./data.js";
import { byId, capitalized, element, setText } from "./elements.js";
import { grouped, plural } from "./exact.js";

const ORDINALS = ["first", "second", "third"];
const ARROWS = /** @type {Record<string, number>} */ ({
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
});

/** @type {(held: Held) => HTMLElement} */
function cardFace(held) {
  if ("printed" in held) {
    return element("span", { class: "face", title: "Printed on the table" }, held.printed);
  }
  const { rank, suit } = held.card;
  const text = DATA.ranks[rank].symbol + (suit === null ? "" : PIPS[suit]);
  const attributes = {
    type: "button",
    tabindex: "-1",
    class: `face ${suit === null ? "" : DATA.suits[suit].name}`,
    "data-place": String(held.place),
    "aria-label": `Correct card ${held.place + 1}: ${text} (${cardName(held.card)})`,
  };
  return element("button", attributes, text);
}

/** @type {(coup: Coup) => HTMLElement} */
function coupRow(coup) {
  const hands = SIDES.map((side) => {
    const gap = coup.next === side ? [element("span", { class: "face next" })] : [];
    const total = coup[side].length ? [element("b", {}, String(totalOf(coup[side])))] : [];
    const parts = [...coup[side].map(cardFace), ...gap, ...total];
    return element("td", {}, element("div", { class: "hand" }, ...parts));
  });
  const result = coup.next ? "" : winnerOf(coup);
  const number = element("th", { scope: "row" }, String(coup.number));
  return element(
    "tr",
    {},
    number,
    ...hands,
    element("td", { class: result }, capitalized(result || " ")),
  );
}

/** @type {(coup: Coup) => HTMLElement} its row, and beneath it what was burnt before it ended */
function coupBody(coup) {
  const body = element("tbody", {}, ...(hasBegun(coup) ? [coupRow(coup)] : []));
  if (coup.burnt.length) {
    const cards = element("div", { class: "hand burnt" }, element("span", {}, "Only removed"));
    for (const held of coup.burnt) cards.append(cardFace(held));
    body.append(element("tr", {}, element("td", { colspan: "4" }, cards)));
  }
  return body;
}

/** @type {{key: string, body: HTMLElement}[]} from the first coup, though shown from the last */
const listed = [];

/** @type {(coups: Coup[]) => void} only the coups that changed are made again */
function listCoups(coups) {
  const keys = coups.map((coup) => JSON.stringify(coup));
  const changed = listed.findIndex(({ key }, place) => key !== keys[place]);
  for (const { body } of listed.splice(changed < 0 ? listed.length : changed)) body.remove();
  for (const coup of coups.slice(listed.length)) {
    listed.push({ key: keys[listed.length], body: coupBody(coup) });
    byId("coups-head").after(listed[listed.length - 1].body);
  }
}

/** @type {(place: number) => HTMLElement | null} */
export const listedCard = (place) => byId("coups").querySelector(`[data-place="${place}"]`);

/** @type {(place: number) => void} Tab stops at one card of the list, and arrows go to the rest. */
function makeTabStop(place) {
  byId("coups").querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  listedCard(place)?.setAttribute("tabindex", "0");
}

/** @type {(place: number) => void} */
export function focusCard(place) {
  if (listedCard(place)) makeTabStop(place);
  listedCard(place)?.focus();
}

/** @type {(event: Event) => number | null} the place in the shoe of the card that it befell */
export function placeOf({ target }) {
  const place = target instanceof HTMLElement ? target.dataset.place : undefined;
  return place === undefined ? null : Number(place);
}

/** @type {(event: KeyboardEvent) => void} */
export function moveByArrow(event) {
  const place = placeOf(event);
  if (place === null || !Object.hasOwn(ARROWS, event.key)) return;
  event.preventDefault();
  focusCard(place + ARROWS[event.key]);
}

/** @type {(over: Coup[], state: State) => string} */
function scoreText(over, { cards }) {
  if (!cards.length) return "No card is out yet.";
  const wins = ["banker", "player", "tie"].map((result) => {
    const count = over.filter((coup) => winnerOf(coup) === result).length;
    return `${capitalized(result)} ${grouped(count)}`;
  });
  const counted = `${plural(cards.length, "card")} out, ${plural(over.length, "coup")}`;
  return `${counted}: ${wins.join(", ")}. Tap a card to correct it.`;
}

/** @type {(state: State, isBurning: boolean) => void} */
export function showShoe(state, isBurning) {
  const coups = coupsOf(state);
  const [over, open] = [coups.slice(0, -1), coups[coups.length - 1]];
  const side = open.next ?? "player";
  const next = `${capitalized(side)}’s ${ORDINALS[open[side].length]} card, in coup ${open.number}`;
  const burnt = `a burnt card, for no hand (${grouped(open.burnt.length)} so far)`;
  setText(byId("next"), `Next: ${isBurning ? burnt : next}`);
  byId("latest").replaceChildren(coupRow(hasBegun(open) ? open : (over.at(-1) ?? open)));
  setText(byId("main-title"), hasBegun(open) ? "If a coup began now" : "The next coup");
  setText(byId("score"), scoreText(over, state));
  listCoups(coups);
  makeTabStop(state.cards.length - 1);
  byId("coups").hidden = !state.cards.length;
}
