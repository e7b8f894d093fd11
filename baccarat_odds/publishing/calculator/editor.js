// The dialog in which one card is corrected.
import { PIPS } from "./cards.js";
import { DATA } from "./data.js";
import { byId, element, field, setText } from "./elements.js";

/** @typedef {(place: number, cards: Card[]) => boolean} Correct gives whether it could be done */

const dialog = /** @type {HTMLDialogElement} */ (byId("editor"));

/** @type {(value: number, text: string) => HTMLElement} */
const option = (value, text) => element("option", { value: String(value) }, text);

field("edit-rank").append(...DATA.ranks.map(({ symbol }, rank) => option(rank, symbol)));
field("edit-suit").append(...DATA.suits.map(({ name }, n) => option(n, `${PIPS[n]} ${name}`)));

/** @type {() => Card} */
const editedCard = () => ({
  rank: Number(field("edit-rank").value),
  suit: field("edit-suit").value ? Number(field("edit-suit").value) : null,
  isBurnt: field("edit-burnt").checked,
});

/** @type {(place: number, card: Card, correct: Correct, afterwards: () => void) => void} */
export function editCard(place, card, correct, afterwards) {
  setText(byId("editor-title"), `Correct card ${place + 1}`);
  setText(byId("editor-message"), "");
  field("edit-rank").value = String(card.rank);
  field("edit-suit").value = String(card.suit ?? "");
  field("edit-burnt").checked = card.isBurnt;
  /** @type {Record<string, () => Card[]>} what each button puts in the card's place */
  const choices = {
    "edit-save": () => [editedCard()],
    "edit-insert": () => [editedCard(), card],
    "edit-delete": () => [],
  };
  for (const [id, cards] of Object.entries(choices)) {
    byId(id).onclick = () => correct(place, cards()) && dialog.close();
  }
  byId("edit-cancel").onclick = () => dialog.close();
  dialog.onclose = afterwards;
  dialog.showModal();
}
