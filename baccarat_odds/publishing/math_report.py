"""`report`: a game's whole mathematics on one page."""

import datetime
import html
import shlex
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template
from typing import Any, NamedTuple, Unpack

from ..coup.assumptions import Assumptions, bets_may_lead
from ..coup.chances.chances import FinalTotals, final_totals
from ..coup.draw_chart import drawing_rules
from ..coup.odds.comparison import Comparison, compare
from ..coup.odds.odds import Odds, odds
from ..coup.odds.return_tables import return_table
from ..coup.odds.returns import BetOdds
from ..coup.settling.payoffs import depends_on_luck
from ..display import charts
from ..display.pages import html_tables, html_text, inline_frame
from ..display.progress import tracked
from ..display.result import SUFFIXES, Audience, Format, Result
from ..display.table import Hint, Table
from ..display.view import View
from ..model.bets.bet import Bet, name_key, short_text
from ..model.bets.catalogue import Bets, find_bets, known_bet, listed_bets
from ..model.bets.files import bet_file
from ..model.games.files import USUAL, is_file_name
from ..model.keywords import ManyShoesKeywords, takes_keywords
from ..model.rules import Rules, RulesLike, game_bets, rule_changes, rules_or_default
from ..model.shoe import Decks, Shoe, differ_only_in_decks, read_shoes, shoe_options
from ..shoe.counting.report import Count
from ..shoe.removal_effects import Removal, can_lose_a_card, removal
from ..support.errors import InputError, about, listed, printable
from ..support.files import decoded, open_file
from ..support.titles import title_of, titled
from ..support.toml_files import toml_text
from ..version import __version__
from .bet_section import band_table, bands, code_tables, rules_table, true_odds_table
from .countability import counted, ranking

_VERSION = f"baccarat-odds {__version__}"
_BY_LUCK = "The pay depends on random draws, and this analysis follows the shoe's cards alone."
_PAGE = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
_WORDS = tomllib.loads(Path(__file__).with_name("report.toml").read_text("utf-8"))


class _Heading(NamedTuple):
    title: str
    author: str | None
    date: str | None


class _Section(NamedTuple):
    title: str
    tables: Sequence[Table]
    chart: "Callable[[], charts.Plot] | None" = None


