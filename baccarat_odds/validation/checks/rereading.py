"""Other readings of a log. If one would make it legal, the fault may be ours."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...engine.layout import BANKER, NO_CARD, PLAYER, THIRDS, Array, draws_due, totals_of
from ...game.rules import Drawing
from ..reading.cells import BLANK
from ..reading.columns import Plan
from ..reading.evidence import KINDS, Evidence, seat_in_order
from .replay import illegal_coups, wrong_draws

_SWAP = [*BANKER, *PLAYER]


def legal_readings(evidence: Evidence, plan: Plan, drawing: Drawing) -> dict[str, bool]:
    """The other readings under which every coup is legal, and whether ours was only a guess."""
    return {
        words: guess
        for words, other, guess in _readings(evidence, plan, drawing)
        if not illegal_coups(drawing, other)
    }


def _readings(e: Evidence, plan: Plan, drawing: Drawing) -> Iterator[tuple[str, Evidence, bool]]:
    logged_totals, logged_winner = (e.totals >= 0).any(), (e.winner >= 0).any()
    in_order = bool({"cards", "card_1"} & plan.guessed)
    if logged_winner:
        swapped = np.where((e.winner == 0) | (e.winner == 1), 1 - e.winner, e.winner)
        words = "its winners name Player for Banker and Banker for Player (see --labels)"
        yield words, replace(e, winner=swapped), False
    if "winner" in plan.guessed:
        words = (
            f"column {plan.roles['winner']!r} is not the winner (leave it out: --columns winner=)"
        )
        yield words, replace(e, winner=np.full_like(e.winner, BLANK)), True
    if logged_totals:
        reduced = np.where(e.totals >= 0, e.totals % 10, BLANK)
        yield (
            "its totals are sums not yet cut to their last digit",
            replace(e, totals=reduced),
            False,
        )
        words = "its two totals are the other way round (see --columns)"
        yield words, replace(e, totals=e.totals[::-1]), False
    if not e.has_cards.any():
        return

    words = "Player's and Banker's cards are the other way round (see --columns)"
    yield words, replace(e, codes=e.codes[_SWAP]), in_order
    if logged_totals:
        yield words, replace(e, codes=e.codes[_SWAP], totals=e.totals[::-1]), in_order
        starts = np.array([totals_of(e.cards, PLAYER[:2]), totals_of(e.cards, BANKER[:2])])
        if (starts == e.totals)[:, e.has_cards].all():
            words = "its totals are of the first two cards (--columns player_total=,banker_total=)"
            yield words, replace(e, totals=np.full_like(e.totals, BLANK)), False
    for words, codes in _reseated(e.codes, drawing, in_order):
        yield words, replace(e, codes=codes), in_order
    if e.codes.max() < 14:
        for words, ranks in {
            "its ranks count from 0 for an ace (--labels 0=A,1=2,...)": [*range(1, 14), 13],
            "its ranks count from 0 for a two (--labels 0=2,1=3,...)": [*range(2, 14), 1, 1],
            "11 is an ace (--labels 11=A)": [*range(11), 1, 12, 13],
        }.items():
            yield words, replace(e, codes=np.array([*ranks, NO_CARD], np.int8)[e.codes]), True

    thirds = e.codes[list(THIRDS)][:, e.has_cards] != NO_CARD
    if logged_totals or logged_winner or thirds.all():
        trimmed = e
        for hand, seat in enumerate(THIRDS):
            codes = trimmed.codes.copy()
            codes[seat, ~draws_due(drawing, trimmed.cards)[hand]] = NO_CARD
            trimmed = replace(e, codes=codes)
        yield "the third cards that were not due are left over, and were not played", trimmed, False
    if not thirds.any():
        both = replace(e, codes=np.full_like(e.codes, NO_CARD))
        dealt = replace(e, winner=np.full_like(e.winner, BLANK)).best_winner
        if ((e.winner >= 0) & (e.winner != dealt)).any() or (e.totals > e.best_totals).any():
            yield "it shows only each hand's first two cards (see --columns)", both, False


def _reseated(codes: Array, drawing: Drawing, in_order: bool) -> Iterator[tuple[str, Array]]:
    # Each coup takes whichever choice of third cards makes it legal.
    illegal = np.logical_or(*wrong_draws(drawing, KINDS[codes]))
    if illegal.mean() > 0.1 and not in_order:
        best = codes.copy()
        for turns in product(range(3), repeat=2):
            turned = codes.copy()
            for hand, turn in zip((PLAYER, BANKER), turns):
                drew = codes[hand[2]] != NO_CARD
                turned[list(hand)] = np.where(
                    drew, np.roll(codes[list(hand)], turn, 0), codes[list(hand)]
                )
            best = np.where(np.logical_or(*wrong_draws(drawing, KINDS[turned])), best, turned)
        yield "its hands are sorted or reversed, and not in the order dealt", best
    if in_order:
        only_sixth = codes[2] == NO_CARD
        fifth, sixth = (
            np.where(only_sixth, codes[5], codes[2]),
            np.where(only_sixth, NO_CARD, codes[5]),
        )
        six = np.array([codes[0], codes[3], codes[1], codes[4], fifth, sixth])
        for words, order in {
            "Player's two cards come first, then Banker's": [0, 2, 1, 3, 4, 5],
            "Banker's cards come first": [1, 0, 3, 2, 4, 5],
        }.items():
            yield (
                f"{words} (name the columns player_1 to banker_3 in --columns)",
                seat_in_order(six[order], drawing),
            )
    elif (codes[[0, 1, 2, 3]] >= 0).all():
        yield (
            "its cards are in dealing order (card_1 to card_6 in --columns)",
            seat_in_order(codes, drawing),
        )
