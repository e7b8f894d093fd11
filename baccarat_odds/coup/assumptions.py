"""What a result assumes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from ..model.bets.bet import Bet, is_assumed, name_key, pays_in_words, varies
from ..model.bets.catalogue import MAIN_BETS, Bets, has_another_games_pays, is_as_published
from ..model.bets.pays import pay_data
from ..model.bets.words import clause_in_words
from ..model.cards import Cards, Winner
from ..model.drawing import NOTHING_HELD, Held
from ..model.rules import (
    Rules,
    RulesLike,
    assumed_text,
    drawing_text,
    game_bets,
    is_classic,
    main_bet_text,
    main_bets,
    rules_in_full,
    rules_or_default,
)
from ..model.shoe import Shoe, after, shoe_data, shoe_or_default
from ..support.errors import listed

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

INDEPENDENT = "Coups are taken as independent."

_MOST_PAYS_STATED = 3  # of side bets that are not the catalogue's; more have return tables


@dataclass(frozen=True)
class Assumptions:
    """A shoe, rules, any cards that the hands already hold, and the bets that are shown."""

    shoe: Shoe
    rules: Rules
    held: Held = NOTHING_HELD
    bets: tuple[Bet, ...] = ()
    after: tuple[Winner, ...] = ()  # the winners of the shoe's first coups
    given: str = ""  # a condition that this coup is known to meet

    @classmethod
    def of(
        cls, shoe: Shoe | None, rules: RulesLike, player: Cards = (), banker: Cards = ()
    ) -> "Assumptions":
        rules = rules_or_default(rules)
        shoe = shoe_or_default(shoe, rules.in_force.shoe)
        held = Held.read(player, banker, rules.drawing)
        after(shoe, held.cards)
        return cls(shoe, rules, held)

    def with_bets(self, bets: Iterable[Bet]) -> "Assumptions":
        return replace(self, bets=tuple(bets))

    def with_main_bets(self) -> "Assumptions":
        return self.with_bets(main_bets(self.rules).values())

    @property
    def is_reshuffled(self) -> bool:
        """Whether each coup is dealt from the full shoe."""
        return self.shoe.replacement or self.rules.in_force.reshuffle

    @property
    def fee(self) -> Fraction:
        return self.rules.in_force.fee

    @property
    def fee_notes(self) -> list[str]:
        note = (
            "The house edge and the return are per unit put down: the stake and its fee. All else "
            "is per unit of stake."
        )
        return [note] if self.fee else []

    @property
    def own_main_bets(self) -> list[Bet]:
        """Those that have the name of a main bet, but not its pays."""
        usual = main_bets(self.rules)
        return [b for b in self.bets if usual.get(name_key(b.name), b).lines != b.lines]

    def __str__(self) -> str:
        held = f", with {self.held}" if self.held.cards else ""
        winners = " then ".join(winner.title() for winner in self.after)
        earlier = f", after {winners}" if winners else ""
        given = f", given that {clause_in_words(self.given)}" if self.given else ""
        guess = assumed_text(self.rules, is_marked=self.is_guessed)
        return f"Assumes {self.shoe}{earlier}{held}{given}; {self.rules_text}.{guess}"

    @property
    def is_guessed(self) -> bool:
        """Whether what the bets are worth rests on an assumed parameter."""
        return any(is_assumed(bet.lines) for bet in self.bets)

    @property
    def rules_text(self) -> str:
        """The draws, and only such pays as bear on the bets shown."""
        return ", ".join([drawing_text(self.rules), *self._pays()])

    def _pays(self) -> Iterator[str]:
        own_main_bets, of_game = self.own_main_bets, game_bets(self.rules).values()
        # A formula makes too long a line, and the game that is named has it.
        is_named = not is_classic(self.rules)
        by_formula = [bet for bet in self.bets if is_named and varies(bet) and bet in of_game]
        bets = [bet for bet in self.bets if bet not in by_formula]
        if by_formula:
            yield f"the game's own pays for {listed(bet.title for bet in by_formula)}"
        for bet in bets:
            if bet in own_main_bets:
                yield pays_in_words(bet)
            elif name_key(bet.name) in MAIN_BETS:
                yield from filter(None, [main_bet_text(name_key(bet.name), self.rules)])
        others = [bet for bet in bets if name_key(bet.name) not in MAIN_BETS]
        others = [bet for bet in others if bet in of_game or not is_as_published(bet)]
        if len(others) <= _MOST_PAYS_STATED:
            yield from map(pays_in_words, others)
        yield from borrowed_pays(self.bets, self.rules)

    def data(self) -> dict[str, Any]:
        data = {"shoe": shoe_data(self.shoe), **rules_in_full(self.rules)}
        if self.own_main_bets:
            data["changed_pays"] = {
                bet.name: [pay_data(line.pays) for line in bet.lines] for bet in self.own_main_bets
            }
        if self.held.cards:
            hands = {"player": self.held.player, "banker": self.held.banker}
            data["held"] = {name: list(map(str, hand)) for name, hand in hands.items()}
        return data | {key: getattr(self, key) for key in ("after", "given") if getattr(self, key)}


def borrowed_pays(bets: Iterable[Bet], rules: Rules) -> Iterator[str]:
    if names := [bet.title for bet in bets if has_another_games_pays(bet, rules)]:
        yield f"another game's pays for {listed(names)}, which this game does not offer"


class EitherOrder(Protocol[P, R]):
    @overload
    def __call__(
        self, shoe: Shoe | None = ..., bets: Bets | None = ..., *args: P.args, **kwargs: P.kwargs
    ) -> R: ...
    @overload
    def __call__(
        self, bets: Bets, /, shoe: Shoe | None = ..., *args: P.args, **kwargs: P.kwargs
    ) -> R: ...


def bets_may_lead(function: Callable[Concatenate[Shoe | None, Bets, P], R]) -> EitherOrder[P, R]:
    """Let a function of (shoe, bets, rules) be called as (bets, shoe, rules) too."""

    @wraps(function)
    def either_order(*args: Any, **kwargs: Any) -> R:
        if args and isinstance(args[0], Bet | Iterable) and "bets" not in kwargs:
            shoe = args[1] if len(args) > 1 else kwargs.pop("shoe", None)
            args = (shoe, args[0], *args[2:])
        return function(*args, **kwargs)

    return cast(EitherOrder[P, R], either_order)


def ratio(top: Fraction | int, bottom: Fraction | int) -> Fraction | None:
    """None where it is undefined."""
    return Fraction(top, bottom) if bottom else None
