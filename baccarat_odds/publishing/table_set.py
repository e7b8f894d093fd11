"""The published set: each page as Markdown, with the same figures as exact CSV and JSON."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..choices.banque import banque
from ..choices.chemin import chemin_de_fer
from ..coup.chances.chances import final_totals
from ..coup.draw_chart import drawing_rules
from ..coup.odds.listing import catalogue, games
from ..coup.odds.odds import odds
from ..display.progress import progress
from ..display.result import Audience, Result, Tables
from ..display.table import Table, records
from ..engine.cores import in_two_processes, one_matrix_thread
from ..model.bets.catalogue import MAIN_BETS, side_bets
from ..model.games.files import USUAL, built_in, built_in_names
from ..model.rules import STANDARD, rules_data
from ..model.shoe import Shoe
from ..shoe.removal_effects import removal
from ..support.errors import InputError, quoted
from ..support.files import FilePath, checksum, expanded, spare_users_work, write_files
from ..support.garbage import seldom_collected
from ..support.titles import title_of, titled
from . import surveys
from .calculator.page import calculator

Page = tuple[str, str, Result]  # its file name, title and content

SHOES = {"eight": Shoe(8), "six": Shoe(6)}

_BOTH = "eight and six decks"
_RECORD = ".baccarat-odds.sha256"  # of the files as they were written

_INDEX = """\
# Baccarat tables

The figures are exact, and rounded once for display. Those of long sessions have a proven error
bound, and show only guaranteed digits, and those marked ≈ rest on an assumption. Combinations count
ordered sequences of six cards. The CSV and JSON files hold the exact figures as fractions.

`baccarat-odds tables` writes this folder, and `baccarat-odds tables --check` verifies it. For
any other shoe, open [the calculator](calculator.html) in a browser.

