"""The exact figure that some facts name."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ...coup.assumptions import Assumptions, ratio
from ...coup.odds.return_tables import return_table
from ...coup.odds.returns import BetOdds, price_bet
from ...coup.settling.groups import grouped
from ...display.table import plain_text
from ...model.bets.bet import LOSS, pay_list, repriced, winning_lines
from ...model.bets.catalogue import BetLike, find_bet
from ...model.cards import MOST_CARDS
from ...model.games.files import built_in, built_in_names
from ...model.rules import STANDARD, Rules, RulesLike, rules_or_default
from ...model.shoe import Shoe, shoe_data
from ...support.errors import InputError
from ...support.titles import title_of
from .events import BetEvent, Repricing, Share, events_of
from .labels import CHANCES, Facts, facts_in
from .numbers import FIGURE_IN_PROSE

OF_A_LINE = ("pays", "contribution", *CHANCES)

_ROOT_SCALE = 10**1_010  # more places than any table prints
WITH_STAKE, NEGATED = "counting the stake in", "with the opposite sign"
WITH_PUSHES, NO_PUSHES = "counting pushes against", "leaving pushes out"


class Meaning(NamedTuple):
    """A figure's key, and the way in which a table gives that figure."""

    quantity: str
    out_of: int = 1  # of combinations, or 100 for percentages that have no sign
    convention: str = ""


class ExactBet:
    """A bet's exact odds on one shoe, in every shape that a publisher may give them."""

    def __init__(self, odds: BetOdds) -> None:
        self.odds, self.events = odds, list(events_of(odds))
        lines = enumerate(odds.by_line)
        self._chances = {Share(n, p.pays): p.probability for n, line in lines for p in line.pays}
        self.win = BetEvent("Any win", tuple(share for share in self._chances if share.pays > 0))
        self._pushes = sum(chance for share, chance in self._chances.items() if not share.pays)
        self.own_wording, self.losses = cache(self._own_wording), cache(self._losses)
        self._repriced = cache(lambda pays: price_bet(repriced(odds.bet, dict(pays)), odds.assumed))

    def _own_wording(self) -> set[str]:
        """The ranges, lists and averages of pays that we print ourselves."""
        table, pays = return_table(self.odds), pay_list(line.pays for line in self.odds.bet.lines)
        cells = {plain_text(cell) for row in table.shown(None) for cell in row[:2]}
        averages = FIGURE_IN_PROSE.findall(" ".join(n for n in table.notes if "average" in n))
        return {*cells, *averages, pays, title_of(pays)}

    def _losses(self) -> list[BetEvent]:
        """The losing line, parted by winner."""
        loss, found = len(self.odds.bet.lines), []
        groups = grouped(self.odds.assumed, ["winner"], self.odds.bet.reading)
        for (winner,), ways in groups.items():
            if ways[loss]:
                share, is_whole = Share(loss, LOSS, winner), ways[loss] == sum(ways)
                label = "Tie" if winner == "tie" else f"{winner.title()} wins"
                label = label if is_whole else f"{label}, and the bet loses"
                self._chances[share] = Fraction(ways[loss], self.odds.sequences)
                found.append(BetEvent(label, (share,), is_line=is_whole))
        return found

    def totals(self, *own: int) -> list[int]:
        """What counts may be out of: our own sequences, hands of a few cards, or a table's own."""
        cards, sizes = self.odds.assumed.shoe.size, range(1, MOST_CARDS + 1)
        hands = [count(cards, size) for size in sizes for count in (math.comb, math.perm)]
        two_hands = math.comb(cards, 2) * math.comb(cards - 2, 2)
        totals = [self.odds.sequences, self.odds.all_ways, *hands, two_hands, *own]
        least = math.lcm(*(line.probability.denominator for line in self.odds.by_line))
        return [total for total in dict.fromkeys(totals) if total > 0 and total % least == 0]

    def may_reprice(self, event: BetEvent) -> bool:
        """A loss, a fee and a pay that varies are no part of a pay table."""
        lines = self.odds.bet.lines
        is_fixed = (n < len(lines) and isinstance(lines[n].pays, Fraction) for n in event.lines)
        return event.pays({}) is not None and bool(event.lines) and all(is_fixed)

    def value(self, meaning: Meaning, event: BetEvent | None, pays: Repricing) -> Fraction | None:
        """With no event, a chance or a pay is that of a win. None if there is no such figure."""
        if meaning.quantity not in OF_A_LINE:
            return self._of_the_bet(meaning.quantity, pays)
        if event is None and meaning.quantity == "contribution":
            return None
        event = event or self.win
        if any(share.winner for share in event.shares):
            self.losses()
        chances = {share: self._chances.get(share, Fraction()) for share in event.shares}
        chance = sum(chances.values(), Fraction())
        is_with_stake = meaning.convention == WITH_STAKE
        match meaning.quantity:
            case "pays":
                pay = event.pays(pays)
                return pay + 1 if pay is not None and is_with_stake else pay
            case "contribution":
                paid = (pays.get(share.line, share.pays) * p for share, p in chances.items())
                net = sum(paid, chance - event.fee if is_with_stake else -event.fee)
                return -net if meaning.convention == NEGATED else net
            case "probability" if meaning.convention == NO_PUSHES:
                resolved = sum((p for share, p in chances.items() if share.pays), Fraction())
                return ratio(resolved, 1 - self._pushes) if self._pushes else None
            case "line_one_in":
                return ratio(1, chance)
            case "true_odds":
                is_resolved = meaning.convention != WITH_PUSHES and event.pays(pays) != 0
                return ratio(1 - chance - (self._pushes if is_resolved else 0), chance)
        return chance * meaning.out_of if meaning.quantity == "combinations" else chance

    def _of_the_bet(self, key: str, pays: Repricing) -> Fraction | None:
        odds = self._repriced(frozenset(pays.items())) if pays else self.odds
        if key == "expected_value":
            return -odds.loss_per_stake
        if key == "standard_deviation":
            return Fraction(math.isqrt(math.floor(odds.variance * _ROOT_SCALE**2)), _ROOT_SCALE)
        figure: Fraction | None = getattr(odds, key)
        return figure

    def stated_pays(self, facts: Facts) -> Repricing:
        """The pay that labels give. A Banker pay of 1:1 is quoted before its commission."""
        bet, usual, pay = self.odds.bet, self.odds.assumed.rules.commission, facts.pay
        if bet.name == "tie" and pay is None and len(bet.lines) == 1:
            pay = facts.tie_pay
        if bet.name == "banker" and (pay == 1 or facts.commission not in (None, usual)):
            pay = 1 - (usual if facts.commission is None else facts.commission)
        if pay is None:
            return {}
        if len(winning_lines(bet)) != 1 or not self.may_reprice(self.win):
            raise InputError(f"one pay is given, and {bet.title} has several")
        return {winning_lines(bet)[0]: pay}