@dataclass(frozen=True, repr=False)
class Report(Result):
    """The math report. Every format has every section, and HTML adds the charts."""

    _assumed: Assumptions
    _odds: Odds
    _rules_tables: dict[str, Table]
    _totals: FinalTotals
    _removals: dict[str, Removal]
    _comparison: Comparison
    _heading: _Heading
    _counts: Sequence[Count] | None
    _game_file: dict[str, str]  # its name and text, if the game is not built in
    _view: View = field(default_factory=View)  # for the command that reproduces it
    _format: Format = "xlsx"

    def _render(self, format: Format, view: View) -> str:
        report = replace(self, _view=view, _format=format)
        if format == "html" and not view.is_partial:
            title, body = html.escape(printable(self._heading.title)), "\n".join(report._body())
            return _PAGE.substitute(title=title, body=body)
        return Result._render(report, format, view)

    def _repr_html_(self) -> str:
        return inline_frame(self.render("html"), self._heading.title)

    def _tables(self, audience: Audience) -> list[Table]:
        # A table that is chosen stands alone, as it does in a workbook.
        format = "xlsx" if self._view.is_partial else self._format
        tables = [Table(self._heading.title, notes=self._preamble, level=1)]
        for section in self._sections(format):
            tables += [replace(t, title=t.title or section.title) for t in section.tables]
        return list(map(_as_rows, tables)) if format == "csv" else tables

    def _data(self) -> dict[str, Any]:
        return self._odds._data() | {
            "effects_of_removal": {name: found.effects for name, found in self._removals.items()},
            "final_totals": self._totals._data()["ways"],
            **self._heading._asdict(),
            "comparison": self._comparison._data()["rows"],
            "confidence_bands": {
                name: [band._asdict() for band in bands(bet, self._sharing_a_shoe(bet))]
                for name, bet in self._odds.items()
            },
            "countability": {each.name: each._data() for each in self._counts or ()} or None,
            "method": list(self._words("method").values()),
            "version": __version__,
            "command": self._command("json"),
            "files": self._files(),
        }

    @property
    def _preamble(self) -> list[str]:
        credits = [self._heading.author, self._heading.date, _VERSION]
        unless = "This holds for every table that does not say otherwise."
        return [" · ".join(filter(None, credits)), f"{self._assumed} {unless}"]

    def _sections(self, format: Format) -> Iterator[_Section]:
        """Where tables do not stand alone, the preamble states what they assume of its shoe."""
        stated = f"Assumes {self._assumed.shoe};"
        for section in self._whole_sections(format):
            tables = []
            for table in section.tables:
                is_stated = format not in ("csv", "xlsx") and table.assumptions.startswith(stated)
                notes = [note for note in table.notes if not isinstance(note, Hint)]
                assumptions = "" if is_stated else table.assumptions
                tables.append(replace(table, assumptions=assumptions, notes=notes))
            yield section._replace(tables=tables)

    def _whole_sections(self, format: Format) -> Iterator[_Section]:
        rules, each = self._assumed.rules, Audience.WORKBOOK
        summary = [self._odds._summary(), *self._comparison._tables(each)]
        yield _Section("Summary", summary, self._odds.plot)
        terms = list(self._words("terms").items())
        yield _Section("Terms", [Table("", {"term": "Term", "meaning": "Meaning"}, terms)])
        chart, *steps = (replace(t, assumptions="") for t in drawing_rules(rules)._tables(each))
        yield _Section("Rules of play", [*steps, chart])
        yield _Section("Final totals", self._totals._tables(each), self._totals.plot)
        yield from map(self._bet_section, self._odds.values())
        if self._counts is not None:
            yield _Section("Card counting", [self._counting_table(self._counts)])
        yield _Section("Method", [Table("", notes=list(self._words("method").values()))])
        command = Table("", notes=[f"With {_VERSION}:"], code=self._command(format))
        files = [Table(name, code=text) for name, text in self._files().items()]
        yield _Section("Appendix: to reproduce this report", [command, *files])
        yield _Section("Appendix: the bets as code", code_tables(self._assumed))

    def _words(self, part: str) -> dict[str, str]:
        """Those of the terms, or of the method's paragraphs, that bear on this game."""
        game = self._assumed.rules.in_force
        bears: dict[str, object] = {"Fee": game.fee, "Bonus": game.bonus_cards, "draws": game.draws}
        bears["no_removal"] = not can_lose_a_card(self._assumed.shoe)
        texts = {key: text for key, text in _WORDS[part].items() if bears.get(key, True)}
        return {key: text.format(sequences=self._odds.sequences) for key, text in texts.items()}

    def _bet_section(self, bet: BetOdds) -> _Section:
        tables = [self._rules_tables[bet.name], return_table(bet), true_odds_table(bet)]
        tables.append(band_table(bet, self._sharing_a_shoe(bet)))
        if effects := self._removals.get(bet.name):
            tables.append(effects._tables(Audience.WORKBOOK)[0])
        elif depends_on_luck(bet.bet, self._assumed.rules):
            title = titled("Effects of removal: {}", bet.name)
            tables.append(Table(title, notes=[f"Left out. {_BY_LUCK}"]))
        return _Section(f"Bet: {bet.bet.title}", tables, effects.plot if effects else None)

    def _counting_table(self, counts: Sequence[Count]) -> Table:
        table = ranking(counts, self._assumed) if counts else Table("")
        names = [title_of(name) for name in self._odds if name not in (c.name for c in counts)]
        notes = [f"Not counted: {listed(names)}. {_BY_LUCK}"] if names else []
        return replace(table, notes=[*table.notes, *notes])

    def _sharing_a_shoe(self, bet: BetOdds) -> Removal | None:
        """What ties the bet's coups to each other, if they come from one shoe."""
        return None if self._assumed.rules.in_force.reshuffle else self._removals.get(bet.name)

    def _body(self) -> Iterator[str]:
        from ..display.plotting import inline_svg

        sections = list(self._sections("html"))
        yield f"<h1>{html_text(self._heading.title)}</h1>"
        yield from (f"<p>{html_text(line)}</p>" for line in self._preamble)
        links = (f'<a href="#part{n}">{html_text(s.title)}</a>' for n, s in enumerate(sections))
        yield f"<nav>{' · '.join(links)}</nav>"
        for number, section in enumerate(tracked("Drawing charts", sections)):
            yield f'<h2 id="part{number}">{html_text(section.title)}</h2>'
            yield html_tables(self._view.worded(section.tables), self._view.digits)
            if section.chart:
                yield inline_svg(section.chart, f"chart{number}")

    def _is_own(self, bet: Bet) -> bool:
        known = known_bet(bet.name, self._assumed.rules)
        return known is None or (known, known.title) != (bet, bet.title)

    def _files(self) -> dict[str, str]:
        changes = rule_changes(self._assumed.rules)
        for name in self._game_file:
            changes["game"] = name
        own_bets = bet_file(filter(self._is_own, self._assumed.bets))
        files = {"rules.toml": toml_text(changes), "bets.toml": own_bets}
        return self._game_file | {name: text for name, text in files.items() if text}

    def _command(self, format: Format) -> str:
        shipped = [bet.name for bet in self._assumed.bets if not self._is_own(bet)]
        words = [name for name in shipped if name_key(name) not in game_bets(self._assumed.rules)]
        words += shoe_options(*self._comparison._shoes)
        if self._counts is not None:
            words.append("--countability")
        options = self._heading._asdict()
        options |= {Path(name).stem: name for name in self._files() if name not in self._game_file}
        options |= {key: getattr(self._view, key) for key in ("digits", "out_of", "pays_as")}
        options["out"] = next(f"report{end}" for end, its in SUFFIXES.items() if its == format)
        for key, value in options.items():
            if value is not None and (key, value) != ("title", _usual_title(self._assumed.rules)):
                words += [f"--{key.replace('_', '-')}", str(value)]
        return shlex.join(["baccarat-odds", "report", *words])


