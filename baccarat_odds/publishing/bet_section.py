"""The math report on one bet: its rules, with a coup on which it wins, its odds and its bands."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from hashlib import blake2b
from statistics import NormalDist
from typing import NamedTuple

from ..coup.assumptions import Assumptions, ratio
from ..coup.odds.returns import BetOdds, price_bet
from ..coup.settling.payoffs import line_ways_each, settle, with_fixed_pays
from ..display.table import Cell, Figure, Table, fraction, line_pay, money, pays, percent
from ..model.bets.words import condition_in_words
from ..model.cards import SIDES, Card, Rank, total, winner_of
from ..model.drawing import Held
from ..model.readings import seats_read
from ..model.rules import own_parameters
from ..model.seats import UNUSED
from ..model.shoe import Detail, after, counts_by, detail, kinds
from ..shoe.removal_effects import Removal
from ..support.errors import InputError
from ..support.numbers import plain
from ..support.titles import title_of, titled

_STAKE = 100
_COUPS = [10**n for n in range(3, 8)]
_LEVELS = (95, 99)
# A mean's distribution is within this times E|X - mean|^3 / (deviation^3 sqrt n) of the normal.
_BERRY_ESSEEN = 0.4748
_MOST_ERROR = 0.05  # beyond which a 95% band might miss twice as often as it says
_MOST_CANCELLED = 0.2  # of the variance, beyond which a band would be over a tenth too wide
_CARDS_A_COUP = 4.94
_COLUMNS = {
    "coups": "Coups",
    "low_95": "95% low",
    "high_95": "95% high",
    "low_99": "99% low",
    "high_99": "99% high",
    "confidence_error": "Confidence off by at most",
}


def rules_table(odds: BetOdds) -> Table:
    """The bet in words, with an example."""
    rows: list[list[Cell]] = [
        [line.label, f"{condition_in_words(line.when)}.", line_pay(line)] for line in odds.bet.lines
    ]
    order = "A coup is paid by the first row that it meets. " if len(rows) > 1 else ""
    fee = f" Every stake is also charged {plain(odds.fee * 100)}%." if odds.fee else ""
    notes = [f"{order}Any other coup loses the stake.{fee}", worked_example(odds)]
    columns = {"event": "Event", "in_words": "When", "paid": "Pays"}
    return Table(titled("How it is paid: {}", odds.name), columns, rows, notes=notes)


def true_odds_table(odds: BetOdds) -> Table:
    settled = 1 - sum(line.probability for line in odds.lines if not line.pays)
    rows: list[list[Cell]] = []
    notes = ["True odds are to 1 against the event, pushes left out."]
    for rule, line in zip(odds.bet.lines, odds.by_line):
        chance = sum((pay.probability for pay in line.pays if pay.pays), Fraction(0))
        against = Figure(ratio(settled - chance, chance), 3)
        paid = line_pay(rule)
        if not isinstance(rule.pays, Fraction):
            paid = Figure(ratio(line.contribution, line.probability), 4).marked(line.is_assumed)
            notes.append("Where a pay varies, its average is shown, to 1.")
        rows.append([line.label, Figure(ratio(1, line.probability), 2), against, paid])
    if not odds.is_assumed:
        notes.append(f"The house edge is exactly {fraction(odds.house_edge).text}.")
    columns = {"event": "Event", "1_in": "1 in", "true_odds": "True odds", "paid_odds": "Paid odds"}
    return Table(
        titled("True and paid odds: {}", odds.name), columns, rows, notes=[*dict.fromkeys(notes)]
    )


def code_tables(assumed: Assumptions) -> list[Table]:
    """Each line as it was computed, and then the game's own parameters."""
    tables = []
    for bet in assumed.bets:
        rows = [[line.label, line.when, _as_code(line_pay(line))] for line in bet.lines]
        columns = {"event": "Event", "condition": "Condition", "paid": "Pays"}
        tables.append(Table(titled("Conditions: {}", bet.name), columns, rows))
    if parameters := own_parameters(assumed.rules):
        rows = [
            [name, money(value).marked(name in assumed.rules.in_force.assumed_names)]
            for name, value in parameters.items()
        ]
        tables.append(Table("Parameters", {"parameter": "Parameter", "value": "Value"}, rows))
    return tables


def _as_code(cell: Cell) -> Cell:
    return str(cell) if isinstance(cell, str) else cell


def worked_example(odds: BetOdds) -> str:
    held = winning_coup(odds)
    if held is None:
        return "This bet cannot win on this shoe, so there is no example of a win."
    settled = settle([odds.bet], replace(odds.assumed, held=held)).joint()
    likeliest, _ = max(settled, key=lambda each: (each[0].pays[0] > 0, settled[each]))
    (pay,), (number,) = likeliest.pays, likeliest.lines
    luck = ", under the likeliest random draws that win," if len(settled) > 1 else ""
    if luck and seats_read(odds.bet.reading) & set(UNUSED):
        luck = ", if the next cards of the shoe are right,"
    fee = f" Its fee of {plain(odds.fee * _STAKE)} is not returned." if odds.fee else ""
    label, paid = odds.by_line[number].label, pays(pay, odds.bet.lines[number].for_one).shown()
    dealt = _dealt(held, with_suits=bool(odds.bet.reading.suits))
    return (
        f"Example. {dealt} That is “{title_of(label)}”, which{luck} pays {paid}. A "
        f"stake of {_STAKE} wins {money(pay * _STAKE).shown()}, and is returned.{fee}"
    )


