"""What a result assumes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..bets.bet import Bet, line_pays, pays_in_words
from ..bets.catalogue import main_bets
from ..game.cards import Cards
from ..game.rules import NOTHING_HELD, Held, Rules, rules_data, rules_or_default
from ..game.shoe import Shoe, after, shoe_data, shoe_or_default


@dataclass(frozen=True)
class Game:
    """A shoe, rules, and any cards that the hands already hold."""

    shoe: Shoe
    rules: Rules
    held: Held = NOTHING_HELD
    own_main_bets: tuple[Bet, ...] = ()  # whose pays are not those of the rules

    @classmethod
    def of(
        cls, shoe: Shoe | None, rules: Rules | None, player: Cards = (), banker: Cards = ()
    ) -> "Game":
        shoe, rules = shoe_or_default(shoe), rules_or_default(rules)
        held = Held.read(player, banker, rules.drawing)
        after(shoe, held.cards)
        return cls(shoe, rules, held)

    def with_bets(self, bets: Iterable[Bet]) -> "Game":
        usual = main_bets(self.rules)
        return replace(self, own_main_bets=tuple(b for b in bets if usual.get(b.name, b) != b))

    def __str__(self) -> str:
        held = f", with {self.held}" if self.held.cards else ""
        return f"Assumes {self.shoe}{held}; {self.rules}.{self.exceptions}"

    @property
    def exceptions(self) -> str:
        return "".join(f" But here {pays_in_words(bet)}." for bet in self.own_main_bets)

    def data(self) -> dict[str, Any]:
        data = {"shoe": shoe_data(self.shoe), "rules": rules_data(self.rules)}
        if self.own_main_bets:
            data["changed_pays"] = {bet.name: line_pays(bet)[:-1] for bet in self.own_main_bets}
        if self.held.cards:
            hands = {"player": self.held.player, "banker": self.held.banker}
            data["held"] = {name: list(map(str, hand)) for name, hand in hands.items()}
        return data


def ratio(top: Fraction | int, bottom: Fraction | int) -> Fraction | None:
    """None where it is undefined."""
    return Fraction(top, bottom) if bottom else None
