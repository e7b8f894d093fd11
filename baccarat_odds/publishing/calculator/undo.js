// Undo and redo. A state's cards are their own history, so a link can be undone card by card.
import { addressOf, stateAt } from "./address.js";

/** @type {(state: State, count: number) => State} */
const withFirstCards = (state, count) => ({ ...state, cards: state.cards.slice(0, count) });

export class Timeline {
  /** @param {State} state @param {Remembered} [earlier] what a reload kept */
  constructor(state, earlier) {
    this.state = state;
    /** @type {[string, string][]} each change but the taking of a card: before it, and after */
    this.changes = earlier?.changes ?? [];
    /** @type {[string, boolean][]} what was undone, and whether it was such a change */
    this.undone = earlier?.undone ?? [];
  }

  /** Whether no card was taken since the last other change. */
  get isAtChange() {
    return this.changes.at(-1)?.[1] === addressOf(this.state);
  }

  get canUndo() {
    return this.changes.length > 0 || this.state.cards.length > 0;
  }

  /** @type {(state: State) => void} */
  goTo(state) {
    const before = addressOf(this.state);
    if (addressOf(state) === before) return;
    const isOnlyMoreCards = addressOf(withFirstCards(state, this.state.cards.length)) === before;
    if (!isOnlyMoreCards) this.changes.push([before, addressOf(state)]);
    [this.state, this.undone] = [state, []];
  }

  /** @type {(state: State) => void} with another last card, which is still undone in one step */
  amend(state) {
    if (!this.isAtChange) this.state = withFirstCards(this.state, this.state.cards.length - 1);
    this.goTo(state);
  }

  /** @type {(state: State) => void} its cards are undone first, and then the earlier shoe returns */
  followLink(state) {
    if (addressOf(state) === addressOf(this.state)) return;
    this.goTo(withFirstCards(state, 0));
    this.goTo(state);
  }

  undo() {
    if (!this.canUndo) return;
    const change = this.isAtChange ? this.changes.pop() : undefined;
    this.undone.push([addressOf(this.state), Boolean(change)]);
    const fewer = this.state.cards.length - 1;
    this.state = change ? stateAt(change[0]) : withFirstCards(this.state, fewer);
  }

  redo() {
    const [address, isChange] = this.undone.pop() ?? [];
    if (!address) return;
    if (isChange) this.changes.push([addressOf(this.state), address]);
    this.state = stateAt(address);
  }
}
