"""What a promotional chip is worth, as a share of its face value."""

from fractions import Fraction
from typing import NamedTuple

from .payoff import Payoff


class Promo(NamedTuple):
    """What a promotional chip of 1 is worth in cash, or None if it is never used up.

    Wins are paid in cash, and so is any fee.

    - `free_bet`: a chip that stays on a push, and is gone after a win or a loss.
    - `match_play`: the same, where it must be played beside as much cash.
    - `non_negotiable`: a chip that is played until it is lost.
    """

    free_bet: Fraction | None  # stays on a push, and is gone after a win or a loss
    match_play: Fraction | None  # the same, but must be played beside as much cash
    non_negotiable: Fraction | None  # is played until it is lost


def promo(pays: Payoff, fee: Fraction) -> Promo:
    """From what a stake of 1 is paid, before the fee."""
    decided, cash_bet = pays.win_chance + pays.loss_chance, pays.mean - fee
    free_bet = pays.expected(_cash_from_a_chip) - fee
    lost = chips_lost(pays)
    return Promo(
        free_bet=free_bet / decided if decided else None,
        match_play=(free_bet + cash_bet) / decided if decided else None,
        non_negotiable=(cash_bet + lost) / lost if lost else None,
    )


def _cash_from_a_chip(pay: Fraction) -> Fraction:
    """The chip covers a loss of up to one stake, and cash the rest."""
    return pay if pay > 0 else min(pay + 1, Fraction(0))


def chips_lost(pays: Payoff) -> Fraction:
    """On the average coup, by a bettor whose losses are all paid in chips."""
    return pays.expected(lambda pay: -pay if pay < 0 else 0)