class Options:
    """What the user gave. Labels add to it."""

    def __init__(self, bet: BetLike | None, shoe: Shoe | None, rules: RulesLike) -> None:
        self.shoe, self.rules = shoe, rules_or_default(rules)
        self.bet = None if bet is None else find_bet(bet, self.rules)
        self.name = self.bet.name if self.bet else None
        self.decks = shoe and str(shoe_data(shoe)["decks"])
        self.assumed, self._priced = cache(self._assumed), cache(self._price)

    def facts_in(self, text: str) -> Facts:
        return facts_in(text, self.bet.name, self.bet.title) if self.bet else facts_in(text)

    def is_in_force(self, game: str | None) -> bool:
        return game in (None, self.rules.game, self.rules.in_force.name)

    def _assumed(self, game: str | None, decks: str | None) -> Assumptions:
        shoe = self.shoe if decks is None or decks == self.decks else Shoe(decks)
        return Assumptions.of(shoe, self.rules if self.is_in_force(game) else Rules(game=str(game)))

    def exact(self, facts: Facts) -> ExactBet:
        """With no bet named, the chances are those of Banker's lines, which are the winners."""
        if not (facts.bet or self.name or (facts.is_chance and not facts.without_pushes)):
            raise InputError("no bet is named")
        return self._priced(facts.bet or self.name or "banker", facts.game, facts.decks)

    def in_other_games(self, facts: Facts) -> Iterator[tuple[str, ExactBet]]:
        """The bet in each built-in game that has it, unless labels or options fix the game."""
        if not (facts.game or facts.commission) and self.rules is STANDARD:
            for game in built_in_names():
                if (facts.bet or self.name) in {bet.name for bet in built_in(game).bets}:
                    yield game, self.exact(facts._replace(game=game))

    def _price(self, name: str, game: str | None, decks: str | None) -> ExactBet:
        assumed = self.assumed(game, decks)
        own = [self.bet] if self.bet and self.is_in_force(game) else []
        return ExactBet(price_bet(find_bet(name, assumed.rules, own), assumed))
