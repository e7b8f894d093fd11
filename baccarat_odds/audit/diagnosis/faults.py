"""Ways for a dealer to go wrong. Each is a change to his conduct, so any can be combined."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, permutations, product
from typing import Any, Literal, NamedTuple

from ...model.cards import BASE, POINTS, SIDES, TEN_RANKS, WINNERS, Rank, winner_of
from ...model.drawing import STOOD, TOTALS, Drawing, spans
from ...model.seats import BANKER_WINS, PLAYER_WINS, TIE
from ...support.parts import parted
from .conduct import Conduct

Aspect = Literal["draws", "totals", "winner"]
Change = Callable[[Conduct], Conduct]
Verdict = tuple[int, int, int]  # Player's total, Banker's, and the winner who is named


class Fault(NamedTuple):
    name: str  # the cause code
    description: str
    change: Change = lambda conduct: conduct
    aspect: Aspect = "draws"
    rule: str = "see `baccarat-odds rules`"
    verdict: Verdict | None = None  # if that one is all that is wrong
    cells: int = 1  # that are told as one


def _set(**fields: Any) -> Change:
    return lambda conduct: replace(conduct, **fields)


def banker_cells(
    draws: Iterable[tuple[int, int]], stands: Iterable[tuple[int, int]] = ()
) -> Change:
    added, removed = frozenset(draws), frozenset(stands)

    def change(conduct: Conduct) -> Conduct:
        cells = conduct.drawing.banker - removed | added
        return replace(conduct, drawing=replace(conduct.drawing, banker=cells))

    return change


def rank_cells(cells: Iterable[tuple[int, int, bool]]) -> Change:
    added = frozenset(cells)
    return lambda conduct: replace(conduct, by_rank=conduct.by_rank | added)


def _verdicts(cells: Iterable[Verdict]) -> Change:
    added = frozenset(cells)
    return lambda conduct: replace(conduct, verdicts=conduct.verdicts | added)


def _worth(values: dict[int, int], **fields: Any) -> Change:
    def change(conduct: Conduct) -> Conduct:
        changed = tuple(values.get(kind, value) for kind, value in enumerate(conduct.values))
        return replace(conduct, values=changed, **fields)

    return change


_NATURAL_ENDS = "a natural on either side ends the coup"
_THIRD_CARD = "the rule goes by Player's third card"
_HIGHER_WINS = "the higher total wins"
_LAST_DIGIT = "a total is the sum's last digit"


def _fault(
    name: str, description: str, rule: str, aspect: Aspect = "draws", **conduct: Any
) -> Fault:
    return Fault(name, description, _set(**conduct), aspect, rule)


def _read_with(name: str, card: str, reads: str) -> Fault:
    return _fault(name, f"Banker's table is read with {card}", _THIRD_CARD, reads=reads)


_of_winners = partial(Fault, aspect="winner", rule=_HIGHER_WINS)


def _no_draws(conduct: Conduct) -> Conduct:
    return replace(conduct, drawing=Drawing(frozenset(), frozenset(), conduct.drawing.printed))


def _every_draw(conduct: Conduct) -> Conduct:
    drawing = replace(conduct.drawing, player=frozenset(POINTS))
    return replace(conduct, drawing=drawing, naturals="neither", follows_player=True)


OWN_THIRD = _read_with("own-card-for-third", "his own third card", "own third")
# Faults found in public simulators. The counts are tried against these.
KNOWN = (
    _fault("naturals-ignored", "Naturals do not end the coup", _NATURAL_ENDS, naturals="neither"),
    _read_with(
        "final-total-for-third-card", "Player's final total, not his third card", "final total"
    ),
    Fault("no-third-cards", "No hand ever has three cards", _no_draws),
    Fault(
        "banker-stands-on-4-and-5",
        "Banker stands on 4 and 5 when Player stood",
        banker_cells([], [(4, STOOD), (5, STOOD)]),
        rule="the rule is to draw",
    ),
    Fault(
        "banker-copies-player",
        "Banker draws only on 0-5, whatever Player drew",
        banker_cells(product(range(6), POINTS), product(TOTALS, POINTS)),
        rule=_THIRD_CARD,
    ),
    Fault("banker-draws-on-6", "Banker draws on 6 when Player stood", banker_cells([(6, STOOD)])),
    _fault(
        "three-card-natural",
        "Player's three-card 8 or 9 is treated as a natural",
        "only two cards make a natural",
        three_card_natural=True,
    ),
    Fault(
        "banker-draws-on-4-against-ten", "Banker draws on 4 against a ten", banker_cells([(4, 0)])
    ),
    Fault(
        "misprinted-table",
        "Banker draws on 3 only against an 8, and on 4 against 0, 1, 8 and 9",
        banker_cells([(3, 8), *product([4], (0, 1, 8, 9))], product((3, 4), POINTS)),
        rule="those are the cards that he stands against",
    ),
    Fault(
        "second-card-for-third",
        "Player's second card is used as his third when he stood",
        _set(reads="second"),
        rule="when Player stood, Banker goes by his own total alone",
    ),
    OWN_THIRD,
    _read_with("own-second-card-for-third", "his own second card", "own second"),
    _fault("naturals-tie", "Any two naturals tie", "9 beats 8", "winner", naturals_meet="in a tie"),
    _of_winners(
        "tallies-swapped", "Banker and Player tallies are swapped", _set(swaps_winners=True)
    ),
)

_left_over = partial(_fault, "left-over-cards", rule="log no card where none was drawn")
LEFT_OVER = _left_over("Third cards are left over from the coup before", leftovers="stale")
ALWAYS_FULL = _left_over(
    "Third cards that were not due are logged, but not counted", leftovers="undue"
)
_total_slip = partial(_fault, aspect="totals", rule="a total is its own hand's sum, cut to a digit")
# Slips in the log. The coups themselves may have been dealt rightly.
SLIPS = (
    LEFT_OVER,
    ALWAYS_FULL,
    _total_slip("uncut-totals", "Totals are logged above 9, as whole sums would be", logs="sums"),
    _total_slip("starting-totals", "Totals are logged before the third cards", logs="starts"),
    _total_slip("totals-swapped", "Each total is logged for the other hand", logs="swapped totals"),
)


def _naturals() -> Iterator[Fault]:
    for side, other in permutations(SIDES):
        what = f"{other.title()}'s natural does not end the coup"
        yield _fault("one-sided-naturals", what, _NATURAL_ENDS, naturals=side)


def _by_third_card() -> Iterator[Fault]:
    """Whole columns of Banker's table, for a rank or for a value."""
    thirds = {f"a {rank.symbol}": [rank.value] for rank in TEN_RANKS}
    thirds |= {"a face": list(TEN_RANKS[1:])}
    plays = {
        "never draws": (),
        "always draws": TOTALS,
        "draws on 0-5, as if Player stood,": range(6),
    }
    for play, totals in plays.items():
        for name, ranks in thirds.items():
            cells = [(start, int(rank), start in totals) for start in TOTALS for rank in ranks]
            rule = "10, J, Q and K are all worth 0, and are played alike"
            what = f"Banker {play} against {name}"
            yield Fault("rank-as-third-card", what, rank_cells(cells), rule=rule)
        for points in POINTS:
            change = banker_cells(product(totals, [points]), product(TOTALS, [points]))
            yield Fault("banker-column", f"Banker {play} against a card worth {points}", change)
    for stands_on in range(len(TOTALS) + 1):
        change = banker_cells(product(range(stands_on), POINTS), product(TOTALS, POINTS))
        play = f"draws only on {spans(range(stands_on))}" if stands_on else "stands"
        if stands_on != 6:  # which is a known fault
            what = f"Banker {play}, whatever Player drew"
            yield Fault("banker-ignores-third-card", what, change, rule=_THIRD_CARD)
        if stands_on not in (4, 5, 6, 7):  # which is right, a known fault, or one cell
            change = banker_cells(product(range(stands_on), [STOOD]), product(TOTALS, [STOOD]))
            what = f"Banker {play} when Player stood"
            yield Fault(
                "banker-column", what, change, rule="he draws on 0-5, if no hand is a natural"
            )


