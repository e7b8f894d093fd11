"""What a bet pays in each setting of the cards, with any random draws weighed."""

from collections import Counter

from ...coup.settling.luck import count_falls
from ...coup.settling.payoffs import Payer, Situation
from ...engine.exact.evaluation import check_reads_the_coup_alone
from ...model.bets.amounts import Bonus, names_in
from ...model.bets.bet import Bet
from ...model.drawing import Drawing
from ...model.games.game import Game
from ...model.readings import apply, card, constant, glance
from ...model.seats import NO_CARD, THIRDS
from ...support.errors import InputError
from ...support.numbers import exact_text
from .polynomials import Setting, Transfer, Values, check_size, transfers

MAX_OUTCOMES = 20_000  # of the draws, in one setting


class Settlement:
    """A setting's values are the line met, what its pay reads, and which thirds are dealt."""

    def __init__(self, bet: Bet, game: Game) -> None:
        self._game, self._payer = game, Payer([bet], game)
        self._situations = situations = self._payer.situations
        names = {name for amount in situations.amounts[0] for name in names_in(amount)}
        if names - {draw.name for draw in game.random}:
            raise InputError("Its pay uses a name that belongs to another game.")
        twins = self._twins = situations.twins
        self._thirds = [seat for seat in THIRDS if seat in twins.seats]
        dealt = (
            apply("if", twins.wanted, card("dealt", seat), constant(0)) for seat in self._thirds
        )
        self._readings = (*situations.readings, *dealt)
        check_reads_the_coup_alone(apply("and", *self._readings))
        self.loss = Setting((len(bet.lines), *[0] * len(self._readings[1:])))
        self.needs_suits = bool(twins.hands) or any(reading.suits for reading in self._readings)
        bonuses = tuple(situations.bonuses_paying((line,)) for line in range(len(bet.lines)))
        self.what_it_reads = self._readings, bonuses  # bets that share this have the same transfers

    def transfers(self, drawing: Drawing) -> list[Transfer]:
        at_twins = frozenset(glance("cards", seats) for seats in self._twins.hands)
        return transfers(self._readings, self.loss.values, drawing, self._bonuses, at_twins)

    def pays(self, setting: Setting) -> Counter[str]:
        """Each pay, before any fee, with a weight in proportion to its chance."""
        weights = self._payer.weights(self._situation(setting)).items()
        return Counter({exact_text(paid.pays[0]): weight for paid, weight in weights})

    def assumed_pays(self, setting: Setting) -> set[str]:
        """Those whose chances rest on assumed weights."""
        assumed = self._payer.by_assumed_draws(self._situation(setting))
        return {exact_text(paid.pays[0]) for paid in assumed}

    def _situation(self, setting: Setting) -> Situation:
        line, *read = setting.values[: len(self._situations.readings)]
        dealt = self._dealt_seats(setting.values)
        all_different = [seat if seat in dealt else NO_CARD for seat in self._twins.seats]
        situation = self._situations.of((line,), (*read, *all_different))
        if setting.twins:
            situation = situation._replace(
                exposure=situation.exposure._replace(cards=setting.twins)
            )
        check_size(count_falls(self._game, situation.exposure), MAX_OUTCOMES)
        return situation

    def _dealt_seats(self, values: Values) -> set[int]:
        thirds = zip(self._thirds, values[len(self._situations.readings) :])
        return set(self._twins.seats) - {seat for seat, is_dealt in thirds if not is_dealt}

    def _bonuses(self, values: Values) -> list[Bonus]:
        """Those that the line met is paid by, with only the seats that are dealt."""
        dealt, paying = self._dealt_seats(values), self._situations.bonuses_paying(values[:1])
        bonuses = [Bonus(tuple(seat for seat in each.seats if seat in dealt)) for each in paying]
        return bonuses if any(bonus.seats for bonus in bonuses) else []
