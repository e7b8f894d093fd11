"""The naive dealer with faults written into him, and his logs."""

import random

import naive
import pandas as pd

ROWS = naive.STANDARD["banker_draws"]


def faulty(cards, *faults):
    """The naive dealer with faults written into him. Gives the hands, totals and winner."""

    worth = {"J": 1} if "jack" in faults else {}
    if "faces by number" in faults:
        worth = {"J": 11, "Q": 12, "K": 13}

    def total(hand):
        points = sum(worth.get(card.rank, card.points) for card in hand)
        if "third face is 1" in faults and hand[2:] and hand[2].rank in "JQK":
            points += 1
        if "never cut" in faults:
            return points
        return 10 if "ten stays" in faults and points in (10, 20) else points % 10

    player, banker, rest = [cards[0], cards[2]], [cards[1], cards[3]], list(cards[4:])
    naturals = total(player) in (8, 9), total(banker) in (8, 9)
    if "always draws" in faults:
        player, banker = player + rest[:1], banker + rest[1:]
    elif not any(naturals) or "naturals ignored" in faults:
        draws = total(banker) <= 5
        is_high = "16 is 0" in faults and sum(card.points for card in player) == 16
        if total(player) <= (4 if "stands on 5" in faults else 5) or is_high:
            player.append(rest.pop(0))
            read = rest[:1] if "own card" in faults else player[2:]
            read = player if "final total" in faults else read
            read = player[:2] if "first total" in faults else read
            draws = total(read) in ROWS.get(total(banker), [])
            if worth.get(player[2].rank, 0) > 10:  # which is compared as it stands
                draws = total(banker) <= 3
            draws &= not ("queen" in faults and player[2].rank == "Q")
            draws = total(banker) <= 3 if "no table" in faults else draws
            draws |= "up to 7" in faults and total(banker) <= 7
            draws |= "7 against 2" in faults and (total(banker), total(read)) == (7, 2)
            draws &= not ("3 against 9" in faults and (total(banker), total(read)) == (3, 9))
            draws &= not ("three-card natural" in faults and total(player) >= 8)
            draws &= not (
                "5 by suit" in faults and total(banker) == 5 and str(cards[0])[-1] in "cd"
            )
            draws |= "6 by suit" in faults and total(banker) == 6 and str(cards[0])[-1] in "cd"
            if "own table" in faults and total(banker) in (4, 5, 6):
                draws = (total(player) + total(banker)) % 3 == 0
            draws &= not ("wraps" in faults and total(player) < total(player[:2]))
        elif "copies a stand" in faults:
            draws = False
        elif "up to 7 after a stand" in faults:
            draws = total(banker) <= 7
        elif "6 by suit after a stand" in faults:
            draws |= total(banker) == 6 and str(cards[0])[-1] in "cd"
        banker += rest[:draws]
    p, b = total(player), total(banker)
    tie = (
        p == b
        or ("naturals tie" in faults and all(naturals))
        or ("9 ties 8" in faults and p + b == 17)
        or ("Player's 9 ties" in faults and p == 9)
    )
    if "Banker's natural wins" in faults and naturals[1]:
        return player, banker, p, b, "banker"
    if "natural decides" in faults and any(naturals):
        return player, banker, p, b, naive.winner(player[:2], banker[:2])
    return player, banker, p, b, "tie" if tie else "player" if p > b else "banker"


def log_of(*faults, coups=4_000, shoe=naive.DECK * 8):
    shuffler = random.Random(1)
    rows = (faulty(shuffler.sample(shoe, 6), *faults) for _ in range(coups))
    texts = [[" ".join(map(str, p)), " ".join(map(str, b)), *rest] for p, b, *rest in rows]
    return pd.DataFrame(
        texts, columns=["player", "banker", "player_total", "banker_total", "winner"]
    )


def replay_causes(result):
    return sorted(f.cause for f in result.findings if f.check in ("draws", "totals", "winner"))
