// Finding a side bet by its title, its key or another name.
import { DATA, remembered } from "./data.js";
import { byId, field, setText } from "./elements.js";

/** @type {(text: string) => string[]} with no capitals, accents or punctuation */
const searchWords = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .split(/[^\p{L}\p{N}]+/u);

const spellings = remembered((/** @type {Bet} */ bet) =>
  [bet.title, bet.name, ...bet.otherNames].map((name) => searchWords(name).join("")),
);

/** Hides each side bet that has no name with all the words looked for. */
export function findBets() {
  const [text, games] = [field("find").value.trim(), Object.values(DATA.games)];
  const words = searchWords(text);
  /** @type {(number: number) => boolean} */
  const isFound = (number) =>
    spellings(DATA.bets[number]).some((name) => words.every((word) => name.includes(word)));
  const bodies = [.../** @type {HTMLTableElement} */ (byId("side-bets")).tBodies];
  for (const body of bodies) body.hidden = !isFound(Number(body.dataset.bet));
  byId("side-bets").classList.toggle("searched", Boolean(text));
  if (!text || bodies.some((body) => !body.hidden)) return setText(byId("none-found"), "");
  const titles = games.filter((game) => game.bets.some(isFound)).map((game) => game.title);
  const elsewhere = titles.length ? ` It is in ${titles[0]}.` : "";
  setText(byId("none-found"), `This game has no side bet of that name.${elsewhere}`);
}
