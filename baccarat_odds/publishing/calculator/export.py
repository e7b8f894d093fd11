"""All that the page knows of baccarat. `types.d.ts` describes it for the script."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from string import capwords
from typing import Any

from ...coup.assumptions import Assumptions, borrowed_pays
from ...coup.settling.luck import count_falls
from ...coup.settling.payoffs import Payer, Situation, depends_on_luck
from ...display.progress import tracked
from ...engine.exact.evaluation import check_reads_the_coup_alone
from ...engine.exact.tally import UnknownCardsError
from ...model.bets.amounts import Bonus, names_in
from ...model.bets.bet import Bet, as_written, by_name, is_assumed, line_labels, name_key, varies
from ...model.bets.catalogue import (
    MAIN_BETS,
    OTHER_NAMES,
    catalogue_on_offer,
    is_as_published,
    side_bets,
)
from ...model.bets.pays import Expression, amount_of
from ...model.bets.words import occasion_in_words
from ...model.cards import MOST_CARDS, NATURAL, RANK_WORDS, SUIT_WORDS, Rank, Suit
from ...model.drawing import Drawing, drawing_data
from ...model.games.files import built_in_names
from ...model.games.game import COMMISSION, TIE_PAYS, Game
from ...model.readings import apply, card, constant, glance
from ...model.rules import (
    STANDARD,
    Rules,
    assumed_text,
    drawing_text,
    game_bets,
    in_game,
    main_bet_text,
)
from ...model.seats import NO_CARD, THIRDS
from ...model.shoe import MAX_CARDS, MAX_DECKS, counts_by, detail, shoe_data
from ...support.errors import InputError, printable
from ...support.numbers import exact_text, plain
from ...support.parts import parted
from ...support.titles import title_of, titled
from .packing import LAST_DIGITS, LEADING_DIGITS, ROLES
from .polynomials import Setting, Transfer, Values, check_size, transfers

# The page's setting for each parameter, and the bet whose first pay that sets.
_HOUSE_RULES = {COMMISSION: ("commission", "banker"), TIE_PAYS: ("tie", "tie")}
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


class Export:
    """The built-in games and the user's, each with its own bets, the user's and the catalogue's."""

    def __init__(self, assumed: Assumptions) -> None:
        self.left_out: dict[str, dict[str, str]] = {}  # by game and by bet, the reason
        self._bets: list[dict[str, Any]] = []
        self._numbers: dict[Hashable, int] = {}  # of the bets, which many games share
        self._transfers: dict[Hashable, list[Transfer]] = {}
        self._texts: dict[str, int] = {}  # numbered, so that each comes once
        self.start, draws = _game_name(assumed.rules), drawing_data(assumed.rules.drawing)
        games = {name: Rules(game=name, **draws) for name in built_in_names()}
        games[self.start] = assumed.rules
        own = [as_written(bet, assumed.rules.parameters) for bet in assumed.bets]
        entries = {
            printable(key): self._game(key, rules, own)
            for key, rules in tracked("Expanding bets", games.items())
        }
        self.names = [self._bets[n]["name"] for n in entries[printable(self.start)]["bets"]]
        self.data = _FACTS | {
            "start": _start(assumed),
            "games": entries,
            "bets": self._bets,
            "texts": list(self._texts),
        }

    def _game(self, key: str, rules: Rules, own: Sequence[Bet]) -> dict[str, Any]:
        numbers, left_out = [], self.left_out.setdefault(key, {})
        for bet in _on_offer(rules, own):
            try:
                numbers.append(self._bet_number(bet, rules))
            except InputError as error:
                if name_key(bet.name) in MAIN_BETS:
                    problem = f"The calculator cannot price {bet.name!r} in the game {key}."
                    raise InputError(f"{problem} {error} Use `odds`.") from None
                is_printed = isinstance(error, UnknownCardsError)
                reason = "It reads more than the printed card shows." if is_printed else str(error)
                left_out[bet.name] = reason
        game, decks = rules.in_force, shoe_data(rules.in_force.shoe)["decks"]
        pays: dict[str, str] = {name: main_bet_text(name, rules) for name in MAIN_BETS}
        pays["others"] = "".join(borrowed_pays(own, rules))
        title, own_bets = _words(_game_name(rules)), [_words(bet.name) for bet in game.bets]
        return {
            "title": title,
            "about": f"{title}. {game.description} Its own bets: {', '.join(own_bets)}.",
            "drawing": drawing_data(game.drawing),
            "printed": {side: str(card) for side, card in game.drawing.printed},
            "decks": None if game.shoe == STANDARD.in_force.shoe else decks and str(decks),
            "fee": exact_text(game.fee),
            "draws": printable(drawing_text(rules)),
            "assumed": printable(assumed_text(rules, is_marked=bool(game.guesses))),
            "pays": {name: printable(text) for name, text in pays.items()},
            "settable": _settable(rules, own),
            "bets": numbers,
            "leftOut": " ".join(_left_out_sentences(left_out)),
        }

    def _bet_number(self, bet: Bet, rules: Rules) -> int:
        is_lucky = varies(bet) and depends_on_luck(bet, rules)
        # Lines that are equal may still be shown in different ways.
        how_shown = tuple((line.for_one, is_assumed([line])) for line in bet.lines)
        key = bet.name, bet.title, bet.lines, how_shown, rules.drawing, is_lucky and rules
        if key not in self._numbers:
            self._bets.append(self._bet(bet, rules) | {"lucky": is_lucky})
        return self._numbers.setdefault(key, len(self._bets) - 1)

    def _bet(self, bet: Bet, rules: Rules) -> dict[str, Any]:
        settlement = Settlement(bet, rules.in_force)
        key = settlement.what_it_reads, rules.drawing
        if key not in self._transfers:
            self._transfers[key] = settlement.transfers(rules.drawing)
        transfers = self._transfers[key]
        ends = (end for transfer in transfers for end in (transfer.source, transfer.to))
        pays = {each: settlement.pays(each) for each in dict.fromkeys([settlement.loss, *ends])}
        draws = math.lcm(*(weights.total() for weights in pays.values()))
        cases: dict[Hashable, int] = {}
        case_of = {
            setting: cases.setdefault((setting.values[0], _shares(own, draws)), len(cases))
            for setting, own in pays.items()
        }
        written = [*((line.pays, line.for_one) for line in bet.lines), (Fraction(-1), False)]
        other_names = [other for other, name in OTHER_NAMES.items() if name == bet.name]
        return {
            "name": printable(bet.name),
            "key": printable(bet.name).replace(",", ""),
            "title": _words(bet.name),
            "otherNames": [capwords(name.replace("-", " ")) for name in other_names],
            "needsSuits": settlement.needs_suits,
            "lines": [
                [_words(label), exact_text(pay) if isinstance(pay, Fraction) else None, for_one]
                for label, (pay, for_one) in zip(line_labels(bet), written)
            ],
            "occasions": _occasions(bet, pays),
            "assumed": list(_assumed(bet, settlement, pays)) if is_assumed(bet.lines) else [],
            "draws": str(draws),
            "cases": list(cases),
            "transfers": [
                [case_of[each.source], case_of[each.to], *self._text_numbers(each)]
                for each in transfers
            ],
        }

    def _text_numbers(self, transfer: Transfer) -> list[int]:
        """Of its terms, its coefficients, and what its codes stand for."""
        tens = [[rank - Rank.ACE for rank in ranks] for ranks in transfer.tens]
        meaning = {"tens": tens, "suits": transfer.suits, "twins": bool(transfer.to.twins)}
        texts = transfer.terms, transfer.coefficients, json.dumps(meaning)
        return [self._texts.setdefault(text, len(self._texts)) for text in texts]