def winning_coup(odds: BetOdds) -> Held | None:
    """One that meets the likeliest winning line. Each card is one with which it still can."""
    with suppress(InputError):  # where luck has a part in the pay, the line is enough
        odds = price_bet(with_fixed_pays(odds.bet, odds.assumed.rules), odds.assumed)
    wins = [sum(pay.probability for pay in line.pays if pay.pays > 0) for line in odds.by_line]
    if not any(wins):
        return None
    line, shoe, rules = wins.index(max(wins)), odds.assumed.shoe, odds.assumed.rules
    player, banker = ([card for to, card in rules.drawing.printed if to == side] for side in SIDES)
    held = Held.read(player, banker, rules.drawing)
    while side := rules.drawing(*held.points):
        hands = [(*getattr(held, side), card) for card in _cards_to_try(odds, held)]
        tries = (replace(held, **{side: hand}) for hand in hands)
        held = next(one for one in tries if line_ways_each(odds.bet, [shoe], rules, one)[0][line])
    return held


def _cards_to_try(odds: BetOdds, held: Held) -> Iterable[Card]:
    """One of each kind that is left and that the bet tells apart, in a fixed but mixed order."""
    shoe, reading = after(odds.assumed.shoe, held.cards), odds.bet.reading
    level = detail(shoe)
    left = [card for card, count in zip(kinds(level), counts_by(shoe, level)) if count]
    if not reading.suits:
        left = list({card.rank if reading.ranks else card.points: card for card in left}.values())
    return sorted(left, key=lambda card: blake2b(f"{card} {held}".encode()).digest())


def _dealt(held: Held, *, with_suits: bool) -> str:
    totals = [total(hand) for hand in held.points]
    sentences = []
    for name, cards, points in zip(("Player", "Banker"), (held.player, held.banker), totals):
        first, second, *third = (_card_name(card, with_suits) for card in cards)
        draws = f", and draws {third[0]}" if third else ""
        sentences.append(f"{name} has {first} and {second}{draws}, for a total of {points}.")
    winner = winner_of(*totals)
    return " ".join([*sentences, "It is a tie." if winner == "tie" else f"{winner.title()} wins."])


def _card_name(card: Card, with_suit: bool) -> str:
    if card.rank is None:
        return "a ten or face"
    name = card.rank.name.lower()
    if with_suit and card.suit is not None:
        return f"the {name} of {card.suit.name.lower()}"
    return f"{'an' if card.rank in (Rank.ACE, Rank.EIGHT) else 'a'} {name}"


class Band(NamedTuple):
    coups: int
    low_95: float
    high_95: float
    low_99: float
    high_99: float
    confidence_error: float


def cancelled_variance(odds: BetOdds, removal: Removal | None) -> float:
    """Roughly the share of a bet's variance that cancels out over a shoe dealt to its end.

    That is the part which is linear in the cards, since every such shoe holds the same ones.
    """
    if removal is None or not odds.variance:
        return 0
    shoe, effects = odds.assumed.shoe, (removal.by_card or removal.effects).values()
    counts = counts_by(shoe, Detail(len(effects)))
    spread = sum(count * (effect or 0) ** 2 for count, effect in zip(counts, effects))
    return float(spread * (1 + odds.fee) ** 2 / odds.variance) * shoe.size / _CARDS_A_COUP


def bands(odds: BetOdds, removal: Removal | None = None) -> list[Band]:
    """For the return to the player, by the normal approximation. No bands if shoes cancel much."""
    cancelled = cancelled_variance(odds, removal)
    if cancelled > _MOST_CANCELLED:
        return []
    normal = NormalDist()
    too_sure = 2 * (normal.cdf(normal.inv_cdf(0.975) / math.sqrt(1 - cancelled)) - 0.975)
    pays = {line.pays for line in odds.lines if line.ways}
    put_down = 1 + odds.fee
    least, most = (float((1 + pay) / put_down) for pay in (min(pays), max(pays)))
    third = odds.expected(lambda result: abs(result - odds.mean_pay) ** 3)
    lopsided = math.sqrt(third**2 / odds.variance**3) if odds.variance else 0
    mean, variance = float(odds.return_to_player), odds.variance / put_down**2
    found = []
    for coups in _COUPS:
        ends = []
        for level in _LEVELS:
            reach = normal.inv_cdf((100 + level) / 200) * math.sqrt(variance / coups)
            ends += [max(least, mean - reach), min(most, mean + reach)]
        error = min(1.0, 2 * _BERRY_ESSEEN * lopsided / math.sqrt(coups) + round(too_sure, 6))
        found.append(Band._make([coups, *ends, math.ceil(error * 1000) / 1000]))
    return found


def band_table(odds: BetOdds, removal: Removal | None) -> Table:
    every = bands(odds, removal)
    shown = [band for band in every if band.confidence_error <= _MOST_ERROR]
    title = titled("Confidence bands: {}", odds.name)
    notes = ["The return to the player, by the normal approximation: see Method."] if shown else []
    if not every:
        notes.append(
            "There are no bands: it varies far less over real shoes than over independent coups."
        )
    if left_out := [band.coups for band in every if band not in shown]:
        notes.append(
            f"There is no band for {max(left_out):,} coups or fewer, as its confidence could be "
            f"off by over {_MOST_ERROR:.0%}."
        )
    rows: list[list[Cell]] = [
        [band.coups, *(_roughly(end, 2) for end in band[1:-1]), _roughly(band.confidence_error, 1)]
        for band in shown
    ]
    return Table(title, _COLUMNS if shown else {}, rows, notes=notes).marked(odds.is_assumed)


def _roughly(share: float, places: int) -> Figure:
    """An approximation keeps its few places, however many are asked for."""
    figure = percent(share, places)
    return replace(figure, text=figure.shown())
