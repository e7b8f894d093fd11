// Showing the bets: those being watched at once, and the others soon after.
import { DATA, remembered } from "./data.js";
import { button, byId, copy, element, setText } from "./elements.js";
import { neverZero, plural } from "./exact.js";
import { pricer } from "./price.js";
import { findBets } from "./search.js";
import { assumptions, isFinished, startedWithSuits } from "./state.js";
import { HEADINGS, asCsv, asMarkdown, edgeText, returnNotes, returnRows } from "./tables.js";

const MAIN_BETS = 3; // the first of a game's
const SLICE = 12; // milliseconds of pricing, after which a tap gets its turn
const MOST_STARRED = 6; // bets that the line beneath the watched ones names

/** @type {(priced: Priced | null) => boolean} */
const favours = (priced) => priced !== null && priced.edge[0] < 0n;

/** A bet's row, and beneath it its return table, which stays open as the figures change. */
class BetRow {
  /** @param {Bet} bet @param {boolean} isSide */
  constructor(bet, isSide) {
    this.bet = bet;
    /** @type {[Priced | null, State] | null} */
    this.shown = null;
    this.opener = button(bet.title, () => this.toggle(), { "aria-expanded": "false" });
    this.chance = element("td");
    this.edge = element("td");
    const watch = { type: "checkbox", value: bet.key, "aria-label": `Watch ${bet.title}` };
    this.box = /** @type {HTMLInputElement} */ (element("input", watch));
    const name = element("div", {}, this.opener);
    if (isSide) name.prepend(this.box);
    const heading = element("th", { scope: "row" }, name);
    if (bet.otherNames.length) {
      heading.append(element("small", {}, `Also called ${bet.otherNames.join(", ")}`));
    }
    this.summary = element("tr", { class: "summary" }, heading, this.chance, this.edge);
    this.returns = element("div", { class: "returns" });
    /** @type {HTMLElement | null} */
    this.detail = null;
    this.body = element("tbody", { "data-bet": String(DATA.bets.indexOf(bet)) }, this.summary);
  }

  toggle() {
    this.detail?.remove();
    this.detail = this.detail ? null : this.body.appendChild(this.newDetail());
    this.opener.setAttribute("aria-expanded", String(this.detail !== null));
    this.showReturns();
  }

  newDetail() {
    const copied = element("div", { class: "copied", role: "status" });
    const copiers = Object.entries({ CSV: asCsv, Markdown: asMarkdown }).map(([format, write]) =>
      button(`Copy as ${format}`, () => {
        const [priced, state] = this.shown ?? [];
        if (priced && state) copy(write(priced, assumptions(state, Infinity)), copied);
      }),
    );
    const parts = [this.returns, element("div", { class: "buttons" }, ...copiers), copied];
    return element("tr", { class: "detail" }, element("td", { colspan: "3" }, ...parts));
  }

  /** @type {(priced: Priced | null, state: State) => void} */
  show(priced, state) {
    this.shown = [priced, state];
    setText(this.chance, priced ? priced.winMark + neverZero(priced.winChance) : "");
    const star = favours(priced) ? "★\u00a0" : "";
    const noFigure = isFinished(state) ? "no figure" : "needs suits";
    setText(this.edge, priced ? star + edgeText(priced) : noFigure);
    this.box.checked = state.watched.includes(this.bet.key);
    this.summary.classList.toggle("favours", favours(priced));
    this.body.classList.toggle("unpriced", !priced);
    this.showReturns();
  }

  showReturns() {
    if (!this.shown || !this.detail) return;
    const [priced, state] = this.shown;
    const notes = priced ? returnNotes(priced) : [whyNoFigure(state)];
    this.returns.replaceChildren(
      ...(priced ? [returnTable(priced)] : []),
      element("p", {}, notes.join(" ")),
    );
  }
}

/** @type {(priced: Priced) => HTMLElement} */
function returnTable(priced) {
  const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  const rows = returnRows(priced).map(([label, ...figures]) => {
    const cells = figures.map((text, n) => element("td", { "data-name": HEADINGS[n + 1] }, text));
    return element("tr", {}, element("th", { scope: "row" }, label), ...cells);
  });
  return element(
    "table",
    { "aria-label": `Return table: ${priced.bet.title}` },
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows),
  );
}

