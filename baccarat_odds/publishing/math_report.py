"""`report`: a game's whole mathematics on one page."""

import html
import json
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ..analyses.draw_chart import drawing_rules
from ..analyses.game import Game, ratio
from ..analyses.house_edges import Odds, odds
from ..analyses.removal_effects import Removal, removal
from ..analyses.returns import BetOdds, return_table
from ..analyses.totals import final_totals
from ..bets.bet import Bet
from ..bets.catalogue import MAIN_BETS, BetLike, all_bets, find_bets
from ..display import charts
from ..display.pages import html_tables, html_text
from ..display.progress import progress
from ..display.result import Result, read_digits, read_format
from ..display.table import Cell, Figure, Table, fraction, pays, printable
from ..game.numbers import plain
from ..game.rules import Rules, rule_changes
from ..game.shoe import Shoe, shoe_options
from ..version import __version__

_METHOD = (
    "Nothing here is simulated. A recursive enumerator walks every card sequence that the drawing "
    "rules can reach, and weighs each by the number of ways that the shoe can deal it. Coups of "
    "four or five cards are padded to six, so all combinations are out of the same {:,} sequences.",
    "A coup is paid by the first line of a bet that it meets, and loses the stake if it meets "
    "none. The house edge is the expected loss per unit staked, pushes included. Volatility is "
    "the standard deviation of one coup's result, in stakes.",
    "All arithmetic is in whole numbers and fractions. Each figure is rounded once, halves to "
    "even, as it is printed. The odds are those of one coup from the shoe stated.",
)


@dataclass(frozen=True, repr=False)
class Report(Result):
    """Save it as HTML for the whole report. Other formats hold its tables."""

    _game: Game
    _bets: Sequence[Bet]
    _odds: Odds
    _removals: dict[str, Removal]

    def render(self, format: str = "text", *, digits: int | None = None) -> str:
        if read_format(format) != "html":
            return super().render(format, digits=digits)
        return "\n".join(self._page(read_digits(digits))) + "\n"

    def _repr_html_(self) -> str:
        page = html.escape(self.render("html"))
        return f'<div><iframe srcdoc="{page}" style="width:100%;height:40rem"></iframe></div>'

    def _tables(self) -> list[Table]:
        bets = (table for bet in self._bets for table in self._bet_tables(bet))
        return [self._odds._tables()[0], *drawing_rules(self._game.rules)._tables(), *bets]

    def _data(self) -> dict[str, Any]:
        effects = {name: result.effects for name, result in self._removals.items()}
        return self._odds._data() | {"effects_of_removal": effects, "version": __version__}

    def _bet_tables(self, bet: Bet) -> list[Table]:
        priced, effects = self._odds[bet.name], self._removals.get(bet.name)
        return [
            return_table(priced),
            _true_odds(bet, priced),
            *(effects._tables()[:1] if effects else ()),
        ]

    def _page(self, digits: int | None) -> Iterator[str]:
        numbers = count(1)

        def chart(result: Any) -> str:
            return charts.svg(result.plot(), f"chart{next(numbers)}")

        game, rules = self._game, drawing_rules(self._game.rules)
        sections = {
            "Summary": [html_tables(self._odds._tables()[:1], digits), chart(self._odds)],
            "Rules of play": [html_tables(rules._tables()[::-1], digits)],
            "Final totals": [chart(final_totals(game.shoe, game.rules))],
        }
        for bet in self._bets:
            effects = [chart(self._removals[bet.name])] if self._removals else []
            sections[f"Bet: {bet.name}"] = [html_tables(self._bet_tables(bet), digits), *effects]
        method = [text.format(self._odds.sequences) for text in _METHOD]
        if not self._removals:
            method.append(
                "There are no effects of removal, as no card can be taken from this shoe."
            )
        sections["Method"] = [f"<p>{text}</p>" for text in method]
        sections["To reproduce"] = list(self._reproduction(digits))

        yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield "<title>Baccarat math report</title>"
        yield f"<style>\n{Path(__file__).with_name('report.css').read_text('utf-8')}</style>"
        yield f"</head>\n<body>\n<h1>Baccarat math report</h1>\n<p>{html_text(str(game))}</p>"
        links = (f'<a href="#part{n}">{html_text(title)}</a>' for n, title in enumerate(sections))
        yield f"<nav>{' · '.join(links)}</nav>"
        for number, (title, parts) in enumerate(sections.items()):
            yield f'<h2 id="part{number}">{html_text(title)}</h2>'
            yield from parts
        yield "</body>\n</html>"

    def _reproduction(self, digits: int | None) -> Iterator[str]:
        known, changes = all_bets(self._game.rules), rule_changes(self._game.rules)
        own = [bet for bet in self._bets if known.get(bet.name) != bet]
        files = {"rules.toml": _rules_file(changes), "bets.toml": "\n".join(map(_bet_file, own))}
        files = {name: text for name, text in files.items() if text}
        named = [bet.name for bet in self._bets if bet not in own and bet.name not in MAIN_BETS]
        words = ["baccarat-odds", "report", *named, *shoe_options(self._game.shoe)]
        words += [word for name in files for word in (f"--{Path(name).stem}", name)]
        words += [
            *(["--digits", str(digits)] if digits is not None else []),
            "--out",
            "report.html",
        ]
        yield f"<p>With baccarat-odds {__version__}:</p>"
        yield f"<pre>{html.escape(shlex.join(words))}</pre>"
        for name, text in files.items():
            yield f"<p>where {name} is:</p>\n<pre>{html.escape(text)}</pre>"


