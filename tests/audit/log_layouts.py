"""One correct log, written in the many ways that simulators write them."""

import json
from collections import Counter

import naive
import numpy as np
import pandas as pd

from baccarat_odds import deal

SUIT_NAMES = {"c": "Clubs", "d": "Diamonds", "h": "Hearts", "s": "Spades"}
RANK_NAMES = {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}


class Coup:
    def __init__(self, number, row):
        self.n, self.shoe, self.pt, self.bt, self.w = number, row.shoe, *row[4:]
        self.p, self.b = ([naive.Card(c[:-1], c[-1]) for c in hand.split()] for hand in row[2:4])
        self.order = [self.p[0], self.b[0], self.p[1], self.b[1], *self.p[2:], *self.b[2:]]

    def hands(self, card=str, join=" ", between=","):
        return between.join(join.join(map(card, hand)) for hand in (self.p, self.b))

    def seats(self, card, none):
        return ",".join(",".join([*map(card, hand), none][:3]) for hand in (self.p, self.b))

    def record(self):
        return {
            "player": list(map(str, self.p)),
            "banker": list(map(str, self.b)),
            "winner": self.w,
        }


COUPS = [Coup(*entry) for entry in enumerate(deal(300, seed=2), 1)]
COUNTS = dict(Counter(coup.w for coup in COUPS))
B, P, T = (COUNTS[name] for name in ("banker", "player", "tie"))
RECORDS = [coup.record() for coup in COUPS]


def lines(header, row):
    return "\n".join([*([header] if header else []), *map(row, COUPS)]) + "\n"


def number(card):
    return str(naive.RANKS.index(card.rank) + 1)


def worth(card):
    return str(card.points)


def lost_zeros(coup):
    return ",".join(str(int(hand)) for hand in coup.hands(worth, "").split(","))


def by_hand(row):
    return lambda c: "\n".join(
        row(c, *side) for side in [("Player", c.p, c.pt), ("Banker", c.b, c.bt)]
    )


def before(coup):
    return [c.w[0].upper() for c in COUPS[max(0, coup.n - 30) : coup.n - 1]]


def shoes():
    return [[c for c in COUPS if c.shoe == shoe] for shoe in range(1, COUPS[-1].shoe + 1)]


def as_object(card):
    return {"suit": SUIT_NAMES[card.suit], "rank": card.rank, "value": card.points}


