"""The published set's own tables, which survey a figure across shoes, pays or bets."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any, get_args

from ..choices.banque import Banque
from ..choices.chemin import CheminDeFer
from ..coup.assumptions import INDEPENDENT, Assumptions
from ..coup.odds.odds import CHANCE_COLUMNS, EDGE_COLUMNS, main_cells, odds
from ..display.table import Cell, Figure, Table, fraction, money, pays, percent, probability
from ..model.bets.catalogue import MAIN_BETS
from ..model.bets.words import PLACES
from ..model.cards import DECK, FEWEST_CARDS, SIDES, WINNERS
from ..model.rules import STANDARD
from ..model.shoe import Shoe
from ..sequences.dealing import REAL_SHOES
from ..sequences.how_often import chance
from ..sequences.process.ends import Reckoned, sure
from ..sequences.roads import Sought, Ties
from ..sequences.sessions.session import session
from ..sequences.sessions.systems import NAMED
from ..sequences.streaks import USUAL_COUPS
from ..support.bounds import Bounded, span
from ..support.errors import plural
from ..support.titles import Titled

_WINNERS = {"Banker wins": "banker.wins", "Player wins": "player.wins", "Tie": "tie"}
_FIRST_CARDS = ["player[0].points", "banker[0].points", "player[1].points", "banker[1].points"]
_KEYS = {
    "player[0].points": "player_card",
    "banker[0].points": "banker_card",
    "player[2].points": "third_card",
    "player.start": "player_starts",
    "banker.start": "banker_starts",
    "player.total": "player_total",
}
_EIGHT_DECKS = str(Assumptions(Shoe(), STANDARD).with_main_bets())


def _events(title: str, events: dict[str, str], assumed: Assumptions, *notes: str) -> Table:
    """A table of conditions that together cover every coup."""
    rows: list[list[Cell]] = []
    for event, condition in (events | {"Total": "True"}).items():
        found = chance(condition, assumed.shoe)
        rows.append([event, found.ways, Figure(found.probability)])
    columns = {"event": "Event", "combinations": "Combinations", "probability": "Probability"}
    return Table(title, columns, rows, str(assumed), notes)


def headed(*keys: str) -> dict[str, str]:
    """Columns whose headings are their keys, in words."""
    return {key: key.replace("_", " ").capitalize() for key in keys}


def with_decks(title: str, shoe: Shoe) -> str:
    """For a full shoe."""
    return f"{title}, {plural(shoe.size // len(DECK), 'deck')}"


def _by_shoe(key: str, shoes: Sequence[Shoe]) -> dict[str, str]:
    """A column for each full shoe."""
    return {
        f"{key}_{shoe.size // len(DECK)}_decks": with_decks(key.title(), shoe) for shoe in shoes
    }


def outcomes(shoe: Shoe) -> Table:
    return _events("Outcomes", _WINNERS, Assumptions(shoe, STANDARD).with_main_bets())


def edges_by_decks() -> Table:
    shoes = [*map(str, range(1, 13)), "infinite"]
    rows = [[decks, *main_cells(odds(Shoe(decks)))] for decks in shoes]
    columns = {"decks": "Decks"} | EDGE_COLUMNS | CHANCE_COLUMNS
    return Table("House edge by number of decks", columns, rows, f"Assumes full shoes; {STANDARD}.")


def edges_by_pays(shoes: Sequence[Shoe]) -> Iterator[Table]:
    def table(title: str, bet: str, rule: str, values: dict[Cell, Any]) -> Table:
        rows = [
            [name, *(percent(odds(shoe, bet, **{rule: value})[bet].house_edge) for shoe in shoes)]
            for name, value in values.items()
        ]
        columns = headed(rule) | _by_shoe("edge", shoes)
        return Table(title, columns, rows, "Assumes full shoes; standard draws.")

    rates = [f"{rate}%" for rate in (0, 1, 2, 2.5, 2.75, 3, 4, 5, 6)]
    yield table("Banker's edge by commission", "banker", "commission", {r: r for r in rates})
    yield table(
        "Tie's edge by its pay", "tie", "tie_pays", {pays(Fraction(n)): n for n in range(7, 11)}
    )


def naturals_and_cards(shoe: Shoe) -> Iterator[Table]:
    assumed = Assumptions(shoe, STANDARD)
    naturals = {
        "Neither hand": "not (player.natural or banker.natural)",
        "Player only": "player.natural and not banker.natural",
        "Banker only": "banker.natural and not player.natural",
        "Both": "player.natural and banker.natural",
    }
    yield _events(with_decks("Naturals", shoe), naturals, assumed)

    sizes = {
        "Four cards": "cards == 4",
        "Five: Player draws": "player.size > banker.size",
        "Five: Banker draws": "banker.size > player.size",
        "Six cards": "cards == 6",
    }
    mean = sum(
        (int(row.by[0]) * row.share for row in chance(None, shoe, by="cards").rows), Fraction()
    )
    note = f"A coup takes {Figure(mean).shown()} cards on average: exactly {fraction(mean).text}."
    yield _events(with_decks("Cards per coup", shoe), sizes, assumed, note)


def winners_by(known: str, by: Sequence[str], shoe: Shoe, given: str | None = None) -> Table:
    found = [chance(when, shoe, given=given, by=by).rows for when in _WINNERS.values()]
    rows: list[list[Cell]] = [
        [*wins[0].by, wins[0].sequences, *(Figure(win.probability) for win in wins)]
        for wins in zip(*found)
    ]
    columns = headed(*(_KEYS[each] for each in by), "combinations") | CHANCE_COLUMNS
    title = with_decks(f"Odds by {known}", shoe)
    return Table(title, columns, rows, str(Assumptions(shoe, STANDARD)))


def mid_coup(shoe: Shoe) -> Iterator[Table]:
    for known, word in {"first card": "[0].points", "starting total": ".start"}.items():
        for side in SIDES:
            yield winners_by(f"{side.title()}'s {known}", [side + word], shoe)
    totals = ["player.total", "player[2].points", "banker.start"]
    yield winners_by("the totals once Player has drawn", totals, shoe, "player.size == 3")


def knowing_cards(shoe: Shoe) -> Table:
    rows: list[list[Cell]] = []
    for known in range(1, FEWEST_CARDS + 1):
        cards = _FIRST_CARDS[:known]
        sorted_edges = [f"6 <= {card} <= 9" for card in cards]
        rows.append(
            [known, *(percent(odds(shoe, by=by).best_play) for by in (sorted_edges, cards))]
        )
    columns = {
        "cards": "First cards known",
        "group": "Whether each is 6-9",
        "points": "Their points",
    }
    note = "The expected return per coup of a bettor who takes the best main bet, or none."
    assumed = Assumptions(shoe, STANDARD).with_main_bets()
    return Table(
        with_decks("The value of knowing cards", shoe), columns, rows, str(assumed), [note]
    )


def exposed_cards(shoes: Sequence[Shoe]) -> Table:
    rows: list[list[Cell]] = [
        [place.title(), *(percent(odds(shoe, by=f"card[{n}].points").best_play) for shoe in shoes)]
        for n, place in enumerate(PLACES)
    ]
    note = (
        "The expected return per coup of a bettor who knows the points of that one card of the "
        "shoe, whether or not the coup takes it, and takes the best main bet, or none."
    )
    columns = {"card": "Card"} | _by_shoe("value", shoes)
    assumptions = f"Assumes full shoes; {STANDARD}."
    return Table("The value of each exposed card", columns, rows, assumptions, [note])


def three_games(
    shoes: Sequence[Shoe], chemin: Sequence[CheminDeFer], banque: Sequence[Banque]
) -> Table:
    values = {
        "Punto banco": [-odds(shoe, "player")["player"].house_edge for shoe in shoes],
        "Chemin de fer": [game.value for game in chemin],
        "Banque": [game.value for game in banque],
    }
    rows: list[list[Cell]] = [[name, *map(percent, row)] for name, row in values.items()]
    return Table(
        "The Player side's expectation",
        {"game": "Game"} | _by_shoe("value", shoes),
        rows,
        "Assumes full shoes, no commission, and optimal play where there is a choice. In chemin "
        "de fer both sides use their cards; in banque all use totals, and the stakes are equal.",
    )


def _short(figure: Reckoned | None, places: int = 6, kept: int = 10) -> Figure:
    """Rounded to the places that are kept, for small files that are the same everywhere."""
    value = round(float(sure(figure)), kept)
    error = max(abs(end - Fraction(value)) for end in span(sure(figure)))
    return probability(Bounded(value, math.ceil(error * 10**kept * 1.01) / 10**kept), places)


def flat_sessions() -> Table:
    rows: list[list[Cell]] = []
    for coups in (10, 100, 1_000, 10_000):
        for bet in MAIN_BETS:
            found = session(bet, coups=coups)
            chances = map(_short, (found.ahead, found.level, found.behind))
            spread = Figure(found.variance, 4, root=True)
            rows.append([coups, Titled(bet, bet.title()), *chances, Figure(found.mean, 4), spread])
    columns = headed("coups", "bet", "ahead", "level", "behind", "mean", "standard_deviation")
    return Table("Flat stakes of 1", columns, rows, f"{_EIGHT_DECKS} {INDEPENDENT}", [REAL_SHOES])


def systems() -> Table:
    rows: list[list[Cell]] = []
    for name in NAMED:
        found = session("player", coups=100, bankroll=100, system=name, limit=50)
        amounts = (_short(figure, 4) for figure in (found.staked, found.expected_loss))
        edge = percent(_short(found.loss_per_unit_staked).value)
        system = Titled(name, name.title().replace("Dalembert", "D'Alembert"))
        rows.append([system, _short(found.ahead), _short(found.ruin), *amounts, edge])
    columns = headed("system", "ahead", "ruin", "staked", "expected_loss", "loss_per_unit_staked")
    title = "Systems on Player: 100 coups, a bankroll of 100 and a table limit of 50"
    return Table(title, columns, rows, f"{_EIGHT_DECKS} {INDEPENDENT}", [REAL_SHOES])


def quit_points(bet: str) -> Table:
    rows: list[list[Cell]] = []
    for rebate in (5, 10, 15, 20, 25, 30, 40, 50):
        found = session(bet, rebate=f"{rebate}%", best_quit=True)
        points = (money(point or Fraction(0)) for point in (found.quit_loss, found.quit_win))
        figures = [_short(found.mean, 4, 8), _short(found.ahead, 4, 8)]
        figures.append(_short(found.coups_played, 1, 5))
        rows.append([percent(Fraction(rebate, 100), 0), *points, *figures])
    columns = {"rebate": "Rebate", "quit_loss": "Quit behind", "quit_win": "Quit ahead"}
    columns |= {"mean": "Value", "ahead": "Chance of ending ahead", "coups_played": "Mean coups"}
    notes = ["With quit points of 0, it is best not to start.", REAL_SHOES]
    title = f"The best quit points for stakes of 1 on {bet.title()}"
    return Table(title, columns, rows, f"{_EIGHT_DECKS} {INDEPENDENT}", notes)


def runs(shoe: Shoe) -> Table:
    assumed, lengths = Assumptions(shoe, STANDARD), range(3, 21)
    cases = [(side, ties) for ties in get_args(Ties) for side in WINNERS[:2]]
    sought = (Sought(assumed, side, None, ties) for side, ties in cases)
    found = [each.chances_of_runs(lengths[-1], USUAL_COUPS) for each in sought]
    rows: list[list[Cell]] = [[n, *(_short(chances[n]) for chances in found)] for n in lengths]
    words = {"ignore": "ignored", "break": "break it"}
    columns = {f"{side}_ties_{ties}": f"{side.title()}, ties {words[ties]}" for side, ties in cases}
    title = with_decks(f"The chance of a run this long or more in {USUAL_COUPS} coups", shoe)
    columns = {"length": "Length"} | columns
    return Table(title, columns, rows, f"{assumed} {INDEPENDENT}", [REAL_SHOES])


def next_coup() -> Table:
    rows: list[list[Cell]] = []
    for size in range(3):
        for after in combinations_with_replacement(WINNERS, size):
            banker = odds("banker", after=after or None)["banker"]
            wins, ties, loses = (probability(line.probability, 10) for line in banker.lines)
            label = " and ".join(map(str.title, after)) or "Nothing"
            rows.append([label, wins, loses, ties, percent(banker.house_edge)])
    columns = {"after": "After"} | CHANCE_COLUMNS | {"banker_edge": "Banker edge"}
    note = "The order of two winners changes nothing."
    return Table("The next coup, 8 decks", columns, rows, _EIGHT_DECKS, [note])
