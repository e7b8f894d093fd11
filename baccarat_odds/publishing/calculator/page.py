"""`calculator`: one HTML file that prices any shoe."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template
from typing import Any, Unpack

from ...coup.assumptions import Assumptions, bets_may_lead
from ...display.pages import html_text, inline_frame
from ...display.result import Format, Result
from ...display.table import Table
from ...display.view import View
from ...model.bets.bet import Bet, by_name, line_met, name_key
from ...model.bets.catalogue import MAIN_BETS, Bets, listed_bets, side_bets
from ...model.keywords import Keywords, takes_keywords
from ...model.rules import RulesLike, main_bets
from ...model.shoe import Detail, Shoe, detail
from ...support.errors import InputError, argument
from ...version import __version__
from .export import exported

_SCRIPTS = ("exact", "weigh", "state", "tables", "view", "controls")  # each imports earlier ones


@dataclass(frozen=True, repr=False)
class Calculator(Result):
    """As HTML, the page. Other formats only list its bets, and those `left_out`."""

    left_out: tuple[str, ...]
    _assumed: Assumptions

    def _render(self, format: Format, view: View) -> str:
        if view.digits is not None:
            raise InputError(f"The calculator has fixed places. Leave out {argument('digits')}.")
        is_page = format == "html" and view == View()
        return self._page if is_page else Result._render(self, format, view)

    def _repr_html_(self) -> str:
        return inline_frame(self._page, "Baccarat odds calculator")

    def _tables(self) -> list[Table]:
        rows = [[name] for name in (*MAIN_BETS, *(bet.name for bet in self._assumed.bets))]
        notes = [self._left_out_note, "The calculator itself is this result as HTML."]
        return [Table("The calculator's bets", {"bet": "Bet"}, rows, notes=notes)]

    def _data(self) -> dict[str, Any]:
        names = [*MAIN_BETS, *(bet.name for bet in self._assumed.bets)]
        return self._assumed.data() | {"bets": names, "left_out": self.left_out}

    @property
    def _left_out_note(self) -> str:
        return f"Left out, as they read suits: {', '.join(self.left_out)}." if self.left_out else ""

    @cached_property
    def _page(self) -> str:
        def source(name: str) -> str:
            return Path(__file__).with_name(name).read_text("utf-8")

        modules = "\n".join(source(f"{name}.js") for name in _SCRIPTS)
        data = json.dumps(exported(self._assumed), separators=(",", ":"))
        return Template(source("page.html")).substitute(
            styles=source("styles.css"),
            script=re.sub(r"(?m)^import [^;]*;\n|^export ", "", modules),
            data=data.replace("<", "\\u003c"),  # so that no label can end its element
            left_out=html_text(self._left_out_note),
            version=__version__,
        )


@bets_may_lead
@takes_keywords
def calculator(
    shoe: Shoe | None = None, bets: Bets = (), rules: RulesLike = None, **keywords: Unpack[Keywords]
) -> Calculator:
    """An exact calculator for the browser: `calculator().save("odds.html")`. Jupyter shows it.

    It starts from this shoe and these rules, and always uses these draws.

    - `bets`: bets to add to those of the catalogue.
    """
    assumed = Assumptions.of(shoe, rules)
    if detail(assumed.shoe) < Detail.RANK:
        raise InputError(
            f"The calculator follows ranks, which this shoe does not know. Give {argument('decks')}"
            f" or 13 {argument('counts')}, and name tens that are removed as 10, J, Q or K, not 0."
        )
    main = main_bets(assumed.rules)
    own = [
        Bet(f"{bet.name} (your pays)", bet.lines) if name_key(bet.name) in main else bet
        for bet in dict.fromkeys(listed_bets(bets, assumed.rules))
        if bet not in main.values()
    ]
    every = (by_name(own) | side_bets() | by_name(own)).values()  # the user's come first, and win
    left_out = tuple(bet.name for bet in every if line_met(bet).suits)
    return Calculator(left_out, assumed.with_bets(bet for bet in every if bet.name not in left_out))