SEATS = "P1,P2,P3,B1,B2,B3"
WITH_CARDS = {
    "suit first": lines("PH,BH", lambda c: c.hands(lambda k: k.suit.upper() + k.rank)),
    "suit first, numbered": lines("PH,BH", lambda c: c.hands(lambda k: k.suit + number(k), "")),
    "run together": lines("punto,banco", lambda c: c.hands(join="")),
    "ranks run together": lines("player,banker", lambda c: c.hands(lambda k: k.rank, "")),
    "points run together": lines("player,banker", lambda c: c.hands(worth, "")),
    "symbols": lines(
        "闲,庄", lambda c: c.hands(lambda k: k.rank + "♣♦♥♠"["cdhs".index(k.suit)] + "\ufe0f")
    ),
    "0 for ten": lines("playerHand,dealerHand", lambda c: c.hands().replace("10", "0").upper()),
    "words": lines(
        "Player;Banker",
        lambda c: c.hands(
            lambda k: f"{RANK_NAMES.get(k.rank, k.rank)} of {SUIT_NAMES[k.suit]}", ", ", ";"
        ),
    ),
    "python tuples": lines(
        "Player\tBanker", lambda c: "\t".join(str([tuple(k) for k in h]) for h in (c.p, c.b))
    ),
    "objects in cells": lines(
        "Player|Banker",
        lambda c: "|".join(json.dumps([as_object(k) for k in h]) for h in (c.p, c.b)),
    ),
    "totals shown": lines("Player,Banker", lambda c: f"{c.hands(between=f' ({c.pt}),')} ({c.bt})"),
    **{
        f"none is {none!r}": lines(SEATS, lambda c, none=none: c.seats(number, none))
        for none in ("", "-1", "NONE", "0", "nan")
    },
    "zero beside points": lines(SEATS, lambda c: c.seats(worth, "0")),
    "decimal points": lines(SEATS, lambda c: c.seats(lambda k: worth(k) + ".0", "")),
    "from zero": lines(
        ",".join(f"{s}_card_{n}" for s in ("player", "banker") for n in range(3)),
        lambda c: c.seats(str, ""),
    ),
    "third apart": lines(
        "player_initial,player_third,banker_initial,banker_third",
        lambda c: ",".join(f"{h[0]} {h[1]},{''.join(map(str, h[2:]))}" for h in (c.p, c.b)),
    ),
    "dealing order": lines(
        "c1,c2,c3,c4,c5,c6,w", lambda c: ",".join([*map(str, c.order), "", ""][:6]) + f",{c.w}"
    ),
    "dealing order in a cell": lines(
        "cards,result", lambda c: f"{' '.join(map(str, c.order))},{c.w}"
    ),
    "two each, then the thirds": lines(
        "c1,c2,c3,c4,c5,c6",
        lambda c: ",".join(map(str, [*c.p[:2], *c.b[:2], *c.order[4:], "", ""][:6])),
    ),
    "ranks from zero": lines(SEATS, lambda c: c.seats(lambda k: str(int(number(k)) - 1), "")),
    "0-51 by rank": lines(
        "player,banker",
        lambda c: c.hands(lambda k: str(4 * int(number(k)) - 4 + "cdhs".index(k.suit))),
    ),
    "a row for each hand": lines(
        "game,side,cards,total,winner",
        by_hand(
            lambda c, side, hand, total: f"{c.n},{side},{' '.join(map(str, hand))},{total},{c.w}"
        ),
    ),
    "a row for each card": lines(
        "round,to,card",
        by_hand(lambda c, side, hand, _: "\n".join(f"{c.n},{side},{k}" for k in hand)),
    ),
    "json in a cell": lines("id\tpayload", lambda c: f"{c.n}\t{json.dumps(c.record())}"),
    "json in a string": lines(
        "", lambda c: json.dumps({"level": "info", "msg": json.dumps(c.record())})
    ),
    "json, a comma too many": json.dumps(RECORDS, indent=1)[:-1] + ",]",
    "lists with no quotes": lines(
        "n,player,banker", lambda c: f"{c.n},[{c.hands(join=', ', between='],[')}]"
    ),
    "box lines": lines(
        "│ Player │ Banker │\n├────┼────┤", lambda c: f"│ {c.hands(between=' │ ')} │"
    ),
    "coded winners beside cards": lines("p,b,res", lambda c: f"{c.hands()},{'btp'.index(c.w[0])}"),
    "dragons listed apart": lines(
        "p,b,outcome",
        lambda c: f"{c.hands()},{'Dragon 7' if (c.w, c.bt, len(c.b)) == ('banker', 7, 3) else c.w}",
    ),
    "comments and tallies": lines(
        "n,player,banker,winner",
        lambda c: (
            f"{c.n},{c.hands()},{c.w}"
            + "\n# so far\nBanker: 31, Player: 40\nTotal,80,," * (c.n % 80 == 0)
        ),
    ),
    "broken header": lines('"Player\ncards","Banker\ncards"', Coup.hands),
    "title and footer": "Baccarat results,\n\n"
    + lines("player,banker", Coup.hands)
    + "\nTotal,300\n",
    "no header": lines("", lambda c: f"{c.n},{c.hands()},{c.w}"),
    "markdown": lines("| Player | Banker |\n|---|---|", lambda c: f"| {c.hands(between=' | ')} |"),
    "two bets a coup": lines(
        "round,player,banker,bet", lambda c: f"{c.n},{c.hands()},tie\n{c.n},{c.hands()},banker"
    ),
    "logfmt": lines(
        "",
        lambda c: (
            f"2026-01-05 12:00:01 INFO shoe={c.shoe} player={c.hands(join=',', between=' banker=')} winner={c.w}"
        ),
    ),
    "paragraphs": lines(
        "",
        lambda c: (
            f"Round {c.n}\nPlayer's hand: {c.hands(between=chr(10) + 'Banker hand: ')}\nResult: {c.w} wins!\n"
        ),
    ),
    "coloured": lines(
        "", lambda c: f"Player: {c.hands(between=' | Banker: ')} | Winner: \x1b[31m{c.w}\x1b[0m"
    ),
    "totals after =": lines(
        "",
        lambda c: (
            f"Hand {c.n} | Player: {c.hands(between=f' = {c.pt} | Banker: ').upper()} = {c.bt} | Winner: {c.w}"
        ),
    ),
    "totals in brackets": lines(
        "",
        lambda c: (
            f"--- Round {c.n} ---\nPlayer hand: {c.hands(between=f' (Total: {c.pt})' + chr(10) + 'Banker hand: ')} (Total: {c.bt})\n{c.w} wins {c.pt} to {c.bt}"
        ),
    ),
    "printed again": lines(
        "",
        lambda c: (
            f"Player: {c.p[0]} {c.p[1]}\nBanker: {c.b[0]} {c.b[1]}\nPlayer: {c.hands(between=chr(10) + 'Banker: ')}\nWinner: {c.w}"
        ),
    ),
    "draws apart": lines(
        "",
        lambda c: (
            f"Game {c.n}\nPlayer cards: {c.p[0]} {c.p[1]}\nBanker cards: {c.b[0]} {c.b[1]}"
            + "".join(
                f"\n{s} draws: {k}" for s, h in (("Player", c.p), ("Banker", c.b)) for k in h[2:]
            )
        ),
    ),
    "versus": lines(
        "", lambda c: f"Round {c.n}: Player [{c.hands(between='] vs Banker [')}] -> {c.w}"
    ),
    "numpy lists": lines(
        "player;banker",
        lambda c: ";".join(str([np.int64(k.points) for k in h]) for h in (c.p, c.b)),
    ),
    "reprs": lines("player;banker", lambda c: f"{c.p};{c.b}"),
    "aligned": pd.DataFrame(deal(300, seed=2)).to_string(col_space=14) + "\n",
    "a row for each user": lines(
        "ref,user,player,banker", lambda c: f"G{c.n},x,{c.hands()}\nG{c.n},y,{c.hands()}"
    ),
    "shoe numbers reused": lines(
        "shoe,hand,player,banker",
        lambda c: f"1,{sum(k.shoe == c.shoe for k in COUPS[: c.n])},{c.hands()}",
    ),
    "events": lines(
        "",
        lambda c: (
            json.dumps({"player": f"{c.p[0]} {c.p[1]}", "banker": f"{c.b[0]} {c.b[1]}"})
            + "\n"
            + json.dumps(c.record())
        ),
    ),
    "after a logger's prefix": lines("", lambda c: f"12:00:01,123 [INFO] {json.dumps(c.record())}"),
    "json, hands by side": json.dumps(
        [
            {"hands": [{"side": s, "cards": c.record()[s]} for s in ("banker", "player")]}
            for c in COUPS
        ]
    ),
    "json": json.dumps(RECORDS, indent=1),
    "json, fenced": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "json, a record a line": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "json, keyed": json.dumps({f"hand_{n}": record for n, record in enumerate(RECORDS)}),
    "json, twice": json.dumps(
        {"road": [c.w for c in COUPS], "games": RECORDS, "copy": RECORDS, "stats": COUNTS}
    ),
    "json, objects": json.dumps(
        [
            {
                "history": before(c),
                "player": {"cards": list(map(as_object, c.p)), "score": c.pt},
                "banker": {"cards": list(map(as_object, c.b)), "score": c.bt},
            }
            for c in COUPS
        ]
    ),
    "json lines of shoes": "".join(
        json.dumps({"shoe": s[0].shoe, "coups": [c.record() for c in s]}) + "\n" for s in shoes()
    ),
    "printed dicts": lines("", lambda c: str(c.record())),
    **{
        f"pandas {orient}": pd.DataFrame(RECORDS).to_json(orient=orient)
        for orient in ("columns", "split", "index", "table")
    },
}
WITHOUT_CARDS = {
    "enum": lines("outcome", lambda c: f"Outcome.{c.w.upper()}_WIN"),
    "one a line": lines(
        "", lambda c: {"banker": "Banko", "player": "punto wins", "tie": "Égalité"}[c.w]
    ),
    "chinese": lines("局,结果", lambda c: f"{c.n},{['庄赢', '闲胜', '和局']['bpt'.index(c.w[0])]}"),
    "bet and previous": lines(
        "bet,prev_result,x", lambda c: f"{COUPS[-c.n].w},{COUPS[c.n - 2].w},{c.w}"
    ),
    "history beside": lines("history,w", lambda c: f"{''.join(before(c))},{c.w}"),
    "history within": lines("", lambda c: json.dumps({"history": before(c), "winner": c.w})),
    "a column that follows the winner": lines(
        "winner,x", lambda c: f"{c.w},{len(c.w) * ord(c.w[0])}"
    ),
    "a column that follows the stake": lines(
        "winner,x", lambda c: f"{c.w},{ord(c.w[0]) * (1 + c.n // 3 % 2)}"
    ),
    "final totals": lines(
        "player_total,banker_total,player_final,banker_final,w",
        lambda c: f"{naive.total(c.p[:2])},{naive.total(c.b[:2])},{c.pt},{c.bt},{c.w}",
    ),
    "totals and flags": lines(
        "player_score,banker_score,player_wins,banker_wins,tie",
        lambda c: f"{c.pt},{c.bt}," + ",".join(str(c.w == w) for w in ("player", "banker", "tie")),
    ),
    "a Counter": f"{Counter(COUNTS)}\n",
    "shares of so many": f"Results after 300 games:\nBanker wins: {B / 3:.2f}%\nPlayer wins: {P / 3:.2f}%\nTies: {T / 3:.2f}%\n",
    "growing history": lines("", lambda c: "".join(k.w[0] for k in COUPS[: c.n])),
    "totals": lines("PT BT", lambda c: f"  {c.pt}   {c.bt}"),
    "totals and a flag": lines("player,banker,tie", lambda c: f"{c.pt},{c.bt},{int(c.w == 'tie')}"),
    "flags": lines(
        "banker_win,player_win,tie",
        lambda c: ",".join(str(c.w == w) for w in ("banker", "player", "tie")),
    ),
    "running totals": lines(
        "n,banker,player,tie",
        lambda c: (
            f"{c.n},"
            + ",".join(
                str(sum(k.w == w for k in COUPS[: c.n])) for w in ("banker", "player", "tie")
            )
        ),
    ),
    "running totals by shoe": "banker,player,tie\n"
    + "".join(
        ",".join(str(sum(k.w == w for k in s[: n + 1])) for w in ("banker", "player", "tie")) + "\n"
        for s in shoes()
        for n in range(len(s))
    ),
    "counts and their average": f"B,P,T\n{B - 31},{P - 20},{T - 5}\n31,20,5\n{B / 2},{P / 2},{T / 2}\n",
    "numbered lines": lines("", lambda c: f"Hand {c.n}: {c.w.title()} wins"),
    "labelled roads": "".join(f"Shoe {s[0].shoe}: {''.join(c.w[0] for c in s)}\n" for s in shoes()),
    "road cells": "shoe,results\n"
    + "".join(f"{s[0].shoe},{''.join(c.w[0] for c in s)}\n" for s in shoes()),
    "road with commas": ",".join(c.w for c in COUPS),
    "json winners": json.dumps([[c.w for c in s] for s in shoes()]),
    "json counts": json.dumps(
        {"seed": 5, "results": {"bankerWins": B, "playerWins": P, "ties": T}}
    ),
    "long summary": f"outcome,count,share\nBanker,{B},0.5\nPlayer,{P},0.4\nTie,{T},0.1\nTotal,300,1\n",
    "summary with shares": f"Hands: 300\nBanker: {B} (45.0%)\nPlayer: {P} (45.0%)\nTie: {T} (10.0%)\nBanker pairs: 9\n",
    "summary in words": f"Banker won {B} times.\nPlayer won {P} times.\nThere were {T} ties.\n",
    "summary on one line": f"Banker: {B}, Player: {P}, Tie: {T}",
    "summary without ties": f"Total hands: 300\nBanker wins: {B}\nPlayer wins: {P}\n",
    "a row of sums": f"shoe,B,P,T\n1,{B - 30},{P - 20},{T - 5}\n2,30,20,5\nTotal,{B},{P},{T}\n",
    "log with its summary": lines("", lambda c: f"Round: {c.n}, Winner: {c.w}")
    + f"Banker wins: {B}\nPlayer wins: {P}\nTies: {T}\n",
}
CLEAN = lines("shoe,player,banker,winner", lambda c: f"{c.shoe},{c.hands()},{c.w}")