def _words(name: str) -> str:
    return printable(title_of(name))


def _left_out_sentences(reasons: Mapping[str, str]) -> Iterator[str]:
    for names in parted(reasons, reasons.get):
        titles = ", ".join(map(_words, names))
        yield f"Left out of this game: {titles}. {printable(reasons[names[0]])}"


def _occasions(bet: Bet, pays: Mapping[Setting, Counter[str]]) -> dict[int, dict[str, str]]:
    """By a line that pays an expression, and by each pay: when that is paid, in words."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    written = {number: line.pays for number, line in enumerate(bet.lines)}
    for line, pay in dict.fromkeys((each.values[0], pay) for each in pays for pay in pays[each]):
        if isinstance(expression := written.get(line), Expression):
            found[line][pay] = printable(occasion_in_words(expression.text, Fraction(pay)))
    return found


def _assumed(
    bet: Bet, settlement: Settlement, pays: Mapping[Setting, Counter[str]]
) -> Iterator[tuple[bool, list[str]]]:
    """For each line: whether its pay is assumed, and which of several pays' chances are."""
    for number, is_guessed in enumerate([*(line.has_assumed_pay for line in bet.lines), False]):
        own = [setting for setting in pays if setting.values[0] == number]
        has_several = len({pay for setting in own for pay in pays[setting]}) > 1
        guessed = {pay for setting in own for pay in settlement.assumed_pays(setting)}
        yield is_guessed, sorted(guessed) if has_several else []