| Page | Exact data |
|---|---|
"""


def _of_tables(made: Iterable[Table], shoes: str = _BOTH) -> Result:
    tables = list(made)
    listed = [{"title": t.title, "notes": t.footer, "rows": records(t)} for t in tables]
    context = {"shoe": {"description": shoes}, "rules": rules_data(STANDARD)}
    return Tables(tables, context | {"tables": listed})


def _of_results(results: Mapping[str, Result], *, by_shoe: bool = True) -> Result:
    """Several results on one page. In JSON each keeps its own document."""
    tables = [
        replace(table, title=titled("{} ({} decks)", table.title, name)) if by_shoe else table
        for name, result in results.items()
        for table in result._tables(Audience.WORKBOOK)
    ]
    documents: dict[str, Any] = {name: result._data() for name, result in results.items()}
    shared = next(iter(documents.values()))
    shoe = {"description": _BOTH} if by_shoe else shared["shoe"]
    return Tables(tables, {"shoe": shoe, "rules": shared["rules"], "results": documents})


def _pages_of_bets() -> Iterator[Page]:
    from ..coup.formulas.closed_form import formula  # only this half need wait for sympy

    shoes = list(SHOES.values())
    for name, shoe in SHOES.items():
        yield f"{name}-deck", f"{name.title()}-deck baccarat", odds(shoe)
    yield "drawing-rules", "The drawing rules", drawing_rules()
    by_decks = _of_tables([surveys.edges_by_decks()], "1 to 12 decks, and infinite")
    yield "edges-by-decks", "Edges by number of decks", by_decks
    by_pays = _of_tables(surveys.edges_by_pays(shoes))
    yield "edges-by-pays", "Edges by commission and Tie pay", by_pays
    totals = _of_results({name: final_totals(shoe) for name, shoe in SHOES.items()})
    yield "final-totals", "Final totals", totals
    sizes = _of_tables(table for shoe in shoes for table in surveys.naturals_and_cards(shoe))
    yield "naturals-and-cards", "Naturals and cards per coup", sizes
    by = ["player.start", "banker.start"]
    starts = _of_tables(surveys.winners_by("starting totals", by, shoe) for shoe in shoes)
    yield "starting-totals", "Odds by starting totals", starts
    partly = _of_tables(surveys.mid_coup(Shoe()), "eight decks")
    yield "mid-coup", "Odds in the middle of a coup", partly
    known = _of_tables(map(surveys.knowing_cards, shoes))
    yield "knowing-cards", "The value of knowing cards", known
    yield "exposed-cards", "Exposed cards", _of_tables([surveys.exposed_cards(shoes)])
    for name, shoe in SHOES.items():
        yield f"side-bets-{name}-deck", f"Side bets, {name} decks", odds(shoe, side_bets())
    yield "games", "The built-in games", games()
    for name in built_in_names():
        if name != USUAL:
            yield f"game-{name}", title_of(built_in(name).name), odds(game=name)
    yield "catalogue", "The bets: rules, pays and sources", catalogue()
    forms = _of_results({bet: formula(bet) for bet in MAIN_BETS}, by_shoe=False)
    yield "formulas", "The main bets in closed form", forms
    effects = {bet: removal(bet) for bet in (*MAIN_BETS, "dragon-7", "panda-8")}
    yield "effects-of-removal", "Effects of removal", _of_results(effects, by_shoe=False)


def _pages_of_play() -> Iterator[Page]:
    shoes = list(SHOES.values())
    sessions = _of_tables([surveys.flat_sessions(), surveys.systems()], "eight decks")
    yield "sessions", "Sessions and betting systems", sessions
    quitting = _of_tables(map(surveys.quit_points, MAIN_BETS), "eight decks")
    yield "quit-points", "Quit points under a loss rebate", quitting
    yield "streaks", "Streaks", _of_tables(map(surveys.runs, shoes))
    following = _of_tables([surveys.next_coup()], "eight decks")
    yield "next-coup", "The next coup, given the last winners", following
    chemin, two_hands = list(map(chemin_de_fer, shoes)), list(map(banque, shoes))
    yield "chemin-de-fer", "Chemin de fer", _of_results(dict(zip(SHOES, chemin)))
    yield "banque", "Baccarat banque", _of_results(dict(zip(SHOES, two_hands)))
    compared = _of_tables([surveys.three_games(shoes, chemin, two_hands)])
    yield "three-games", "The three games side by side", compared


def _texts(pages: Iterable[Page]) -> dict[str, str]:
    """By file name. The index has only these pages' rows."""
    texts = {"README.md": ""}
    for name, title, content in pages:
        preface = [surveys.outcomes(shoe) for n, shoe in SHOES.items() if name == f"{n}-deck"]
        tables = [Table(title, level=1), *preface, *content._tables(Audience.PAGE)]
        texts[f"{name}.md"] = Tables(tables, {}).render("markdown")
        texts |= {f"{name}.{kind}": content.render(kind) for kind in ("csv", "json")}
        links = f"[CSV]({name}.csv), [JSON]({name}.json)"
        texts["README.md"] += f"| [{title}]({name}.md) | {links} |\n"
    return texts


def _first_half() -> dict[str, str]:
    return _texts(_pages_of_bets()) | {"calculator.html": calculator().render("html")}


def _second_half() -> dict[str, str]:
    return _texts(_pages_of_play())


@progress("Working out the tables")
@one_matrix_thread()
@seldom_collected()
def _files(folder: Path) -> dict[Path, bytes]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{quoted(folder, 200)} is a file. Name a folder for the tables.")
    first, second = in_two_processes(_first_half, _second_half)
    texts = first | second | {"README.md": _INDEX + first["README.md"] + second["README.md"]}
    return {folder / name: text.encode() for name, text in texts.items()}


def write_tables(folder: FilePath = "tables") -> list[Path]:
    """Write the published set of tables, and return its files.

    - `folder`: where to write them. A file that is there is replaced only if this function wrote
      it, and nobody has changed it since. A failed write leaves the old files whole.
    """
    folder = expanded(folder)
    files = _files(folder)
    spare_users_work(files, _recorded(folder))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {quoted(folder, 200)}: {error.strerror}. Choose another."
        ) from None
    record = "".join(f"{checksum(files[path])}  {path.name}\n" for path in sorted(files))
    write_files(files | {folder / _RECORD: record.encode()})
    return list(files)


def _recorded(folder: Path) -> list[str]:
    try:
        return re.findall(r"(?m)^[0-9a-f]{64}", (folder / _RECORD).read_text("latin-1"))
    except OSError:
        return []


def check_tables(folder: FilePath = "tables") -> list[Path]:
    """The files of the published set that are missing, or differ in any byte.

    - `folder`: where to look for them.
    """
    files = _files(expanded(folder))
    return [path for path in files if not path.is_file() or path.read_bytes() != files[path]]
