/** What export.py writes into the page. */
interface Exported {
  start: Record<string, string>;
  ranks: { symbol: string; name: string; points: number }[];
  suits: { symbol: string; name: string }[];
  rankWords: Record<string, number>;
  suitWords: Record<string, number>;
  natural: number;
  limits: { coup: number; cards: number; decks: number };
  packing: { leading: string; last: string; roles: number };
  games: Record<string, Game>;
  bets: Bet[];
  /** Packed terms, packed coefficients, and each `Meaning` as JSON. */
  texts: string[];
}

type Side = "player" | "banker";

interface Drawing {
  player_draws: number[];
  banker_draws: Record<string, number[]>;
}

interface Game {
  title: string;
  about: string;
  drawing: Drawing;
  /** A hand's first card, if that is printed on the table. */
  printed: Partial<Record<Side, string>>;
  /** Its usual decks, where they are not those of the standard game. */
  decks: string | null;
  fee: string;
  /** How it is dealt, and what each main bet pays, in words. */
  draws: string;
  pays: Record<string, string>;
  /** A sentence on what it assumes, after a space; or nothing. */
  assumed: string;
  /** The settings that apply to it, each with the bet whose first pay that decides. */
  settable: Record<string, string>;
  /** All that the page prices in it. The main bets come first. */
  bets: number[];
  leftOut: string;
}

interface Bet {
  name: string;
  /** Its name in a link, which has no commas. */
  key: string;
  title: string;
  otherNames: string[];
  needsSuits: boolean;
  /** Whether a random draw bears on its pay. */
  lucky: boolean;
  /** The loss is last. A pay that varies is null. */
  lines: [label: string, pay: string | null, forOne: boolean][];
  /** By a line that pays an expression, and by a pay: as in "where the die is 3", or nothing. */
  occasions: Record<number, Record<string, string>>;
  /** For each line, or for none: whether its pay is assumed, and the pays whose chances are. */
  assumed: [pay: boolean, chances: string[]][];
  /** Each case's shares add up to this. */
  draws: string;
  /** What the cards can decide: a line, and its pays as "pay:share pay:share". The loss is first. */
  cases: [line: number, shares: string][];
  /** Each is a polynomial, by its three texts, which moves sequences from one case to another. */
  transfers: [source: number, to: number, terms: number, coefficients: number, meaning: number][];
}

/** What the codes in some terms stand for. See polynomials.py. */
interface Meaning {
  /** The ranks of kind 10, kind 11 and so on. */
  tens: number[][];
  /** Every choice of suits for role 1, role 2 and so on. */
  suits: number[][][];
  twins: boolean;
}

/** A float or, where that could lose a digit, a BigInt. The same arithmetic serves both. */
type Whole = number;

/** A numerator, and a denominator above zero. */
type Fraction = [bigint, bigint];

interface Card {
  rank: number;
  suit: number | null;
  /** It left the shoe, and went to no hand. */
  isBurnt: boolean;
}

/** It is never changed in place. */
interface State {
  /** Infinity deals with replacement. With null, `stock` is a shoe of the user's own. */
  decks: number | null;
  /** By card or by rank, before any card is taken out. */
  stock: number[];
  /** In the order in which they left the shoe. */
  cards: Card[];
  game: string;
  commission: Fraction;
  tie: Fraction;
  /** The keys of the side bets that are shown beside the keypad. */
  watched: string[];
}

/** What outlasts a reload, beside the address. */
interface Kept {
  link: string;
  steps: [past: string[], future: string[]];
  isBurning: boolean;
}

interface Held {
  card: Card;
  /** In the shoe; null if it is printed on the table. */
  place: number | null;
}

interface Coup {
  number: number;
  player: Held[];
  banker: Held[];
  /** Only removed, since the coup before it ended. */
  burnt: Held[];
  next: Side | null;
}

interface Result {
  number: number;
  winner: Side | "tie";
  pairs: Side[];
}

/** A cell of a road. It has no result if there have been only ties. */
interface Mark {
  result: Result | null;
  ties: number;
  column: number;
  row: number;
}

/** A pay, and its chance times the bet's `outOf`. */
interface Paid {
  pay: Fraction;
  weight: bigint;
  /** As in "where the die is 3". */
  occasion?: string;
  hasAssumedPay: boolean;
  hasAssumedChance: boolean;
}

interface Line {
  label: string;
  forOne: boolean;
  /** From the lowest. */
  pays: Paid[];
}

interface Priced {
  bet: Bet;
  lines: Line[];
  draws: bigint;
  /** The sequences of cards, times `draws`. */
  outOf: bigint;
  fee: Fraction;
  /** The expected result of a stake of 1, once any fee is paid. */
  net: Fraction;
  edge: Fraction;
  winChance: Fraction;
  /** "≈" or nothing, for the edge and for the chance of a win. */
  edgeMark: string;
  winMark: string;
}

/** Of a return table. */
interface Row {
  label: string;
  /** What tells it from other rows with its label. */
  occasion?: string;
  pays: Fraction[];
  forOne?: boolean;
  ways: bigint | null;
  chance: Fraction | null;
  contribution: Fraction;
  /** "≈" or nothing, for the pay, the chance and the contribution. */
  marks?: string[];
}
