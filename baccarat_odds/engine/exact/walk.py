"""`coups`: every coup in turn, by a recursive walk."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, Unpack

from ...model.cards import MOST_CARDS, SIDES, Cards, Hand, Winner, total, winner_of
from ...model.drawing import Drawing, Held
from ...model.keywords import Keywords, takes_keywords
from ...model.rules import RulesLike, rules_or_default
from ...model.shoe import Shoe, after, sequences, shoe_or_default
from ...support.rows import CoupRows


def walk(
    next_turn: Drawing, counts: list[int], taken: int, player: Hand, banker: Hand, ways: int = 1
) -> Iterator[tuple[Hand, Hand, int]]:
    """Every way to finish a coup, with the number of ways to deal it from `counts`.

    Dealing a card lowers its count by `taken`: 1, or 0 with replacement.
    """
    turn = next_turn(player, banker)
    if turn is None:
        yield player, banker, ways
        return
    for points, count in enumerate(counts):
        if count:
            hands = ((*player, points), banker) if turn == "player" else (player, (*banker, points))
            counts[points] -= taken
            yield from walk(next_turn, counts, taken, *hands, ways * count)
            counts[points] += taken


class Coup(NamedTuple):
    """A finished coup, by points.

    - `player`, `banker`: the points of each hand's cards.
    - `player_total`, `banker_total`, `winner`: how it ends.
    - `ways`, `probability`: the six-card sequences that deal it, and their share of all.
    """

    player: Hand
    banker: Hand
    ways: int
    probability: Fraction

    @property
    def player_total(self) -> int:
        return total(self.player)

    @property
    def banker_total(self) -> int:
        return total(self.banker)

    @property
    def winner(self) -> Winner:
        return winner_of(self.player_total, self.banker_total)


@takes_keywords
def coups(
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    player: Cards = (),
    banker: Cards = (),
    **keywords: Unpack[Keywords],
) -> CoupRows[Coup]:
    """Every reachable coup by points, each with its exact probability, as `CoupRows`.

    - `player`, `banker`: cards that the hands already hold. They come out of the shoe.

    >>> [coup.winner for coup in coups(player="4 5", banker="K 8")]
    ['player']
    """
    game = rules_or_default(rules).in_force
    held = Held.read(player, banker, game.drawing)
    rest = after(shoe_or_default(shoe, game.shoe), held.cards)
    known = len(held.cards)
    printed = {side: (card.points,) for side, card in game.drawing.printed}
    first, second = (hand or printed.get(side, ()) for side, hand in zip(SIDES, held.points))
    # A coup of four or five cards is padded to six with any of the cards left.
    padding = {
        used: sequences(rest, MOST_CARDS - used, used - known)
        for used in range(known, MOST_CARDS + 1)
    }

    def every() -> Iterator[Coup]:
        taken = 0 if rest.replacement else 1
        for player, banker, ways in walk(game.drawing, list(rest.counts), taken, first, second):
            padded = ways * padding[len(player) + len(banker) - len(printed)]
            yield Coup(player, banker, padded, Fraction(padded, padding[known]))

    ending = ["player_total", "banker_total", "winner"]
    return CoupRows(every, ["player", "banker", *ending, "ways", "probability"])
