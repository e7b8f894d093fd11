"""The roles that a log's columns can play."""

import re

from ...model.cards import MOST_CARDS, SIDES
from ...support.errors import InputError, choose

SEATS = tuple(f"{side}_{n}" for side in SIDES for n in (1, 2, 3))
DEALT = tuple(f"card_{n + 1}" for n in range(MOST_CARDS))
HANDS = ("player_cards", "banker_cards")
CARDS = (*HANDS, *SEATS, "cards", *DEALT)
TOTALS = ("player_total", "banker_total")
STARTS = ("player_start", "banker_start")
FLAGS = ("banker_won", "player_won", "tied")
PAIRS = ("player_pair", "banker_pair")
NATURALS = ("player_natural", "banker_natural")
# "says_natural" is text that mentions a natural, and "mark:BET" a flag for the coups that BET wins.
MARKS = (*PAIRS, *NATURALS, "natural", "says_natural", "mark")
SO_FAR = ("banker_so_far", "player_so_far", "ties_so_far")  # running counts, beside the coups
TALLIES = ("banker_wins", "player_wins", "ties")
NUMBERING = ("shoe", "table", "coup")

# How a column gives a bet's result. "payout" is whichever of these fits.
PER_BET = ("net", "returned", "winnings", "returned_or_lost", "lost")
UPWARDS = ("balance_upwards", "balance_before_upwards")  # where the newest row is first
RUNNING = ("balance", "balance_before", "net_so_far", *UPWARDS)
# A result is the change from the row above.
BY_THE_ROW_ABOVE = ("balance", "net_so_far", "balance_before_upwards")
LEDGERS = (*PER_BET, *RUNNING)
MONEY = ("bet", "stake", "payout", "commission", *LEDGERS)

# These repeat what other columns say. With a tag, as in "winner:2", so do the first four.
ECHOES = ("winner", *TOTALS, "cards", *STARTS, *FLAGS, "bet_result", *MARKS, *SO_FAR)

ROLES = (
    *("winner", "road", *TOTALS, *CARDS, *NUMBERING, *MONEY),
    *(*STARTS, *FLAGS, "bet_result", *MARKS, *SO_FAR, *TALLIES, "coups", "count"),
)

_ALIASES = {"player_hand": "player_cards", "banker_hand": "banker_cards", "outcome": "winner"}


def parts(role: str) -> tuple[str, str]:
    """A role's kind and its tag: "stake:tie" is the stake on Tie."""
    kind, _, tag = role.partition(":")
    return kind, tag


def tagged(kind: str, tag: str) -> str:
    return f"{kind}:{tag}" if tag else kind


def is_echo(role: str) -> bool:
    kind, tag = parts(role)
    return kind in ECHOES and bool(tag or kind not in ECHOES[:4])


def spelt(role: str) -> str:
    """A role as typed, in its usual spelling. It may be no role at all."""
    kind, tag = parts(role.strip().lower())
    kind = re.sub(r"[ -](?=\w)", "_", kind)
    return tagged(_ALIASES.get(kind, kind), tag.strip())


def is_role(role: str) -> bool:
    return parts(spelt(role))[0] in ROLES


def read_role(role: str) -> str:
    kind, tag = parts(spelt(role))
    if kind == "mark" and not tag:
        raise InputError("The role mark needs a bet, as in mark:dragon-7.")
    kinds = (*MONEY, *ECHOES, *TALLIES) if tag else ROLES
    return tagged(choose(kind, kinds, "column role"), tag)