def report(
    shoe: Shoe | None = None,
    bets: BetLike | Iterable[BetLike] = (),
    rules: Rules | None = None,
) -> Report:
    """The math report on Banker, Player, Tie and any other bets: `report().save("report.html")`."""
    game = Game.of(shoe, rules)
    extra = [bets] if isinstance(bets, str | Bet) else list(bets)
    chosen = [*find_bets(MAIN_BETS, game.rules), *(find_bets(extra, game.rules) if extra else ())]
    chosen = list({bet.name: bet for bet in chosen}.values())  # a user's "banker" replaces ours
    priced, removals = odds(game.shoe, chosen, game.rules), {}
    with progress("Effects of removal", len(chosen)) as done:
        for bet in chosen if not game.shoe.replacement and game.shoe.size > 6 else ():
            removals[bet.name] = removal(bet, game.shoe, game.rules)
            done(len(removals))
    return Report(game.with_bets(chosen), chosen, priced, removals)


def _true_odds(bet: Bet, priced: BetOdds) -> Table:
    settled = sum(line.probability for line in priced.lines if line.pays)
    rows: list[list[Cell]] = []
    for rule, line in zip(bet.lines, priced.lines):
        against = ratio(settled - line.probability, line.probability) if line.pays else None
        one_in = Figure(ratio(1, line.probability), 2)
        rows.append([line.label, rule.when, one_in, Figure(against, 3), pays(line.pays)])
    notes = [
        "True odds are to 1 against the line, pushes left out.",
        f"The house edge is exactly {fraction(priced.house_edge).text}.",
    ]
    columns = ["Event", "Condition", "1 in", "True odds", "Paid odds"]
    return Table(f"True and paid odds: {bet.name}", columns, rows, notes=notes)


def _toml(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))


def _rules_file(changes: dict[str, Any]) -> str:
    return "".join(
        f"[{key}]\n{_rules_file(value)}" if isinstance(value, dict) else f"{key} = {_toml(value)}\n"
        for key, value in changes.items()
    )


def _bet_file(bet: Bet) -> str:
    lines = "".join(
        f"[[bet.line]]\nlabel = {_toml(line.label)}\nwhen = {_toml(line.when)}\n"
        f"pays = {_toml(plain(line.pays))}\n"
        for line in bet.lines
    )
    return f"[[bet]]\nname = {_toml(bet.name)}\n{lines}"
