// Weighing the exported polynomials on a shoe. Nothing here knows how a coup is dealt.
import { DATA, numbersIn, remembered } from "./data.js";

const ROLES = DATA.packing.roles;
const FIRST_TEN_CLASS = 10; // kind 0 is any ten or face, and kinds 1 to 9 are points
const KINDS = 14;

const ALL_SUITS = DATA.suits.map((_, suit) => suit);

/** @type {(kind: number, tens: number[][]) => number[]} */
function ranksOfKind(kind, tens) {
  if (kind >= FIRST_TEN_CLASS) return tens[kind - FIRST_TEN_CLASS] ?? [];
  return DATA.ranks.flatMap(({ points }, rank) => (points === kind ? [rank] : []));
}

/** The ways of any polynomial on one shoe. Bets share what they can of the work. */
export class Scales {
  /**
   * @param {number[]} counts by card; or by rank, for polynomials that read no suit
   * @param {boolean} isInfinite
   */
  constructor(counts, isInfinite) {
    this.counts = counts;
    this.taken = isInfinite ? 0 : 1; // by how much a card lowers its count
    const size = counts.reduce((sum, count) => sum + count);
    const places = Array.from({ length: DATA.limits.coup }, (_, n) => size - n * this.taken);
    this.sequences = places.reduce((product, count) => product * BigInt(count), 1n);

    // No product or sum exceeds `sequences`. So floats, which are quicker, often lose nothing.
    const fitsFloats = this.sequences <= Number.MAX_SAFE_INTEGER;
    this.whole = /** @type {(count: number) => Whole} */ (fitsFloats ? Number : BigInt);

    /** By the cards that a term takes, the ways to fill the coup's other places. */
    this.padding = [this.whole(1)];
    for (const count of places.reverse()) this.padding.unshift(this.padding[0] * this.whole(count));
    this.weights = remembered((/** @type {string} */ key) => {
      const [terms, meaning] = key.split(" ").map(Number);
      return this.summedWeights(numbersIn(terms), JSON.parse(DATA.texts[meaning]));
    });
  }

  /** @type {(terms: number, coefficients: number, meaning: number) => bigint} by their texts */
  ways(terms, coefficients, meaning) {
    const [weights, numbers] = [this.weights(`${terms} ${meaning}`), numbersIn(coefficients)];
    const whole = this.whole;
    let sum = whole(0);
    for (let place = 0, term = 0; place < numbers.length; place += 1) {
      const number = numbers[place];
      if (number & 1) term += (number + 1) >> 1;
      else sum += weights[term++] * whole(number >> 1);
    }
    return BigInt(sum);
  }

  /** @type {(terms: Int32Array, meaning: Meaning) => Whole[]} over every choice of suits */
  summedWeights(terms, { tens, suits, twins }) {
    const kinds = Array.from({ length: KINDS }, (_, kind) => ranksOfKind(kind, tens));
    /** @type {Whole[]} */
    const sums = [];
    for (const roles of suits) {
      const stock = new Int32Array(KINDS * ROLES);
      kinds.forEach((ranks, kind) =>
        [ALL_SUITS, ...roles].forEach((own, role) => {
          stock[kind * ROLES + role] = this.copies(ranks, own).reduce((sum, n) => sum + n, 0);
        }),
      );
      const copies = twins ? kinds.map((ranks) => this.copies(ranks, ALL_SUITS)) : null;
      this.addWeights(terms, stock, copies, sums);
    }
    return sums;
  }

  /** @type {(ranks: number[], suits: number[]) => number[]} the count of each of these cards */
  copies(ranks, suits) {
    return suits.flatMap((suit) =>
      ranks.map((n) => this.counts[suit * DATA.ranks.length + n] ?? 0),
    );
  }

  /**
   * Adds the ways to deal each term's cards, in one order. Narrow codes come before wider ones.
   * With the `copies` of each kind's cards, a code with a role is a set of so many twins.
   * @type {(terms: Int32Array, stock: Int32Array, copies: number[][] | null, sums: Whole[]) => void}
   */
  addWeights(terms, stock, copies, sums) {
    const { whole, taken, padding } = this;
    const twinWays = remembered((/** @type {string} */ key) => {
      const [kind, ...sizes] = key.split(",").map(Number);
      return this.twinWays(copies?.[kind] ?? [], sizes);
    });
    // By place in the term. The last two are for all the cards before that place.
    const [kinds, roles, dealt] = [0, 1, 2].map(() => new Int32Array(ROLES));
    const weights = padding.map(() => whole(1));
    for (let at = 0, term = 0; at < terms.length; term += 1) {
      const [shared, length] = [Math.floor(terms[at] / ROLES), terms[at++] % ROLES];
      for (let place = shared; place < length; place += 1) {
        const code = terms[at++];
        const kind = (kinds[place] = Math.floor(code / ROLES));
        const role = (roles[place] = code % ROLES);
        if (copies && role) {
          const first = kinds.indexOf(kind);
          const sets = twinWays(`${kind},${roles.subarray(first, place + 1)}`);
          weights[place + 1] = weights[first] * sets;
          dealt[place + 1] = dealt[place] + role;
          continue;
        }
        let gone = 0;
        for (let earlier = 0; earlier < place; earlier += 1) {
          const isOfKind = kinds[earlier] === kind || (!kind && kinds[earlier] >= FIRST_TEN_CLASS);
          if (isOfKind && (!role || roles[earlier] === role)) {
            gone += dealt[earlier + 1] - dealt[earlier];
          }
        }
        weights[place + 1] = weights[place] * whole(stock[code] - gone * taken);
        dealt[place + 1] = dealt[place] + 1;
      }
      const weight = weights[length] * padding[dealt[length]];
      sums[term] = term < sums.length ? sums[term] + weight : weight;
    }
  }

  /**
   * The ways to deal sets of twins of these sizes, each set of another card.
   * @type {(copies: number[], sizes: number[]) => Whole}
   */
  twinWays(copies, sizes) {
    // By which sets are filled, as bits. Each card in turn fills one of the others, or none.
    const ways = Array.from({ length: 1 << sizes.length }, (_, sets) => this.whole(sets ? 0 : 1));
    for (const count of copies) {
      for (let filled = ways.length - 1; filled >= 0; filled -= 1) {
        sizes.forEach((size, set) => {
          if (filled & (1 << set)) return;
          let more = ways[filled];
          for (let n = 0; n < size; n += 1) more *= this.whole(count - n * this.taken);
          ways[filled | (1 << set)] += more;
        });
      }
    }
    return ways[ways.length - 1];
  }
}
