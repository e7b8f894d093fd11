// A dealer for `baccarat-odds check-dealer -- node examples/dealer.mjs`.
// Put your own function in place of `play`. The adapter beneath it stays as it is.
import { readFileSync } from "node:fs";

/** @param {string} card Such as "Kh" or "10d". */
const points = (card) => "A23456789".indexOf(card[0]) + 1;
/** @param {string[]} hand */
const total = (hand) => hand.reduce((sum, card) => sum + points(card), 0) % 10;

/** @param {string[]} cards Six, in dealing order. */
function play([p1, b1, p2, b2, ...rest]) {
  const player = [p1, p2];
  const banker = [b1, b2];
  if (total(player) >= 8 || total(banker) >= 8) return [player, banker];
  if (total(player) <= 5) player.push(...rest.splice(0, 1));
  const start = total(banker);
  const third = player.length === 3 ? points(player[2]) : null;
  const byTable = start === 3 ? third !== 8 : Number(third) >= 2 * start - 6 && Number(third) <= 7;
  if (third === null ? start <= 5 : start <= 2 || byTable) banker.push(rest[0]);
  return [player, banker];
}

// The adapter. It answers in batches, so that a million answers are never held at once.
let answers = "player_cards,banker_cards,player_total,banker_total,winner\n";
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [player, banker] = play(line.split(" "));
  const playerTotal = total(player);
  const bankerTotal = total(banker);
  const lead = playerTotal - bankerTotal;
  const winner = lead > 0 ? "player" : lead < 0 ? "banker" : "tie";
  answers += `${player.join(" ")},${banker.join(" ")},${playerTotal},${bankerTotal},${winner}\n`;
  if (answers.length > 50_000) {
    process.stdout.write(answers);
    answers = "";
  }
}
process.stdout.write(answers);
