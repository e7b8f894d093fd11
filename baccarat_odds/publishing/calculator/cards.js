// Cards, as people and links write them.
import { DATA } from "./data.js";
import { Refusal, quoted } from "./exact.js";

export const PIPS = ["♣", "♦", "♥", "♠"];
const BURN_MARK = "-"; // in a link, before a card that is only removed
const LONGEST_WORD = 9;

/** A refusal that is due to one card of a list. */
export class CardRefusal extends Refusal {
  /** @param {string} message @param {number} place */
  constructor(message, place) {
    super(message);
    this.place = place;
  }
}

/** @type {(card: Card) => string} */
export const cardText = ({ rank, suit }) =>
  DATA.ranks[rank].symbol + (suit === null ? "" : DATA.suits[suit].symbol);

/** @type {(card: Card) => string} */
export const cardName = ({ rank, suit }) =>
  DATA.ranks[rank].name + (suit === null ? "" : ` of ${DATA.suits[suit].name}`);

/** @type {(rank: number) => string} */
export const ranksText = (rank) => DATA.ranks[rank].name.replace(/x$/, "xe") + "s";

/** @type {(card: Card) => string} */
export const markedText = (card) => (card.isBurnt ? BURN_MARK : "") + cardText(card);

/** @type {(text: string) => RegExpExecArray[]} */
export const wordsIn = (text) => [...text.matchAll(/[^\s,;]+(?: of [a-z]+)?/gi)];

/** @type {(word: string, place: number, isBurnt: boolean) => Card} */
function readCard(word, place, isBurnt) {
  const letters = word.toLowerCase().replace(/ of |\ufe0e|\ufe0f/g, "");
  /** @type {(words: Record<string, number>, key: string) => number | null} */
  const meaning = (words, key) => (Object.hasOwn(words, key) ? words[key] : null);
  for (let cut = Math.min(letters.length, LONGEST_WORD); cut > 0; cut -= 1) {
    const parts = [letters.slice(0, cut), letters.slice(cut)];
    for (const [first, second] of [parts, [...parts].reverse()]) {
      const [rank, suit] = [meaning(DATA.rankWords, first), meaning(DATA.suitWords, second)];
      if (rank !== null && (suit !== null || !second)) return { rank, suit, isBurnt };
    }
  }
  const advice = "Write A, 2-10, J, Q or K, with c, d, h or s for a suit.";
  throw new CardRefusal(`Cannot read ${quoted(word)} as a card. ${advice}`, place);
}

/**
 * A link may spell an ace as 1. Typed, that is as likely to be a broken 10.
 * @type {(text: string, isBurnt: boolean) => Card[]}
 */
export const readTypedCards = (text, isBurnt) =>
  wordsIn(text).map(([word], place) => {
    if (!/^\D*1\D*$/.test(word)) return readCard(word, place, isBurnt);
    throw new CardRefusal(`${quoted(word)} may be an ace or a ten. Write A or 10.`, place);
  });

/** @type {(text: string) => Card[]} */
export const readBurntCards = (text) =>
  wordsIn(text).map(([word], place) => readCard(word, place, true));

/** @type {(text: string) => Card[]} */
export const readMarkedCards = (text) =>
  wordsIn(text).map(([word], place) => {
    const isBurnt = word.startsWith(BURN_MARK);
    return readCard(isBurnt ? word.slice(BURN_MARK.length) : word, place, isBurnt);
  });
