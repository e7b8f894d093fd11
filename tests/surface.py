"""The public surface, as data. Run as a script, it prints the record for tests/released/."""

import csv
import hashlib
import inspect
import io
import json
import re
import shlex
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache
from itertools import count
from pathlib import Path

import naive

import baccarat_odds as bo
from baccarat_odds.cli import main

LOGS = Path(__file__).parent / "logs"
ROOT = Path(__file__).parent.parent
PUBLISHED = ROOT / "examples" / "published.txt"
REFERENCE = ROOT / "docs" / "reference.md"

RESULTS = {
    "odds": lambda: bo.odds(),
    "odds, held and rounded": lambda: bo.odds(
        bets=bo.catalogue()["tie"].with_pay(9), player="2", stake=7, chip=1
    ),
    "one bet": lambda: bo.odds()["tie"],
    "rules": lambda: bo.drawing_rules(),
    "catalogue": lambda: bo.catalogue(bets=["banker", "dragon-bonus-player"]),
    "totals": lambda: bo.final_totals(),
    "together": lambda: bo.together({"banker": 10, "tie": 1}),
    "formula": lambda: bo.formula(),
    "price": lambda: bo.price("tie", "5%"),
    "removal": lambda: bo.removal(),
    "removal by suit": lambda: bo.removal("majestic-match-player"),
    "shoe": lambda: bo.burn_and_cut(shoes=50),
    "count": lambda: bo.count("dragon-7", shoes=50),
    "count with tags": lambda: bo.count("tie", tags=range(10), trigger=1, shoes=50),
    "validate": lambda: bo.validate(LOGS / "points-wrong-draw.csv"),
    "validate, passing": lambda: bo.validate({"banker": 4586, "player": 4462, "tie": 952}),
    "check_dealer": lambda: bo.check_dealer(naive.play, bo.Rules(banker_draws={3: [8]})),
    "vectors": lambda: bo.vectors(),
    "chemin": lambda: bo.chemin_de_fer(commission="5%"),
    "banque": lambda: bo.banque(bo.Shoe.infinite()),
    "report": lambda: bo.report(),
    "odds by": lambda: bo.odds(by="cards", given="not tie"),
    "odds after, rolling": lambda: bo.odds(after="B", rolling="1%"),
    "chance": lambda: bo.chance("tie"),
    "chance by": lambda: bo.chance("tie", by=["cards", "player.size"]),
    "compare": lambda: bo.compare("tie", decks=[6, "inf"], pay_tables=[[9]]),
    "pay tables": lambda: bo.price("lucky-6", "5%", all_lines=True),
    "through the shoe": lambda: bo.count("dragon-7", shoes=50).by_depth,
    "session": lambda: bo.session(coups=9, bankroll=5, goal=3, result=1, rebate="10%"),
    "long session": lambda: bo.session(coups=500),
    "streaks": lambda: bo.streaks(coups=8),
    "streak bet": lambda: bo.streaks(pays="4=10"),
    "calculator": lambda: bo.calculator(),
    "games": lambda: bo.games(),
    "odds with a fee": lambda: bo.odds("player", game="lightning", promo=True),
    "a parameter's value": lambda: bo.price("banker", "2%", solve_for="commission"),
    "how often": lambda: bo.chance("tie", coups=5),
    "pattern": lambda: bo.streaks(pattern="BP", decisions=5),
    "simulated session": lambda: bo.session(coups=5, select="follow", simulate=100),
    "proofread": lambda: bo.proofread(PUBLISHED, bo.catalogue()["lucky-6"].with_pay(23, line=2)),
}
VALUES = {
    "Shoe": lambda: bo.Shoe(),
    "Rules": lambda: bo.Rules(),
    "Procedure": lambda: bo.Procedure(),
    "Bet": lambda: bo.catalogue()["tie"],
    "a bet's line": lambda: bo.catalogue()["tie"].lines[0],
    "a line's odds": lambda: bo.odds()["tie"].lines[0],
    "a row of odds": lambda: RESULTS["odds by"]().rows[0],
    "a row of chances": lambda: RESULTS["chance by"]().rows[0],
    "a compared row": lambda: RESULTS["compare"]().rows[0],
    "a pay table": lambda: RESULTS["pay tables"]().pay_tables[0],
    "a play": lambda: RESULTS["count"]().suggested,
    "a depth": lambda: RESULTS["through the shoe"]().rows[0],
    "a coup": lambda: next(bo.coups()),
    "a dealt coup": lambda: next(bo.deal(1)),
    "an estimate": lambda: bo.burn_and_cut(shoes=2).coups_per_shoe,
    "a finding": lambda: RESULTS["validate"]().findings[0],
    "a suspect": lambda: RESULTS["validate"]().suspects[0],
    "a check": lambda: RESULTS["validate"]().checks[0],
    "an unseen fault": lambda: RESULTS["validate, passing"]().unseen_faults[0],
    "a wrong cell": lambda: RESULTS["check_dealer"]().wrong_cells[0],
    "promotional chips": lambda: bo.odds()["player"].promo,
    "a bounded figure": lambda: RESULTS["long session"]().ahead,
    "a marked figure": lambda: RESULTS["proofread"]().figures[0],
    "a changed pay": lambda: RESULTS["proofread"]().changed_pays[0],
}
EXITS = [
    "odds",
    "--version",
    "odds --decks 0",
    "odds --no-such-option",
    "validate --banker-wins 4586 --player-wins 4462 --ties 952",
    "validate --banker-wins 4000 --player-wins 5000 --ties 1000",
    "validate --banker-wins 46 --player-wins 45 --ties 9",
    "proofread examples/published.txt lucky-6",
    "fill README.md --check",
]
# Each subcommand that prints a result, with the ways in which its arguments may be spelt.
COMMAND_LINES = [
    "odds dragon-7 lucky-6 --table mini --remove '5 5' --remove K --pays lucky-6:2=23",
    "odds --game nepal --tie-pays '10 for 1' --player '2 3' --banker K --stake 7 --chip 0.25",
    "odds fortune-7 golden-8 tiger 'Lucky Six' super_six perfect-pairs 3-giving-8",
    "odds banker --by cards --by winner --given 'not tie' --commission 1/25",
    "odds banker --after B --rolling 1.2% --counts 16,4,4,4,4,4,4,4,4,4",
    "chance player.wins --given 'player.start == 7' --by banker.start --decks inf",
    "compare lucky-6 --decks 6,8 --pay-table 12,20 --pay-table 12,23",
    "compare banker --decks 1,000",
    "price lucky-6 --edge 5% --line 2",
    "price lucky-6 --edge 5% --all-lines",
    "together banker=10 tie --chip 1",
    "formula player-pair --pays 12",
    "bets dragon-7 --game ez",
    "session banker=10 tie=1 --coups 5 --result 10 --rebate 10%",
    "session player --bankroll 7 --goal 1 --system martingale --limit 4",
    "session player --coups 300 --stakes 1,2,4 --step-on loss",
    "streaks --side player --length 3 --coups 8 --ties break",
    "streaks --pays 4=10,5=15",
    "removal dragon-7 --game punto-2000",
    "count dragon-7 --tags 4-7=-1,8-9=2 --trigger 4 --shoes 50 --seed 1 --cut-card 14",
    "count dragon-7 --by-depth --shoes 50",
    "shoe --shoes 50 --burn points --last-coup stop",
    "vectors",
    "report dragon-7 --decks 8,6 --title Title --author Author --date 2026-01-01",
    "calculator --decks 6 --pays dragon-7=30",
    "rules --game no-commission",
    "chemin-de-fer --decks inf --player-uses total --banker-uses total",
    "banque --decks inf --split 1/3",
    "games",
    "proofread examples/published.txt lucky-6",
    "odds player --game lightning --promo --every-pay",
    "odds --game cow-cow --pays-as for",
    "odds banker --set commission=4% --only return --show probability --caption Banker",
    "odds banker --figure house_edge",
    "chance 'player[0].rank == player[1].rank' --out-of 86320",
    "price banker --for commission --edge 2%",
    "chance tie --coups 5 --given 'cards == 6'",
    "streaks --side chop --length 3 --decisions 8",
    "streaks --side either --length 3 --coups 8",
    "streaks --pattern BBPP --coups 8",
    "session --coups 6 --select against --system martingale --limit 2 --at-limit stop",
    "session player --coups 6 --bankroll 4 --system martingale --all-in",
    "session --coups 6 --simulate 100 --seed 2 --cut-card 14",
    "count dragon-7 --tags 4-7=-1,8-9=2,A=1 --running --start 2 --trigger 32 --shoes 50",
]
DEALS = [
    "deal --coups 3000 --seed 7",
    "deal --coups 700 --decks inf",
    "deal --coups 300 --decks 1 --burn none --last-coup stop --cut-card 6 --seed 3",
    "deal --coups 300 --counts 128,32,32,32,32,32,32,32,32,32",
]


