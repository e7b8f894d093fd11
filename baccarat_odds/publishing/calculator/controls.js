// The keypad, the fields and the buttons, and keeping the address in step with them.
import { addressOf, settingsOf, stateAt } from "./address.js";
import { findBets, showOdds, watched } from "./bets.js";
import { CardRefusal, PIPS, ranksText, readTypedCards, wordsIn } from "./cards.js";
import { DATA } from "./data.js";
import { editCard } from "./editor.js";
import { button, byId, copy, element, field, setText } from "./elements.js";
import { Refusal, grouped } from "./exact.js";
import { focusCard, moveByArrow, placeOf, showShoe } from "./shoe.js";
import {
  SETTINGS,
  byRank,
  corrected,
  countsOf,
  takeOut,
  withChosenGame,
  withCount,
  withTypedCommission,
} from "./state.js";
import { Timeline } from "./undo.js";

/** Each field's reader, and where its refusals are shown. */
const FIELDS = /** @type {const} */ ([
  ["decks", SETTINGS.decks, "pad"],
  ["game", withChosenGame, "pad"],
  ["commission", withTypedCommission, "pays"],
  ["tie", SETTINGS.tie, "pays"],
]);
const CONTEXT = 3; // cards shown on each side of a mistyped one

let timeline = new Timeline(stateAt(""));

const isBurning = () => byId("burn").getAttribute("aria-pressed") === "true";
const link = () => location.href.split("#")[0] + addressOf(timeline.state);

function show() {
  const { state } = timeline;
  const [settings, counts] = [settingsOf(state), byRank(countsOf(state))];
  for (const [name] of FIELDS) field(name).value = settings[name];
  for (const pay of ["commission", "tie"]) field(pay).disabled = !settings[pay];
  counts.forEach((count, rank) => {
    const text = state.decks === Infinity ? "∞" : String(count);
    field(`count-${rank}`).value = text;
    setText(byId(`left-${rank}`), text);
  });
  byId("undo").setAttribute("aria-disabled", String(!timeline.canUndo));
  byId("redo").setAttribute("aria-disabled", String(!timeline.undone.length));
  showShoe(state, isBurning());
  showOdds(state);
}

function refresh() {
  for (const stale of document.querySelectorAll(".message, .copied")) stale.replaceChildren();
  for (const each of document.querySelectorAll("[aria-invalid]")) {
    each.removeAttribute("aria-invalid");
  }
  show();
  const { changes, undone } = timeline;
  /** @type {Remembered} */
  const kept = { address: addressOf(timeline.state), changes, undone, watched: [...watched] };
  try {
    history.replaceState(kept, "", link());
  } catch {
    // A frame with no address of its own, as in a notebook, works without one.
  }
}

/**
 * Does something, or says in a message why not. Gives any refusal.
 * @type {(message: string, action: () => void, source?: HTMLElement) => Refusal | null}
 */
function attempt(message, action, source) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    byId(`${message}-message`).textContent = `${error.message} The odds shown have not changed.`;
    source?.setAttribute("aria-invalid", "true");
    return error;
  }
  refresh();
  return null;
}

/** @type {(message: string, next: (state: State) => State, source?: HTMLElement) => Refusal | null} */
const change = (message, next, source) =>
  attempt(message, () => timeline.goTo(next(timeline.state)), source);

/** @type {(rank: number) => HTMLElement} */
function rankKey(rank) {
  const { symbol, name } = DATA.ranks[rank];
  const take = () =>
    change("pad", (state) => takeOut(state, [{ rank, suit: null, isBurnt: isBurning() }]));
  const key = button(`${symbol} `, take, { class: "card" });
  key.append(
    element("small", { id: `left-${rank}` }),
    element("span", { class: "unseen" }, ` left. Take out one ${name}`),
  );
  return key;
}

/** @type {(suit: number) => HTMLElement} */
function suitKey(suit) {
  const { name } = DATA.suits[suit];
  function giveSuit() {
    const { state } = timeline;
    const last = state.cards.at(-1);
    if (!last) throw new Refusal("Tap a card first, and then its suit.");
    timeline.amend(corrected(state, state.cards.length - 1, [{ ...last, suit }]));
  }
  const attributes = { class: `suit ${name}`, "aria-label": `The last card is of ${name}` };
  return button(PIPS[suit], () => attempt("pad", giveSuit), attributes);
}

/** @type {(rank: number) => HTMLElement} */
function countField(rank) {
  const id = `count-${rank}`;
  const count = element("input", {
    id,
    inputmode: "numeric",
    "aria-label": `${DATA.ranks[rank].symbol}: the number of ${ranksText(rank)} left`,
    "aria-describedby": "counts-message",
  });
  count.addEventListener("change", () =>
    change("counts", (state) => withCount(state, rank, field(id).value), count),
  );
  return element("label", {}, DATA.ranks[rank].symbol, count);
}

