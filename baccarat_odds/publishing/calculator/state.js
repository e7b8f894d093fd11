// The shoe, the game and the pays: how they may change, and what they come to.
import { cardShown, cardText, ranksText, readBurntCards, readMarkedCards } from "./cards.js";
import { DATA } from "./data.js";
import {
  Refusal,
  grouped,
  payText,
  plain,
  plural,
  plus,
  quoted,
  readNumber,
  times,
} from "./exact.js";

export const FINISHED = "The shoe is finished. Reset starts another.";

const MOST_PAY = 10n ** 9n;
const MOST_NAMED = 13; // cards that the assumptions on the page name
const RANKS = DATA.ranks.length;
const DECK = RANKS * DATA.suits.length;

/** @type {(counts: number[]) => number} */
const sumOf = (counts) => counts.reduce((sum, count) => sum + count, 0);

/** @type {(counts: number[]) => number[]} */
export const byRank = (counts) =>
  DATA.ranks.map((_, rank) => sumOf(counts.filter((_, kind) => kind % RANKS === rank)));

/** @type {(state: State) => number} */
export const cardsLeft = (state) => sumOf(state.stock) - state.cards.length;

/** @type {(state: State) => boolean} whether too few cards are left to price a coup */
export const isFinished = (state) => cardsLeft(state) < DATA.limits.coup;

/** @type {(state: State) => boolean} whether the shoe knew its suits before any card left */
export const startedWithSuits = (state) => state.stock.length === DECK;

/**
 * As in the command, one card with no suit makes the shoe forget its suits.
 * @type {(state: State) => boolean}
 */
export const knowsSuits = (state) =>
  startedWithSuits(state) && state.cards.every((card) => card.suit !== null);

/** @type {(state: State) => number[]} by card if the shoe knows its suits, and else by rank */
export function countsOf(state) {
  const isByCard = knowsSuits(state);
  const counts = isByCard ? [...state.stock] : byRank(state.stock);
  for (const { rank, suit } of state.cards)
    counts[(isByCard ? (suit ?? 0) * RANKS : 0) + rank] -= 1;
  return counts;
}

/** @type {(text: string, what: string, low: number, high: number) => number} */
function readWhole(text, what, low, high) {
  const value = readNumber(text);
  if (value && value[1] === 1n && value[0] >= low && value[0] <= high) return Number(value[0]);
  const range = `${low} to ${grouped(high)}`;
  throw new Refusal(`Cannot use ${quoted(text)} as ${what}. Give a whole number from ${range}.`);
}

/** @type {(what: string, held: number, left: number) => void} */
function checkLeft(what, held, left) {
  if (left >= 0) return;
  const problem = `That would take out ${grouped(held - left)} ${what}`;
  const doubt = held ? " Any of them may be the wrong one." : "";
  throw new Refusal(`${problem}, and the shoe has ${grouped(held)}.${doubt}`);
}

/**
 * The state, if its shoe can exist.
 * @type {(state: State) => State}
 */
function checked(state) {
  const [{ stock, cards }, { coup: least, cards: most }] = [state, DATA.limits];
  if (state.decks === Infinity && cards.length) {
    throw new Refusal("An infinite shoe puts every card back, so none can be out of it.");
  }
  if (sumOf(stock) < least || sumOf(stock) > most) {
    const range = `${least} to ${grouped(most)}`;
    throw new Refusal(`That makes ${plural(sumOf(stock), "card")}. A shoe needs ${range}.`);
  }
  const [ranks, ranksLeft] = [byRank(stock), byRank(countsOf(state))];
  ranks.forEach((held, rank) => checkLeft(ranksText(rank), held, ranksLeft[rank]));
  if (!startedWithSuits(state)) return state;
  countsOf({ ...state, cards: cards.filter(({ suit }) => suit !== null) }).forEach((left, kind) => {
    const card = { rank: kind % RANKS, suit: Math.floor(kind / RANKS), isBurnt: false };
    checkLeft(`of ${cardShown(card)}`, stock[kind], left);
  });
  return state;
}

/** @type {(state: State, cards: Card[]) => State} */
export function takeOut(state, cards) {
  if (cards.length && !cardsLeft(state)) throw new Refusal(FINISHED);
  return checked({ ...state, cards: state.cards.concat(cards) });
}

/**
 * With some cards, or none, in the place of one.
 * @type {(state: State, place: number, cards: Card[]) => State}
 */
export const corrected = (state, place, cards) =>
  checked({
    ...state,
    cards: state.cards.slice(0, place).concat(cards, state.cards.slice(place + 1)),
  });

/**
 * A shoe of the user's own counts, which has so many of a rank left. Its cards stay out.
 * @type {(state: State, rank: number, text: string) => State}
 */
export function withCount(state, rank, text) {
  const wanted = readWhole(text, `the number of ${ranksText(rank)}`, 0, DATA.limits.cards);
  const stock = byRank(state.stock);
  stock[rank] += wanted - byRank(countsOf(state))[rank];
  return checked({ ...state, decks: null, stock });
}