/** @type {(state: State) => string} */
function whyNoFigure(state) {
  if (isFinished(state)) {
    return "The shoe is finished: too few cards are left for a new coup. Reset starts another.";
  }
  const bare = state.cards.flatMap(({ suit }, place) => (suit === null ? [place + 1] : []));
  const cause = startedWithSuits(state)
    ? `No suit was given for ${bare.length > 1 ? plural(bare.length, "card") : `card ${bare[0]}`}`
    : "Your own counts have no suits";
  return `${cause}, so bets that depend on suits have no figure.`;
}

const watchedRow = remembered((/** @type {Bet} */ bet) => new BetRow(bet, false));
const sideRow = remembered((/** @type {Bet} */ bet) => new BetRow(bet, true));

/** @type {(id: string, rows: BetRow[]) => void} */
function arrange(id, rows) {
  const table = /** @type {HTMLTableElement} */ (byId(id));
  const bodies = [...table.tBodies];
  if (bodies.length === rows.length && rows.every((row, n) => row.body === bodies[n])) return;
  for (const body of bodies) body.remove();
  table.append(...rows.map((row) => row.body));
}

/** @type {(game: Game) => void} */
function showGame(game) {
  setText(byId("about"), game.about);
  const hasPrinted = Object.keys(game.printed).length > 0;
  byId("catalogue").hidden = hasPrinted;
  byId("no-catalogue").hidden = !hasPrinted;
  setText(byId("left-out"), game.leftOut);
  const exactness = game.assumed
    ? "A figure marked ≈ rests on an assumption. The others are exact"
    : "Every figure is exact";
  setText(byId("exactness"), exactness);
}

/** @type {(starred: Priced[]) => string} */
function starredText(starred) {
  const titles = starred.map(({ bet, edgeMark }) => bet.title + (edgeMark && " (as assumed)"));
  if (!titles.length) return "No bet with a figure favours the bettor.";
  const more = titles.length > MOST_STARRED ? `, and ${titles.length - MOST_STARRED} more` : "";
  return `★ Now favouring the bettor: ${titles.slice(0, MOST_STARRED).join(", ")}${more}.`;
}

let pending = 0;

/** @type {(state: State) => void} */
export function showOdds(state) {
  const [game, price] = [DATA.games[state.game], pricer(state)];
  const bets = game.bets.map((number) => DATA.bets[number]);
  const watched = bets.filter((bet, n) => n < MAIN_BETS || state.watched.includes(bet.key));
  const [firstRows, side] = [watched.map(watchedRow), bets.slice(MAIN_BETS)];
  arrange("main-bets", firstRows);
  for (const row of firstRows) row.show(price(row.bet), state);
  showGame(game);
  setText(byId("assumptions"), assumptions(state));
  setText(byId("no-figure"), watched.every(price) ? "" : whyNoFigure(state));
  for (const id of ["side-bets", "favourable"]) byId(id).setAttribute("aria-busy", "true");

  const waiting = [...side];
  function priceMore() {
    const end = performance.now() + SLICE;
    while (waiting.length && performance.now() < end) price(/** @type {Bet} */ (waiting.pop()));
    if (waiting.length) pending = window.setTimeout(priceMore);
    else showTheRest();
  }
  function showTheRest() {
    const rows = side.map(sideRow);
    for (const row of rows) row.show(price(row.bet), state);
    arrange("side-bets", rows);
    findBets();
    setText(byId("side-no-figure"), side.every(price) ? "" : whyNoFigure(state));
    const starred = starredText(bets.flatMap((bet) => price(bet) ?? []).filter(favours));
    setText(byId("favourable"), isFinished(state) ? "" : starred);
    const edges = firstRows.map((row) => `${row.bet.title} ${row.edge.textContent}`);
    setText(byId("spoken"), `House edge: ${edges.join(", ")}. ${starred}`);
    for (const id of ["side-bets", "favourable"]) byId(id).setAttribute("aria-busy", "false");
  }
  clearTimeout(pending);
  pending = window.setTimeout(priceMore, SLICE);
}