def _card_values() -> Iterator[Fault]:
    def fault(what: str, rule: str, change: Change) -> Fault:
        return Fault("card-value", what, change, "totals", rule)

    for rank, value in product(Rank, POINTS):
        if value != rank.points:
            article = "An" if rank in (Rank.ACE, Rank.EIGHT) else "A"
            what = f"{article} {rank.symbol} is counted as {value}"
            yield fault(what, f"it is worth {rank.points}", _worth({rank: value}))
    faces, nothing = TEN_RANKS[1:], "tens and faces are worth 0"
    by_number = _worth({rank: rank - BASE for rank in faces})
    as_13 = partial(fault, "J, Q and K are counted as 11, 12 and 13", nothing)
    yield as_13(by_number)
    # As a third card, 12 or 13 may be left uncut, and is then no 2 or 3.
    beyond_7 = rank_cells((4, rank, False) for rank in faces)
    yield as_13(lambda conduct: beyond_7(by_number(conduct)))
    groups = {"Faces are": faces, "Tens and faces are": (0, *TEN_RANKS)}
    for value, (some, ranks) in product(POINTS[1:], groups.items()):
        yield fault(f"{some} counted as {value}", nothing, _worth(dict.fromkeys(ranks, value)))
    cuts = {"never": "sums are never cut", "once": "ten is taken off a sum only once"}
    cuts["to ten"] = "a sum of 10 or 20 is left at 10"
    for cut, words in cuts.items():
        uncut = partial(Fault, "uncut-sums", aspect="totals", rule=_LAST_DIGIT)
        yield uncut(words.capitalize(), _set(cut=cut))
        for some, ranks in {"A 10 is": (Rank.TEN,), "Tens and faces are": (0, *TEN_RANKS)}.items():
            change = _worth(dict.fromkeys(ranks, BASE), cut=cut)
            yield uncut(f"{some} counted as ten, and {words}", change)