/** Each setting, by its name in the address, from text. A link's are read in this order. */
export const SETTINGS = /** @type {Record<string, (state: State, text: string) => State>} */ ({
  decks(state, text) {
    const isInfinite = /^\s*(inf|infinite|infinity|∞)\s*$/i.test(text);
    const decks = isInfinite ? Infinity : readWhole(text, "the decks", 1, DATA.limits.decks);
    return checked({ ...state, decks, stock: Array(DECK).fill(isInfinite ? 1 : decks) });
  },
  counts(state, text) {
    const stock = text.split(",").map((count) => readWhole(count, "a count", 0, DATA.limits.cards));
    if ([RANKS, DECK].includes(stock.length)) return checked({ ...state, decks: null, stock });
    throw new Refusal("Give 13 counts, for A to K, or 52 by card.");
  },
  watch: (state, text) => ({ ...state, watched: [...new Set(text.split(",").filter(Boolean))] }),
  remove: (state, text) => takeOut(state, readBurntCards(text)),
  deal: (state, text) => takeOut(state, readMarkedCards(text)),
  game(state, game) {
    if (Object.hasOwn(DATA.games, game)) return { ...state, game };
    const games = Object.keys(DATA.games).join(", ");
    throw new Refusal(`There is no game ${quoted(game)}. Choose from ${games}.`);
  },
  commission(state, text) {
    const commission = readNumber(text);
    if (commission && commission[0] >= 0n && commission[0] <= commission[1]) {
      return { ...state, commission };
    }
    throw new Refusal(`Cannot use ${quoted(text)} as the commission. Write it like 5% or 1/20.`);
  },
  tie(state, text) {
    const pay = readNumber(text.replace(/for/i, "/"));
    const tie = pay && /for/i.test(text) ? plus(pay, [-1n, 1n]) : pay;
    if (tie && tie[0] >= -tie[1] && tie[0] <= MOST_PAY * tie[1]) return { ...state, tie };
    throw new Refusal(`Cannot use ${quoted(text)} as Tie's pay. Write it like 8 or 9:1.`);
  },
  // These keep a pay that the game in force does not use.
  "other-commission": (state, text) => SETTINGS.commission(state, text),
  "other-tie": (state, text) => SETTINGS.tie(state, text),
});

/**
 * Typed, 5 means 5%, and so does 0.05. In a link, a bare number is always a share.
 * @type {(state: State, text: string) => State}
 */
export function withTypedCommission(state, text) {
  const bare = /^[\d.,\s]+$/.test(text) ? readNumber(text) : null;
  if (!bare || 10n * bare[0] < bare[1]) return SETTINGS.commission(state, text);
  if (bare[0] >= bare[1]) return SETTINGS.commission(state, `${text.trim()}%`);
  throw new Refusal(`Is that ${plain(bare)}% or ${inPercent(bare)}? Write it with a % sign.`);
}

/**
 * A shoe that is still as the last game usually has it becomes that of the new game.
 * @type {(state: State, game: string) => State}
 */
export function withChosenGame(state, game) {
  /** @type {(name: string) => string | undefined} */
  const usualDecks = (name) => DATA.games[name].decks ?? DATA.start.decks;
  const [changed, decks] = [SETTINGS.game(state, game), usualDecks(game)];
  const isUntouched = !state.cards.length && String(state.decks) === usualDecks(state.game);
  return isUntouched && decks ? SETTINGS.decks(changed, decks) : changed;
}

/** @type {(state: State, key: string, isWatched: boolean) => State} */
export function withWatch(state, key, isWatched) {
  const others = state.watched.filter((each) => each !== key);
  return { ...state, watched: isWatched ? [...others, key] : others };
}

/** @type {(share: Fraction) => string} */
export const inPercent = (share) => `${plain(times(share, [100n, 1n]))}%`;

/** @type {(state: State, mostNamed: number) => string} */
function shoeText(state, mostNamed) {
  const [{ decks, cards }, counts] = [state, countsOf(state)];
  const left = plural(sumOf(counts), "card");
  if (decks === Infinity) return "infinite decks (dealt with replacement)";
  if (decks === null)
    return `${left} (by ${knowsSuits(state) ? "card" : "rank"}: ${counts.join(" ")})`;
  const out =
    cards.length > mostNamed ? `the ${grouped(cards.length)} shown` : cards.map(cardText).join(" ");
  return `${plural(decks, "deck")}${out && ` less ${out}`} (${left})`;
}

/** @type {(state: State, mostNamed?: number) => string} */
export function assumptions(state, mostNamed = MOST_NAMED) {
  const game = DATA.games[state.game];
  const pays = { ...game.pays };
  const { commission, tie } = game.settable;
  if (commission) pays[commission] = `${inPercent(state.commission)} commission`;
  if (tie) pays[tie] = `Tie pays ${payText(state.tie)}`;
  const rules = [game.draws, ...Object.values(pays)].filter(Boolean).join(", ");
  return `Assumes ${shoeText(state, mostNamed)}; ${rules}.${game.assumed}`;
}