/** @type {(place: number) => void} selects a typed card, and shows it among its neighbours */
function pointAtTyped(place) {
  const typed = field("cards");
  const words = wordsIn(typed.value);
  const { 0: word, index } = words[place];
  /** @type {(from: number, to: number) => string} */
  const between = (from, to) => words.slice(Math.max(from, 0), to).join(" ");
  byId("cards-message").prepend(
    `Card ${grouped(place + 1)} of ${grouped(words.length)}: ${between(place - CONTEXT, place)} `,
    element("mark", {}, word),
    ` ${between(place + 1, place + 1 + CONTEXT)}`,
    element("br"),
  );
  typed.setSelectionRange(index, index + word.length);
  typed.focus();
}

/** @type {(isBurnt: boolean) => void} a list with a fault stays in its box, and none of it is taken */
function takeTyped(isBurnt) {
  const typed = field("cards");
  let earlier = 0; // cards that a refusal counts before the typed ones
  /** @type {(state: State) => State} */
  function withTyped(state) {
    const cards = readTypedCards(typed.value, isBurnt);
    earlier = state.cards.length;
    return takeOut(state, cards);
  }
  const refusal = change("cards", withTyped, typed);
  if (!refusal) typed.value = "";
  if (refusal instanceof CardRefusal) pointAtTyped(refusal.place - earlier);
}

/** @type {(event: Event, isListed: boolean) => void} */
function correctTapped(event, isListed) {
  const place = placeOf(event);
  if (place === null) return;
  editCard(
    place,
    timeline.state.cards[place],
    (_, cards) => !change("editor", (state) => corrected(state, place, cards)),
    () => isListed && focusCard(Math.min(place, timeline.state.cards.length - 1)),
  );
}

function copyLink() {
  const isLocal = ["", "localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const note =
    "This link opens only on this computer. To share the shoe, send the calculator’s file too, " +
    "and add the link’s part from # onwards to its address there.";
  copy(link(), byId("copied-link"), isLocal ? note : "");
}

/** @type {(follow: (state: State) => void) => Refusal | null} */
const openAddress = (follow) =>
  attempt("link", () => {
    try {
      follow(stateAt(location.hash));
    } catch (error) {
      throw error instanceof Refusal
        ? new Refusal(`This link is damaged. ${error.message}`)
        : error;
    }
  });

/** @type {(state: State) => void} after a reload, with all that the page remembered */
function resume(state) {
  /** @type {Remembered | null} */
  const kept = history.state;
  for (const name of kept?.watched ?? []) watched.add(name);
  timeline = new Timeline(state, kept?.address === addressOf(state) ? kept : undefined);
}

/** What each button does. */
const ACTIONS = {
  undo: () => attempt("pad", () => timeline.undo()),
  redo: () => attempt("pad", () => timeline.redo()),
  reset: () => change("pad", (state) => ({ ...state, cards: [] })),
  burn() {
    byId("burn").setAttribute("aria-pressed", String(!isBurning()));
    showShoe(timeline.state, isBurning());
  },
  "take-out": () => takeTyped(false),
  "remove-only": () => takeTyped(true),
  "copy-link": copyLink,
};

byId("ranks").prepend(...DATA.ranks.map((_, rank) => rankKey(rank)));
byId("suits").prepend(...DATA.suits.map((_, suit) => suitKey(suit)));
byId("counts").append(...DATA.ranks.map((_, rank) => countField(rank)));
byId("game").append(
  ...Object.keys(DATA.games).map((game) => element("option", { value: game }, game)),
);
byId("copy-link").hidden = location.protocol === "about:";

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
for (const [name, read, message] of FIELDS) {
  byId(name).addEventListener("change", () =>
    change(message, (state) => read(state, field(name).value), byId(name)),
  );
}
byId("cards").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  takeTyped(isBurning());
});
byId("latest").addEventListener("click", (event) => correctTapped(event, false));
byId("coups").addEventListener("click", (event) => correctTapped(event, true));
byId("coups").addEventListener("keydown", moveByArrow);
byId("find").addEventListener("input", findBets);
byId("side-bets").addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  watched[target.checked ? "add" : "delete"](target.value);
  refresh();
});
// The address holds the shoe, so a link within the page must leave it alone.
for (const jump of document.querySelectorAll("a")) {
  jump.addEventListener("click", (event) => {
    event.preventDefault();
    byId(jump.hash.slice(1)).focus();
  });
}
window.addEventListener("hashchange", () => openAddress((state) => timeline.followLink(state)));

if (openAddress(resume)) show();