def given_wrongly(verdicts: Sequence[Verdict]) -> str:
    """Of verdicts that name one winner: "Player 9 against Banker 0-8 is given as tie"."""

    def against(total: int) -> str:
        return spans(banker for player, banker, _ in verdicts if player == total)

    players = parted(sorted({player for player, _, _ in verdicts}), against)
    cases = [f"Player {spans(some)} against Banker {against(some[0])}" for some in players]
    more = ", among others," if len(cases) > 2 else ""
    return f"{' or '.join(cases[:2])}{more} is given as {WINNERS[verdicts[0][2]]}"


def _comparisons() -> Iterator[Fault]:
    fault = partial(_of_winners, "comparison")
    for player, banker, named in product(POINTS, POINTS, range(len(WINNERS))):
        if WINNERS[named] != winner_of(player, banker):
            verdict = player, banker, named
            yield fault(given_wrongly([verdict]), _verdicts([verdict]), verdict=verdict)
    yield fault("9 against 8 is called a tie", _verdicts([(9, 8, TIE), (8, 9, TIE)]))
    for side in (BANKER_WINS, PLAYER_WINS):
        ties = _verdicts((total, total, side) for total in POINTS)
        yield fault(f"Ties are given to {WINNERS[side].title()}", ties, rule="equal totals tie")
    yield fault("The first two cards decide the winner", _set(compares="starts"))
    uncounted = "Cards drawn after a natural do not count towards the winner"
    yield fault(uncounted, _set(compares="naturals"), rule="they should not be drawn at all")
    yield fault("The hands' whole sums are compared", _set(compares="sums"), rule=_LAST_DIGIT)
    for first, other in permutations(SIDES):
        what = f"{first.title()}'s natural wins whatever {other.title()} holds"
        yield fault(what, _set(naturals_meet=first))
    above_three = _set(naturals_meet="above three cards")
    yield fault("A natural beats an equal three-card total", above_three)


def general_faults() -> Iterator[Fault]:
    """Every fault beyond one cell. Of two that explain as much, the first is chosen."""
    yield from chain(_by_third_card(), _naturals(), KNOWN, SLIPS, _card_values(), _comparisons())
    what = "Banker draws whenever Player did"
    yield _fault("banker-follows-player", what, _THIRD_CARD, follows_player=True)
    yield _read_with("first-total-for-third-card", "Player's two-card total", "first total")
    yield Fault("always-draws", "Both hands always take a third card", _every_draw)