def run(words):
    out, code = io.TextIOWrapper(io.BytesIO(), "utf-8"), None
    with chdir(ROOT), redirect_stdout(out), redirect_stderr(io.StringIO()):
        try:
            main(shlex.split(words))
        except SystemExit as stop:
            code = stop.code
    out.flush()
    return code, out.buffer.getvalue().decode()


def parameters(function):
    """Each parameter's name, its place if it has one, and its default."""
    found = inspect.signature(function).parameters.values()
    return [
        f"{p.name} {'by keyword' if p.kind == p.KEYWORD_ONLY else f'at {n}'}"
        + ("" if p.default is p.empty else f" = {p.default!r}")
        for n, p in enumerate(found)
    ]


def members(value):
    """Public attributes, with the parameters of those that are methods."""
    names = [name for name in dir(value) if not name.startswith("_")]
    methods = [name for name in names if inspect.ismethod(getattr(value, name))]
    fields = [f"tuple of {', '.join(value._fields)}"] if isinstance(value, tuple) else []
    return [
        *names,
        *fields,
        *(f"{name}: {p}" for name in methods for p in parameters(getattr(value, name))),
    ]


def key_paths(value, path=""):
    """Every path through a JSON document, with the type that it ends in."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from key_paths(item, f"{path}.{re.sub(r'^[0-9][0-9,]*$', 'N', key)}")
    elif isinstance(value, list):
        yield f"{path}: list"
        for item in value:
            yield from key_paths(item, f"{path}[]")
    else:
        yield f"{path}: {type(value).__name__}"


def frame_columns(result):
    with suppress(bo.InputError):
        for table in count():
            for place, column in enumerate(result.to_frame(table).columns):
                yield f"{table}: {column} at {place}"


def frame_labels(frame):
    figures = frame.index if frame.index.name == "figure" else ()
    return [
        *(f"index {name}" for name in frame.index.names),
        *(f"row {name}" for name in figures),
        *(f"column {name}" for name in frame.columns),
    ]


@cache
def of_result(name):
    result = RESULTS[name]()
    return {
        "members": members(result),
        "json": sorted(set(key_paths(json.loads(result.render("json"))))),
        "csv": next(csv.reader(io.StringIO(result.render("csv")))),
        "frames": list(frame_columns(result)),
        "frame": frame_labels(result.frame),
    }


def options(command):
    return sorted(set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", run(f"{command} --help")[1])))


def commands():
    return re.findall(r"(?m)^  ([a-z][a-z-]+)(?:  |$)", run("--help")[1])


def of_command_line(words):
    return sorted(set(key_paths(json.loads(run(f"{words} --format json")[1]))))


def digest(words):
    return hashlib.sha256(run(words)[1].encode()).hexdigest()


def promised(members):
    """Those that the reference names. The rest are public only within the package."""
    named = set(re.findall(r"`(?:\w+\.)?(\w+)", REFERENCE.read_text("utf-8")))
    return [entry for entry in members if re.match(r"\w+", entry)[0] in {*named, "tuple"}]


def record():
    functions = set(bo.__all__) - {"__version__", "InputError"}
    return {
        "signatures": {name: parameters(getattr(bo, name)) for name in sorted(functions)},
        "values": {name: promised(members(make())) for name, make in VALUES.items()},
        "results": {
            name: of_result(name) | {"members": promised(of_result(name)["members"])}
            for name in RESULTS
        },
        "options": {command: options(command) for command in commands()},
        "exit codes": {words: run(words)[0] for words in EXITS},
        "deals": {words: digest(words) for words in DEALS},
        "bets": list(bo.catalogue()),
        "games": list(bo.games().house_edges),
        "command lines": {words: of_command_line(words) for words in COMMAND_LINES},
    }


if __name__ == "__main__":
    print(json.dumps(record(), indent=1, ensure_ascii=False))