def _shares(weights: Counter[str], draws: int) -> str:
    scale = draws // weights.total()
    return " ".join(f"{pay}:{weight * scale}" for pay, weight in weights.items())


def _game_name(rules: Rules) -> str:
    """A file's game never takes the name of a built-in one."""
    name = rules.in_force.name
    is_namesake = name in built_in_names() and rules.game != name
    return titled("{} (your file)", name) if is_namesake else name


def _on_offer(rules: Rules, own: Sequence[Bet]) -> Iterator[Bet]:
    """The game's bets, the user's and the catalogue's. The user's take the place of any other."""
    of_game = game_bets(rules)
    users = by_name(own)
    changed = {name: in_game(bet, rules) for name, bet in users.items() if not is_as_published(bet)}
    for name in dict.fromkeys([*of_game, *users, *catalogue_on_offer(rules)]):
        yield changed.get(name) or of_game.get(name) or side_bets()[name]


def _settable(rules: Rules, own: Sequence[Bet]) -> dict[str, str]:
    """The settings that change one pay of the game and nothing else, each with its bet."""
    game, usual = rules.in_force, by_name(STANDARD.in_force.bets)
    amounts = [
        *(amount for _, amount in game.parameters),
        *(weight for draw in game.draws for weight in draw.weights),
        *(amount_of(line.pays) for bet in (*game.bets, *own) for line in bet.lines),
    ]
    uses = [name for amount in amounts for name in names_in(amount)]
    return {
        setting: bet
        for parameter, (setting, bet) in _HOUSE_RULES.items()
        if by_name(game.bets)[bet] == usual[bet] and uses.count(parameter) == 1
    }


def _start(assumed: Assumptions) -> dict[str, str]:
    """As the page's address would have it."""
    shoe, parameters = shoe_data(assumed.shoe), STANDARD.parameters | assumed.rules.parameters
    cards = {"decks": str(shoe["decks"]), "remove": ",".join(shoe["removed"])}
    if shoe["decks"] is None:
        cards = {"counts": ",".join(map(str, counts_by(assumed.shoe, detail(assumed.shoe))))}
    commission, tie = plain(parameters[COMMISSION] * 100), plain(parameters[TIE_PAYS])
    pays = {"commission": f"{commission}%", "tie": tie}
    return cards | pays | {"game": printable(_game_name(assumed.rules))}


_FACTS: dict[str, Any] = {
    "ranks": [
        {"symbol": rank.symbol, "name": rank.name.lower(), "points": rank.points} for rank in Rank
    ],
    "suits": [{"symbol": suit.symbol, "name": suit.name.lower()} for suit in Suit],
    "rankWords": {word: rank - Rank.ACE for word, rank in RANK_WORDS.items()},
    "suitWords": SUIT_WORDS,
    "natural": NATURAL,
    "limits": {"coup": MOST_CARDS, "cards": MAX_CARDS, "decks": MAX_DECKS},
    "packing": {"leading": LEADING_DIGITS, "last": LAST_DIGITS, "roles": ROLES},
}