@bets_may_lead
@takes_keywords
def report(
    shoe: Shoe | None = None,
    bets: Bets = (),
    rules: RulesLike = None,
    *,
    decks: Decks | None = None,
    title: str | None = None,
    author: str | None = None,
    date: str | datetime.date | None = None,
    countability: bool = False,
    **keywords: Unpack[ManyShoesKeywords],
) -> Report:
    """The math report on a game, as in `report().save("report.html")`.

    - `bets`: bets to cover beside the game's own.
    - `decks`: one number of decks or several, as in [8, 6]. The report is on the first, and its
      summary compares them all.
    - `title`, `author`, `date`: for its heading.
    - `countability`: whether to add what counting cards wins from each bet, which is simulated.

    >>> print(report().render(only="return tie", figure="tie:pays"), end="")
    8:1
    """
    heading = _Heading(
        _usual_title(rules_or_default(rules)) if title is None else short_text(title, "title"),
        None if author is None else short_text(author, "name"),
        None if date is None else short_text(str(date), "date"),
    )
    shoes = read_shoes(shoe, decks, rules_or_default(rules).in_force.shoe)
    if not differ_only_in_decks(shoes):
        raise InputError("A report's shoes may differ only in decks. For others, use compare().")
    assumed = Assumptions.of(shoes[0], rules)
    extra = listed_bets(bets, assumed.rules)
    named = {name_key(bet.name): bet for bet in extra}  # a user's "banker" replaces ours
    main = [named.get(name, bet) for name, bet in game_bets(assumed.rules).items()]
    assumed = assumed.with_bets(find_bets([*main, *extra], assumed.rules))
    priced, removals = odds(assumed.shoe, assumed.bets, assumed.rules), {}
    by_cards = [bet for bet in assumed.bets if not depends_on_luck(bet, assumed.rules)]
    if can_lose_a_card(assumed.shoe):
        for bet in tracked("Effects of removal", by_cards):
            removals[bet.name] = removal(bet, assumed.shoe, assumed.rules)
    with about("Cannot count cards for the report."):
        counts = counted(assumed.with_bets(by_cards)) if countability else None
    return Report(
        assumed,
        priced,
        {name: rules_table(bet) for name, bet in priced.items()},
        final_totals(assumed.shoe, assumed.rules),
        removals,
        compare(assumed.bets, rules=assumed.rules, decks=shoes),
        heading,
        counts,
        _game_file(assumed.rules),
    )


def _usual_title(rules: Rules) -> str:
    game = "Baccarat" if rules.game == USUAL else title_of(rules.in_force.name)
    return f"{game} math report"


def _game_file(rules: Rules) -> dict[str, str]:
    if not is_file_name(rules.game):
        return {}
    with open_file(rules.game) as file:
        text = "\n".join([*decoded(file.read()).splitlines(), ""])
    name = Path(rules.game).name
    return {"game.toml" if name in ("rules.toml", "bets.toml") else name: text}


def _as_rows(table: Table) -> Table:
    """A passage of text, for a format that has only rows."""
    lines = [[line] for line in (*table.notes, *table.code.splitlines()) if line]
    return table if table.columns else Table(table.title, {"text": "Text"}, lines)
