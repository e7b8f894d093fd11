"""The ways to deal several two-card hands, each followed by a possible third card."""

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement, permutations

import numpy as np

from ..engine.arrays import Ints, Ways
from ..engine.exact.weights import Polynomial, Terms, integer_type, weigh
from ..model.cards import BASE, NATURAL, POINTS, Hand, card_of, total
from ..model.shoe import Shoe, after
from ..support.errors import choose

FREE_CHOICE = 5  # Player draws below this total, stands above it, and chooses on it


def hands_told_apart(uses: str) -> list[Hand]:
    """The two-card hands that a side tells apart: (total,) or (lower, higher), by total."""
    if choose(uses, ("total", "cards"), "information model") == "total":
        return [(points,) for points in POINTS]
    return sorted(combinations_with_replacement(POINTS, 2), key=total)


def hand_ways(shoe: Shoe, hands: Sequence[list[Hand]]) -> Ways:
    """The ways, with an axis for each hand and then one for each third card's points."""
    count, shape, pairs = len(hands), tuple(map(len, hands)), hands_told_apart("cards")
    dealt = np.indices([len(pairs)] * count).reshape(count, -1)  # each hand's place among the pairs
    lower, higher = np.array(pairs, np.int8).T.take(dealt, axis=1)
    terms = Terms.of(np.vstack([lower, higher]), 2 ** (lower != higher).sum(axis=0))
    places = ([known.index(p if p in known else (total(p),)) for p in pairs] for known in hands)
    seen = list(map(np.take, places, dealt))
    starts = Polynomial(terms, np.ravel_multi_index(seen, shape), math.prod(shape))

    # The order of dealing does not matter, so take the third cards out first.
    ways = np.zeros(shape + (BASE,) * count, integer_type(shoe.size ** (3 * count)))
    for thirds in combinations_with_replacement(POINTS, count):
        if thirds_ways := int(weigh(np.array(thirds)[:, None], shoe)[0]):
            rest = starts.ways(after(shoe, map(card_of, thirds))).reshape(shape) * thirds_ways
            for order in set(permutations(thirds)):
                ways[(slice(None),) * count + order] = rest
    return ways


def showdown(player: Sequence[int], banker: Sequence[int]) -> Ints:
    """The sign of Player's result from these starting totals.

    Its axes: Player stands or draws, Banker stands or draws, the two starts, the two third cards.
    A natural on either side settles it on two cards.
    """
    move = [0, 1]
    p_draws, b_draws, p, b, p_third, b_third = np.ix_(move, move, player, banker, POINTS, POINTS)
    live = (p < NATURAL) & (b < NATURAL)
    player_total = (p + live * p_draws * p_third) % BASE
    banker_total = (b + live * b_draws * b_third) % BASE
    return np.asarray(np.sign(player_total - banker_total))
